# yaml-language-server: $schema=experiment.schema.json
# Run `sh build.sh`, and then `cyclesweep sweep experiment.yaml`.
name: crc-width
title: How many bits a cycle should a CRC unit take, for its area?
machine: machine.yaml
workload: guest-unit.elf
baselines:
  - {name: software, workload: guest-software.elf} # it must print what the workload prints
bytes: 4096
sweep:
  units.crc.parameters.BITS: [2, 4, 8, 16, 32] # each is synthesised once
