# yaml-language-server: $schema=experiment.schema.json
# Run `sh build.sh`, and then `cyclesweep sweep experiment.yaml`.
name: crc-latency
title: How slow may a CRC instruction be before a table beats it?
machine: machine.yaml
workload: guest-unit.elf
baselines:
  - {name: software, workload: guest-software.elf} # it must print what the workload prints
bytes: 4096
sweep:
  units.crc.instructions.update.latency: {from: 1, to: 64, times: 2}
search:
  - {axis: units.crc.instructions.update.latency, speedup: 1} # the latency at which the gain is gone
