name: aes-key-schedule
title: For how many blocks a key does a faster key schedule matter?
description: >-
  ECB encryption under a series of keys, with the subkeys made by the unit. The rounds are T-table software in
  aes-keyunit and the pipelined cipher in aes-engine. The baseline "standard" is the same program with FIPS 197's schedule.
study: aes-key-schedule
machine: minor
workload: aes-engine
baselines:
  - aes-software
  - aes-zkn
  - {name: standard, set: {units.aeskey.schedule: standard}}
args: [--key-bits, "{key_bits}", --keys, "{keys}", --blocks, "{blocks}"]
check: none # each schedule has ciphertexts of its own
sweep:
  workload: [aes-keyunit, aes-engine]
  vars.key_bits: [128, 192, 256]
  units.aeskey.schedule: [standard, pipelined, forkjoin]
  blocks_per_key:
    vars.blocks: [1, 4, 16, 64, 256, 1024]
    vars.keys: [256, 64, 16, 4, 2, 1]
notes:
  - The pipelined and forkjoin schedules are not AES, so those rows compute something other than the baselines do.
