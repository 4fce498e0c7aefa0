name: shatr-context-switch
title: What does the unit's 200-byte state add to a context switch?
description: >-
  Two threads share one core. One hashes 12 KiB with the state resident in the unit; its partner does the same, or
  computes a checksum without the unit. The scheduler saves and restores the state through the caches, at every switch
  or only when another thread uses the unit. Both threads' results are checked against software.
study: shatr-context-switch
workload: threads-shatr
args: [--bytes, 12288, --warm-up, 1, --partner, "{partner}"]
set: {os.context_switch.latency: 0, os.context_switch.trap_latency: 50}
baselines:
  - {name: threads-reference, workload: threads-reference, set: &undisturbed {os.slice: 1000000, os.context_switch.unit_state: eager}}
  - {name: threads-optimized, workload: threads-optimized, set: *undisturbed}
  - {name: threads-zbb, workload: threads-zbb, set: {<<: *undisturbed, core.isa: rv64gc_zbb}}
warm: true
sweep:
  machine: [minor, cva6]
  vars.partner: [hash, checksum]
  os.context_switch.unit_state: [eager, lazy]
  os.slice: [100, 300, 1000, 3000, 1000000]
seeds: 3
labels:
  vars.partner: other thread
  os.context_switch.unit_state: saving
  os.slice: slice
notes:
  - The kernel's own part of a switch is set to nothing, to leave the unit's. The 50 cycles of a lazy trap are an input.
  - A slice counts instructions, and software runs far more of them, so the baselines always get the longest one.
