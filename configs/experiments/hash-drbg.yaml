name: hash-drbg
title: What do chaining, shatr and reusing the sponge state buy Hash_DRBG?
description: >-
  SP 800-90A's Hash_DRBG over SHA-3: one instantiation, then four requests of 256 bytes. The workload carries on from
  a saved sponge where hashes share their start: in the derivation function alone, as the AVR paper does, or in
  generation too. One baseline is the same program without the reuse. The other also does without the faster
  permutation, which is chaining on the ATmega128 and shatr on RISC-V.
study: hash-drbg
workload: "{program}"
args: [--algorithm, "{algorithm}", --requests, 4, --out-bytes, 256, --reuse, "{reuse}"]
baselines:
  - {name: no-reuse, vars: {reuse: none}}
  - {name: plain, workload: "{plain}", vars: {reuse: none}}
regions: {instantiate: drbg_instantiate, generate: drbg_generate}
fast_forward: "off"
sweep:
  platform:
    - {name: avr-chaining, machine: atmega128, vars.program: avr-drbg-chaining, vars.plain: avr-drbg-standard}
    - {name: riscv-software, machine: minor, vars.program: drbg-software, vars.plain: drbg-software}
    - {name: riscv-shatr, machine: minor, vars.program: drbg-shatr, vars.plain: drbg-software}
  vars.algorithm: [sha3-256, sha3-512]
  vars.reuse: [derivation, all]
seeds: 3
labels: {vars.algorithm: algorithm, vars.reuse: reuse in}
notes:
  - On RISC-V the one instantiation runs with cold caches, as it does in a program that has just started.
