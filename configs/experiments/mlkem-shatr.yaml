name: mlkem-shatr
title: What does shatr buy a whole application?
description: >-
  ML-KEM-768's key generation, encapsulation and decapsulation, with the Keccak state resident in the unit or moved for
  each permutation. The last build has no new instruction: it is the optimised software with its permutation priced as
  hardware, at the costs of 24 one-cycle rounds between a 200-byte load and a 200-byte store.
study: mlkem-shatr
workload: mlkem-shatr
regions: {keygen: mlkem_keygen, encapsulate: mlkem_encapsulate, decapsulate: mlkem_decapsulate}
baselines:
  - {name: mlkem-reference, workload: mlkem-reference, args: []}
  - {name: mlkem-optimized, workload: mlkem-optimized, args: []}
  - {name: mlkem-zbb, workload: mlkem-zbb, args: [], set: {core.isa: rv64gc_zbb}}
warm: true
sweep:
  machine: [minor, cva6]
  build:
    - {name: resident, args: [--state, resident]}
    - {name: permutation-lanes, args: [--state, permutation, --moves, lanes]}
    - {name: permutation-block, args: [--state, permutation, --moves, block]}
    - name: offload
      workload: mlkem-optimized
      args: []
      offload.permutation: {symbol: keccak_f1600, latency: 24, transfer: {latency: 2, bytes: 400, bytes_per_cycle: 8}}
  units.keccak.round.latency: [1, 4, 16, 64]
exclude:
  - {build: offload, units.keccak.round.latency: [4, 16, 64]}
seeds: 3
labels: {units.keccak.round.latency: round latency}
notes:
  - The seed draws the keys, and with them the number of blocks that rejection sampling takes.
