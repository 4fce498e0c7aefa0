name: keccak-pipelining
title: What does a two-stage Keccak round deliver, with two messages in flight and with one?
description: >-
  The round of Sideris and Dasygenis, with its register after θ or after π, as a coprocessor at each FPGA's published
  frequency. Two 8 KiB messages are hashed, and then the states are permuted with no transfers, as the paper counts.
  The baseline takes the same two messages one after the other.
study: keccak-pipelining
machine: minor
workload: keccak-streams
baselines:
  - {name: one-message, vars: {in_flight: 1}}
vars: {in_flight: 2}
args: [--algorithm, "{algorithm}", --in-flight, "{in_flight}", --bytes, 8192, --permutations, 128]
regions: {hashing: 0, permuting: 1}
set:
  units.keccak.states: 2
  units.keccak.placement: coprocessor
  units.keccak.round.latency: 1 # for each half of a round
  units.keccak.physical.area_unit: slices
  units.keccak.physical.source: Sideris and Dasygenis, Computation 11(8):152, 2023, Tables 8 and 9
sweep:
  design:
    - {name: virtex5-pi, units.keccak: {register: pi, coprocessor: {clock: 374MHz}, physical: {area: 1102, power_mw: 267}}}
    - {name: virtex6-pi, units.keccak: {register: pi, coprocessor: {clock: 392MHz}, physical: {area: 1146, power_mw: 222}}}
    - {name: virtex7-pi, units.keccak: {register: pi, coprocessor: {clock: 446MHz}, physical: {area: 1288, power_mw: 179}}}
    - {name: virtex5-theta, units.keccak: {register: theta, coprocessor: {clock: 402MHz}, physical: {area: 998, power_mw: 242}}}
    - {name: virtex6-theta, units.keccak: {register: theta, coprocessor: {clock: 422MHz}, physical: {area: 1042, power_mw: 198}}}
    - {name: virtex7-theta, units.keccak: {register: theta, coprocessor: {clock: 478MHz}, physical: {area: 1150, power_mw: 157}}}
  vars.algorithm: [sha3-224, sha3-256, sha3-384, sha3-512]
labels: {vars.algorithm: algorithm}
