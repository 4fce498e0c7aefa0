name: aes-key-schedule
title: For how many blocks a key does a faster key schedule matter?
description: >-
  512 blocks in ECB mode, shared among more or fewer keys that the unit expands. The rounds are T-table software in
  aes-keyunit and the pipelined cipher in aes-engine. The baseline "standard" is the same program with FIPS 197's schedule.
study: aes-key-schedule
machine: minor
workload: aes-engine
baselines:
  - aes-software
  - aes-zkn
  - {name: standard, set: {units.aeskey.schedule: standard}}
args: [--key-bits, "{key_bits}", --keys, "{keys}", --blocks, "{blocks}", --warm-up, 1]
check: none # each schedule has ciphertexts of its own
sweep:
  workload: [aes-keyunit, aes-engine]
  vars.key_bits: [128, 192, 256]
  units.aeskey.schedule: [standard, pipelined, forkjoin]
  blocks_per_key:
    vars.blocks: [1, 2, 8, 32, 128, 512]
    vars.keys: [512, 256, 64, 16, 4, 1]
labels: {vars.key_bits: key length, vars.blocks: blocks a key, units.aeskey.schedule: key schedule}
notes:
  - Outputs are not compared with the baselines', since each schedule has ciphertexts of its own.
