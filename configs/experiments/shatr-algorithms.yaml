name: shatr-algorithms
title: Which Keccak-based algorithms gain from shatr, and what do their instructions become?
description: >-
  The functions of FIPS 202, SP 800-185 and RFC 9861, with one-cycle rounds and the state resident in the unit. The
  short message fits one block, like those of NIST's ShortMsg files. The long one is long enough for KangarooTwelve
  to build a tree.
study: shatr-algorithms
workload: sha3-shatr
args: [--algorithm, "{algorithm}", "{option}", --bytes, "{bytes}", --warm-up, "{warm_ups}"]
baselines:
  - sha3-reference
  - sha3-optimized
  - {name: sha3-zbb, workload: sha3-zbb, set: {core.isa: rv64gc_zbb}}
warm: true
bytes: "{bytes}"
sweep:
  machine: [minor, cva6]
  algorithm:
    - {name: SHA3-224, vars.algorithm: sha3-224, vars.option: --out-bytes=28}
    - {name: SHA3-256, vars.algorithm: sha3-256, vars.option: --out-bytes=32}
    - {name: SHA3-384, vars.algorithm: sha3-384, vars.option: --out-bytes=48}
    - {name: SHA3-512, vars.algorithm: sha3-512, vars.option: --out-bytes=64}
    - {name: SHAKE128, vars.algorithm: shake128, vars.option: --out-bytes=32}
    - {name: SHAKE256, vars.algorithm: shake256, vars.option: --out-bytes=64}
    - {name: cSHAKE128, vars.algorithm: cshake128, vars.option: --customization=456d61696c}
    - {name: cSHAKE256, vars.algorithm: cshake256, vars.option: --customization=456d61696c}
    - {name: KMAC128, vars.algorithm: kmac128, vars.option: --out-bytes=32}
    - {name: KMAC256, vars.algorithm: kmac256, vars.option: --out-bytes=64}
    - {name: TurboSHAKE128, vars.algorithm: turboshake128, vars.option: --out-bytes=32}
    - {name: TurboSHAKE256, vars.algorithm: turboshake256, vars.option: --out-bytes=64}
    - {name: KT128, vars.algorithm: kt128, vars.option: --out-bytes=32}
    - {name: KT256, vars.algorithm: kt256, vars.option: --out-bytes=64}
  message: {vars.bytes: [64, 12288], vars.warm_ups: [20, 1]}
labels: {vars.bytes: bytes}
notes:
  - Each message is hashed before it is timed, so the caches and predictors are warm.
