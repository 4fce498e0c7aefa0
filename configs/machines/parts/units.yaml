# The bundled units and their costs, which the RISC-V presets share. docs/units.md describes each.
units:
  keccak:
    opcode: custom-0
    early: 0 # it takes no source early, as in the gem5 model that it is checked against
    blocking: false
    placement: core
    coprocessor: {clock: 1GHz, queue: 8, crossing: 2, dma_lines: 4} # these two are used if the placement is changed
    device: {address: 0x40000000, latency: 10}
    states: 1
    unroll: 1
    register: none
    round: {latency: 1}
    transfer: {latency: 1, bytes_per_cycle: 8}

  splitadd:
    opcode: custom-1
    blocking: false
    placement: core
    coprocessor: {clock: 1GHz, queue: 8, crossing: 2, dma_lines: 4}
    device: {address: 0x40001000, latency: 10}
    bits: 32 # with fewer, the digest is not SHA-256
    add: {latency: 1}
    operand_delay: 0
    transfer: {latency: 1, bytes_per_cycle: 8}
    engine:
      block: {latency: 65} # 64 rounds and the feed-forward
      designs:
        k32: {area: 11946.2, delay: 1.40ns, power_mw: 6.24, source: &table "Baik and Kim, Table 1, 28 nm"}
        k16: {area: 11914.0, delay: 1.18ns, power_mw: 7.31, source: *table}
        k8: {area: 11595.1, delay: 1.02ns, power_mw: 8.12, source: *table}
        k4: {area: 11171.7, delay: 0.91ns, power_mw: 8.93, source: *table}
        k2: {area: 10605.5, delay: 0.76ns, power_mw: 10.44, source: *table}
        k1: {area: 10158.1, delay: 0.66ns, power_mw: 11.74, source: *table}

  aeskey:
    opcode: custom-2
    blocking: false
    placement: core
    coprocessor: {clock: 1GHz, queue: 8, crossing: 2, dma_lines: 4}
    device: {address: 0x40002000, latency: 10}
    schedule: standard # the others are not AES
    sbox: {latency: 1}
    xor: {latency: 1}
    round: {latency: 1}
    transfer: {latency: 1, bytes_per_cycle: 8}
