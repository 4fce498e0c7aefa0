# The same unit on the bus.
extends: c.yaml
units:
  ascon:
    placement: device
    device: {address: 0x40000000, latency: 10}
    coprocessor: {clock: 1GHz, queue: 8, crossing: 2, dma_lines: 4}
