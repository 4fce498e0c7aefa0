name: ascon-area
title: What does each further Ascon round a cycle cost in area?
description: The circuit is synthesised at each unrolling, with the cell library of Debian's qflow-tech-osu018.
machine: verilog.yaml
workload: guest/aead-unit.elf
baselines:
  - {name: software, workload: guest/aead-software.elf}
bytes: 4096
warm: true
set:
  core.clock: 200MHz
  units.ascon.synthesis.liberty: /usr/share/qflow/tech/osu018/osu018_stdcells.lib
sweep:
  units.ascon.parameters.UNROLL: [1, 2, 4] # synthesis takes a while, once
