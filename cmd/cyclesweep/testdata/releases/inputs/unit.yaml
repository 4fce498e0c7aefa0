format: 1
name: unit
title: A unit, with a search and a failed point
machine: machine.yaml
workload: sha3-shatr
baselines: [sha3-optimized, {name: slow clock, workload: sha3-zbb, set: {core.clock: 500MHz}}]
args: [--bytes, "{bytes}"]
sweep:
  vars.bytes: [64, 300]
  design:
    - {name: small, units.keccak.round.latency: 8, units.keccak.physical.area: 4000}
    - {name: large, units.keccak.round.latency: 1}
    - {name: absent, units.keccak.enabled: false}
  units.keccak.transfer.latency: [1, 4]
seeds: 2
search: {axis: units.keccak.transfer.latency, baseline: sha3-optimized, where: {design: large}}
published:
  - {label: a published figure, speedup: 8, baseline: sha3-optimized, source: made up for this test}
