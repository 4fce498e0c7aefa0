# yaml-language-server: $schema=machine.schema.json
extends: minor
core: {clock: 200MHz} # about what an old, open cell library can meet
units:
  keccak: {enabled: false} # the bundled units give up their opcodes
  splitadd: {enabled: false}
  aeskey: {enabled: false}
  crc:
    model: crc.v
    opcode: custom-0
    parameters: {BITS: 8}
    # A Liberty file gives area and delay, as in {liberty: cells.lib}. With fpga, it is LUTs.
    synthesis: {liberty: /usr/share/qflow/tech/osu018/osu018_stdcells.lib}
    instructions: # bits 31 to 7, with d for rd, s for rs1 and t for rs2; each call's latency is measured
      start:  {encoding: "0000000 00000 sssss 000 00000"}
      update: {encoding: "0000000 00000 sssss 001 ddddd"}
