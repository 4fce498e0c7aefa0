name: splitadd-width
title: What do narrower adders buy SHA-256, once its operands have to move?
description: >-
  A 16 KiB message hashed with 32/k independent k-bit additions in place of each 32-bit one, as an instruction and as a
  block engine whose clock period is the paper's delay for that k. The baseline k32 is the same program with ordinary adders.
study: splitadd-width
machine: minor
workload: sha256-engine
baselines:
  - sha256-software
  - sha256-zknh
  - {name: k32, set: {units.splitadd.bits: 32}}
args: [--bytes, 16384, --warm-up, 1]
check: none # each k has digests of its own
sweep:
  form:
    - {name: engine, workload: sha256-engine}
    - {name: instruction, workload: sha256-splitadd, units.splitadd.physical.source: "the paper has figures for the engine alone"}
  units.splitadd.transfer.latency: [1, 32, 64, 128]
  units.splitadd.bits: [32, 16, 8, 4, 2, 1]
exclude:
  - {form: instruction, units.splitadd.transfer.latency: [32, 64, 128]} # the instruction makes no transfers
search:
  - {axis: units.splitadd.transfer.latency, speedup: 1.01, baseline: k32, where: {form: [engine], units.splitadd.bits: [16, 8, 4, 2, 1]}}
  - {axis: units.splitadd.transfer.latency, baseline: sha256-zknh, where: {form: [engine], units.splitadd.bits: [1]}}
  - {axis: units.splitadd.transfer.latency, baseline: sha256-software, where: {form: [engine], units.splitadd.bits: [1]}}
labels: {units.splitadd.bits: adder bits, units.splitadd.transfer.latency: transfer latency}
notes:
  - Outputs are not compared with the baselines', since each width has digests of its own.
