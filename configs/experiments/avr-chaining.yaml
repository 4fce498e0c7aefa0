name: avr-chaining
title: What does chaining θ, ρ and π save on an 8-bit AVR?
description: >-
  SHA-3 of a 2 KiB message on the ATmega128, with θ, ρ and π merged into one pass over the state, against assembly
  that gives θ its own pass and against plain C. The two assembly programs share every other instruction.
  Wait states make each byte of SRAM dearer, as an external memory would.
study: avr-chaining
machine: atmega128
workload: avr-sha3-chaining
baselines: [avr-sha3-standard, avr-sha3-reference]
args: [--algorithm, "{algorithm}", --bytes, 2048]
bytes: 2048
sweep:
  vars.algorithm: [sha3-224, sha3-256, sha3-384, sha3-512]
  avr.sram_wait_states: [0, 1, 2, 4]
published:
  - label: chaining over earlier AVR code, up to 26.1% faster
    speedup: 1.261
    baseline: avr-sha3-standard
    where: {avr.sram_wait_states: 0}
    source: "Kim, Youn and Seo, Sustainability 13(8):4324, 2021"
labels: {vars.algorithm: algorithm, avr.sram_wait_states: wait states}
notes:
  - The published figure is against an earlier program by other authors, and not against the same code without chaining.
  - No instruction's time depends on the message, so one seed is enough.
