# Laid over a preset.
units:
  keccak: {enabled: false}
  engine:
    model: engine.c
    opcode: custom-0
    placement: device
    device: {address: 0x40000000, latency: 10}
    coprocessor: {clock: 1GHz, queue: 4, crossing: 2, dma_lines: 8}
    transfer: {latency: 1, bytes_per_cycle: 65536}
    instructions:
      add:   {encoding: "0000000 ttttt sssss 000 00000", latency: 1}
      fill:  {encoding: "0000000 ttttt sssss 001 00000", latency: 1}
      total: {encoding: "0000000 00000 00000 010 ddddd", latency: 1}
      crash: {encoding: "0000000 00000 sssss 011 ddddd", latency: 1}
