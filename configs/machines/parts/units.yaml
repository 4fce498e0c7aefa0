# The bundled units and their costs, which the RISC-V presets share.
units:
  keccak:
    opcode: custom-0
    states: 2
    round: {latency: 1}
    transfer: {latency: 1, bytes_per_cycle: 8}
