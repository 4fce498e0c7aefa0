name: sha3-placement
title: Where should SHA-3 hardware sit?
description: >-
  SHA3-256 on one Keccak unit, which fetches each block for itself and permutes it in 24 cycles of the core's clock. It sits
  in the core, beside it as a coprocessor, or on the bus as a device, near or far. With two buffers it fetches a block while it
  permutes the one before. The baselines are software, and the same unit in the core with the message moved through registers.
study: sha3-placement
workload: keccak-dma
args: [--bytes, "{bytes}", --warm-up, "{warm_ups}", --buffers, "{buffers}"]
set: {units.keccak.absorb: true, units.keccak.states: 2, units.keccak.coprocessor.clock: "{clock}"}
baselines:
  - {name: software, workload: sha3-optimized, args: [--bytes, "{bytes}", --warm-up, "{warm_ups}"], set: &in_core {units.keccak.placement: core}}
  - {name: registers, workload: sha3-shatr, args: [--bytes, "{bytes}", --warm-up, "{warm_ups}", --step, permutation], set: *in_core}
bytes: "{bytes}"
sweep:
  processor:
    - {name: minor, machine: minor, vars.warm_ups: 2, vars.clock: 1GHz}
    - {name: ibex, machine: ibex, vars.warm_ups: 0, vars.clock: 100MHz}
  placement:
    - {name: core, units.keccak.placement: core}
    - {name: coprocessor, units.keccak.placement: coprocessor, units.keccak.background_dma: true}
    - {name: device, workload: keccak-device, units.keccak.placement: device, units.keccak.device.latency: 10}
    - {name: far device, workload: keccak-device, units.keccak.placement: device, units.keccak.device.latency: 500}
  vars.buffers: [1, 2]
  vars.bytes: {from: 32, to: 1048576, times: 2}
labels: {processor: core, vars.buffers: buffers, vars.bytes: bytes}
series: [software, placement]
notes:
  - On minor each program first hashes the message twice, so the message is in whichever cache it fits. Ibex has no caches.
  - An access to the near device takes 10 cycles, and to the far one 500. No figure includes a kernel's driver.
  - The core has nothing else to do meanwhile, so a unit outside it gets no credit for the time that it leaves free.
