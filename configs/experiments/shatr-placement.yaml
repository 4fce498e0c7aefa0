name: shatr-placement
title: Where should the Keccak unit sit, and how much should one instruction do?
description: >-
  SHA3-256 of 4 KiB on a unit in the execute stage, blocking or not, and on a coprocessor with its own clock behind a
  queue. The coprocessor either keeps the state, or fetches and returns it by DMA for each permutation. An instruction
  does one round, or the whole permutation at 1 to 24 rounds a step. A unit in the core may also slow the core's clock.
study: shatr-placement
workload: sha3-shatr
args: [--bytes, 4096, --warm-up, 2, --state, "{state}", --moves, "{moves}", --step, "{step}"]
vars: {state: resident, moves: lanes}
baselines:
  - {name: sha3-reference, workload: sha3-reference, args: &software [--bytes, 4096, --warm-up, 2], set: {core.clock: 1GHz}}
  - {name: sha3-optimized, workload: sha3-optimized, args: *software, set: {core.clock: 1GHz}}
  - {name: sha3-zbb, workload: sha3-zbb, args: *software, set: {core.clock: 1GHz, core.isa: rv64gc_zbb}}
warm: true
bytes: 4096
sweep:
  machine: [minor, cva6]
  placement:
    - {name: blocking, units.keccak.blocking: true}
    - {name: non-blocking, units.keccak.blocking: false}
    - {name: coprocessor, units.keccak.placement: coprocessor, units.keccak.coprocessor.clock: 500MHz}
    - {name: coprocessor-dma, units.keccak.placement: coprocessor, units.keccak.coprocessor.clock: 500MHz,
       vars.state: permutation, vars.moves: block}
  instruction:
    - {name: round, vars.step: round}
    - {name: permutation, vars.step: permutation}
    - {name: unrolled-2, vars.step: permutation, units.keccak.unroll: 2}
    - {name: unrolled-4, vars.step: permutation, units.keccak.unroll: 4}
    - {name: unrolled-24, vars.step: permutation, units.keccak.unroll: 24}
  units.keccak.round.latency: [1, 4]
  core.clock: [1GHz, 950MHz, 800MHz]
exclude:
  - {placement: [coprocessor, coprocessor-dma], core.clock: [950MHz, 800MHz]}
seeds: 3
labels: {units.keccak.round.latency: round latency, core.clock: core clock}
notes:
  - Clocks and latencies are inputs. Unrolling lengthens a step in real logic, and here it costs only what they say.
  - The baselines keep a 1 GHz clock, so a slower core counts against the unit.
