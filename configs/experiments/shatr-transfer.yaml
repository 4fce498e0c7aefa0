name: shatr-transfer
title: What does it cost to move the Keccak state, and which costs would give the paper's figures?
description: >-
  SHA3-256 with the state resident in the unit, moved in and out for each permutation, or moved for each round. It moves
  either as 25 lanes through the core's registers, or as one block through the data cache.
study: shatr-transfer
workload: sha3-shatr
args: [--bytes, "{bytes}", --warm-up, "{warm_ups}", --state, "{state}", --moves, "{moves}"]
baselines:
  - {name: sha3-reference, workload: sha3-reference, args: &software [--bytes, "{bytes}", --warm-up, "{warm_ups}"]}
  - {name: sha3-optimized, workload: sha3-optimized, args: *software}
  - {name: sha3-zbb, workload: sha3-zbb, args: *software, set: {core.isa: rv64gc_zbb}}
warm: true
bytes: "{bytes}"
sweep:
  machine: [minor, cva6]
  state:
    - {name: resident, vars.state: resident, vars.moves: lanes}
    - {name: permutation-lanes, vars.state: permutation, vars.moves: lanes}
    - {name: permutation-block, vars.state: permutation, vars.moves: block}
    - {name: round-lanes, vars.state: round, vars.moves: lanes}
    - {name: round-block, vars.state: round, vars.moves: block}
  message: {vars.bytes: [0, 256, 4096, 65536], vars.warm_ups: [20, 20, 2, 0]}
  units.keccak.transfer.latency: [1, 4, 16]
  units.keccak.round.latency: [1, 4, 16, 64]
search:
  - {axis: units.keccak.round.latency, speedup: 8.02, baseline: sha3-optimized,
     where: &searched {vars.bytes: 4096, units.keccak.transfer.latency: 1}}
  - {axis: units.keccak.round.latency, speedup: 46.31, baseline: sha3-reference, where: *searched}
labels:
  vars.bytes: bytes
  units.keccak.round.latency: round latency
  units.keccak.transfer.latency: transfer latency
notes:
  - The published figures are against the paper's own baselines, which are other programs than ours.
  - The shorter messages are hashed before they are timed, so the caches and predictors are warm. 64 KiB outgrows the L1.
