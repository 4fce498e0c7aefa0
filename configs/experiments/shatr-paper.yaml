name: shatr-paper
title: Does the shatr paper's own comparison give 8.02× and 46.31×?
description: >-
  The paper replaced only the round loop, in a reference and in an optimised code base, and compared each with its
  parent. This does the same for four digest sizes and for short and long messages, with one-cycle rounds and lane
  moves. The paper does not say how often the state moves, so both readings are run.
study: shatr-paper
workload: "sha3-{base}-shatr"
args: [--algorithm, "{algorithm}", --bytes, "{bytes}", --warm-up, "{warm_ups}", --state, "{moved_each}"]
baselines:
  - {name: parent, workload: "sha3-{base}", args: &software [--algorithm, "{algorithm}", --bytes, "{bytes}", --warm-up, "{warm_ups}"]}
  - {name: sha3-reference, workload: sha3-reference, args: *software}
  - {name: sha3-optimized, workload: sha3-optimized, args: *software}
  - {name: sha3-zbb, workload: sha3-zbb, args: *software, set: {core.isa: rv64gc_zbb}}
warm: true
bytes: "{bytes}"
sweep:
  machine: [minor, cva6]
  vars.base: [optimized, reference]
  vars.moved_each: [permutation, round]
  vars.algorithm: [sha3-224, sha3-256, sha3-384, sha3-512]
  message: {vars.bytes: [64, 4096], vars.warm_ups: [20, 2]}
  units.keccak.round.latency: [1]
seeds: 3
search:
  - {axis: units.keccak.round.latency, speedup: 8.02, baseline: parent,
     where: {vars.base: optimized, vars.algorithm: sha3-256, vars.bytes: 4096}}
  - {axis: units.keccak.round.latency, speedup: 46.31, baseline: parent,
     where: {vars.base: reference, vars.algorithm: sha3-256, vars.bytes: 4096}}
labels:
  vars.base: code base
  vars.moved_each: state moves each
  vars.algorithm: algorithm
  vars.bytes: bytes
  units.keccak.round.latency: round latency
notes:
  - The paper's code bases are other programs than ours, and it does not say which average it took.
  - Each message is hashed before it is timed, so the caches and predictors are warm, as in a run through NIST's files.
