# The CVA6 v5.3.0 core, with its write-through cache and a memory of fixed latency.
extends: parts/units.yaml

core:
  pipeline: cva6
  clock: 1GHz
  isa: rv64gc_zicond_zba_zbb_zbc_zbs_zkn
  predictor:
    kind: bimodal
    bimodal: {counters: 128, targets: 32, return_stack: 2}
  cva6:
    instruction_queue: 8
    target_queue: 2
    scoreboard: 8
    commit_ports: 2
    speculative_stores: 4
    committed_stores: 4
    writes_in_flight: 4
    latency: {bit_manip: 1, crypto: 1, multiply: 2, divide: 2,
              float_add: 4, float_mul: 4, float_div: 23, float_sqrt: 23,
              float_add_single: 3, float_mul_single: 3, float_div_single: 13, float_sqrt_single: 13,
              float_special: 4, float_convert: 3, float_misc: 2}

l1i: {size: 16KiB, ways: 4, line: 16B, replacement: random, tag_latency: 1, data_latency: 1, response_latency: 1}
l1d: {size: 32KiB, ways: 8, line: 16B, replacement: random, tag_latency: 1, data_latency: 1, response_latency: 1,
      write_policy: write_through, write_buffers: 8}

memory:
  model: fixed
  size: 8GiB
  latency: 20
