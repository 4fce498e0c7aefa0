# Ibex in its maxperf configuration: a write-back stage, a branch-target adder and a one-cycle multiplier.
extends: ibex

core:
  isa: rv32imc_zcb_zcmp
  ibex:
    writeback_stage: true
    branch_target_alu: true
    latency: {multiply: 1, multiply_high: 2}
