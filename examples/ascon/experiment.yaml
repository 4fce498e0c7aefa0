name: ascon-unroll
title: How many Ascon rounds a cycle are worth building?
description: Ascon-AEAD128 with the permutation in a unit, as C and as Verilog. The two give the same cycles.
workload: guest/aead-unit.elf
baselines:
  - {name: software, workload: guest/aead-software.elf}
bytes: 4096
sweep:
  machine: [c.yaml, verilog.yaml]
  units.ascon.parameters.UNROLL: [1, 2, 4, 8]
