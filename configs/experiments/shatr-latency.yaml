name: shatr-latency
title: What does the Keccak-round instruction buy, as its latency grows?
description: >-
  SHA3-256 of a 4 KiB message with one instruction for each Keccak round and the state resident in the unit, against
  plain C, optimised C, and C with the Zbb extension.
  The shatr paper gives its speed-ups but not the instruction's latency, so this sweeps it.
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
  machine: [minor, cva6]
  units.keccak.round.latency: [1, 2, 4, 8, 16, 32, 64]
seeds: 5
search:
  - {axis: units.keccak.round.latency, speedup: 1, baseline: sha3-zbb}
  - {axis: units.keccak.round.latency, speedup: 1, baseline: sha3-optimized}
  - {axis: units.keccak.round.latency, speedup: 8.02, baseline: sha3-optimized}
  - {axis: units.keccak.round.latency, speedup: 46.31, baseline: sha3-reference}
published:
  - {label: shatr over optimised software, speedup: 8.02, baseline: sha3-optimized, source: "Bolat et al., arXiv 2508.20653"}
  - {label: shatr over the reference code, speedup: 46.31, baseline: sha3-reference, source: "Bolat et al., arXiv 2508.20653"}
labels:
  units.keccak.round.latency: round latency
  sha3-shatr: shatr
  sha3-reference: plain C
  sha3-optimized: optimised C
  sha3-zbb: Zbb
notes:
  - The published figures are against the paper's own baselines, which are other programs than ours.
