# The 32-bit Ibex microcontroller core in its small configuration, with no caches and a next-cycle SRAM.
extends: parts/units.yaml

core:
  pipeline: ibex
  clock: 100MHz
  isa: rv32imc
  ibex:
    writeback_stage: false
    branch_target_alu: false
    latency: {multiply: 3, multiply_high: 4, divide: 37, divide_by_zero: 2}

l1i: none
l1d: none

memory:
  model: fixed
  size: 4GiB
  latency: 1
  bus_width: 4B
