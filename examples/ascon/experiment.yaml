name: ascon-unroll
title: How many Ascon rounds a cycle are worth building?
description: Ascon-AEAD128 with the permutation in a unit.
machine: c.yaml # verilog.yaml gives the same cycles
workload: guest/aead-unit.elf
baselines:
  - {name: software, workload: guest/aead-software.elf}
bytes: 4096
warm: true
sweep:
  units.ascon.parameters.UNROLL: [1, 2, 4, 8]
