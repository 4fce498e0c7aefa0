# gem5's two-wide Minor core at 1 GHz, with two levels of cache and DDR3-1600.
extends: parts/units.yaml

core:
  pipeline: minor
  clock: 1GHz
  isa: rv64gc_zicond_zba_zbb_zbc_zbs_zkn
  width: 2

l1i: {size: 32KiB, ways: 4, line: 64B, replacement: lru, tag_latency: 2, data_latency: 2, response_latency: 2, mshrs: 4}
l1d: {size: 32KiB, ways: 4, line: 64B, replacement: lru, tag_latency: 2, data_latency: 2, response_latency: 2, mshrs: 4, targets: 20,
      write_policy: write_back, write_buffers: 8}
l2: {size: 256KiB, ways: 8, line: 64B, replacement: lru, tag_latency: 20, data_latency: 20, response_latency: 20, mshrs: 20, targets: 12,
     write_policy: write_back, write_buffers: 8}
l2_bus: {request_latency: 1, response_latency: 1, width: 32B}
memory_bus: {request_latency: 8, response_latency: 2, width: 16B}

memory:
  model: ddr3
  size: 8GiB
  device: DDR3-1600
  latency: 20 # used if the model is changed to fixed
