name: shatr-microcontroller
title: What does the Keccak-round instruction buy on a 32-bit microcontroller?
description: >-
  SHA3-256 on the two Ibex configurations, beside the two 64-bit cores. Each machine runs the build for its own width.
  On RV32 the tuned software is bit-interleaved, and a lane reaches the unit in two halves. The state either stays
  in the unit, or moves through the registers for each permutation.
workload: sha3-shatr
args: [--bytes, "{bytes}", --state, "{state}"]
baselines:
  - {name: sha3-reference, workload: sha3-reference, args: &software [--bytes, "{bytes}"]}
  - {name: sha3-optimized, workload: sha3-optimized, args: *software}
  - {name: sha3-zbb, workload: sha3-zbb, args: *software, set: {core.isa: "{isa}_zbb"}}
  - {name: sha3-zbkb, workload: sha3-zbkb, args: *software, set: {core.isa: "{isa}_zbkb"}}
warm: true
bytes: "{bytes}"
sweep:
  processor:
    - {name: ibex, machine: ibex, vars.isa: rv32imc}
    - {name: ibex-maxperf, machine: ibex-maxperf, vars.isa: rv32imc}
    - {name: cva6, machine: cva6, vars.isa: rv64gc}
    - {name: minor, machine: minor, vars.isa: rv64gc}
  vars.state: [resident, permutation]
  vars.bytes: [64, 4096]
  units.keccak.round.latency: [1, 4, 16, 64]
seeds: 3
search:
  - {axis: units.keccak.round.latency, speedup: 1, baseline: sha3-zbkb, where: {vars.state: resident, vars.bytes: 4096}}
labels:
  processor: core
  vars.state: state
  vars.bytes: bytes
  units.keccak.round.latency: round latency
  sha3-shatr: shatr
  sha3-reference: plain C
  sha3-optimized: optimised C
  sha3-zbb: Zbb
  sha3-zbkb: Zbkb
series: [sha3-zbkb, processor]
notes:
  - Ibex has no caches, so its cold and warm figures are the same. Its memory answers in the next cycle.
  - Zbb and Zbkb take one cycle on Ibex here. Its own bit-manipulation option takes two for a rotation, so this favours the software.
