name: ntt-latency
title: How slow may an NTT butterfly be before software beats it?
machine: machine.yaml
workload: guest/ntt-unit.elf
baselines:
  - {name: software, workload: guest/ntt-software.elf}
sweep:
  units.ntt.butterfly.latency: [1, 2, 4, 8, 16, 32]
search:
  - {axis: units.ntt.butterfly.latency}
