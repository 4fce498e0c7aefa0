name: shatr-costs
title: Which matters more to shatr, the round's latency or the cost of moving a lane?
description: >-
  SHA3-256 of a 4 KiB message with the state resident in the unit. Each block takes 17 lane transfers and 24 rounds,
  and this crosses the latency of the one with that of the other.
machine: minor
workload: sha3-shatr
baselines:
  - sha3-reference
  - sha3-optimized
  - {workload: sha3-zbb, set: {core.isa: rv64gc_zbb}}
args: [--algorithm, sha3-256, --bytes, 4096]
warm: true
bytes: 4096
sweep:
  units.keccak.transfer.latency: {from: 1, to: 64, times: 2}
  units.keccak.round.latency: {from: 1, to: 64, times: 2}
seeds: 3
search:
  - {axis: units.keccak.round.latency, speedup: 1, baseline: sha3-zbb}
  - {axis: units.keccak.round.latency, speedup: 1, baseline: sha3-optimized}
labels:
  units.keccak.round.latency: round latency
  units.keccak.transfer.latency: transfer latency
  sha3-shatr: shatr
  sha3-reference: plain C
  sha3-optimized: optimised C
  sha3-zbb: Zbb
