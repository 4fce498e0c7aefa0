# The CVA6 v5.3.0 core, with its write-through cache and a memory of fixed latency.
extends: parts/units.yaml

core:
  pipeline: cva6
  clock: 1GHz
  isa: rv64gc_zicond_zba_zbb_zbc_zbs_zkn
  predictor: {kind: bimodal}

l1i: {size: 16KiB, ways: 4, line: 16B, replacement: random, tag_latency: 1, data_latency: 1, response_latency: 1}
l1d: {size: 32KiB, ways: 8, line: 16B, replacement: random, tag_latency: 1, data_latency: 1, response_latency: 1,
      write_policy: write_through, write_buffers: 8}

memory:
  model: fixed
  size: 8GiB
  latency: 20
