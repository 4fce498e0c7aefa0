# yaml-language-server: $schema=machine.schema.json
extends: minor
units:
  keccak: {enabled: false} # the bundled units give up their opcodes
  splitadd: {enabled: false}
  aeskey: {enabled: false}
  crc:
    model: crc.c
    opcode: custom-0
    instructions: # bits 31 to 7, with d for rd, s for rs1, t for rs2 and i for an immediate
      start:  {encoding: "0000000 00000 sssss 000 00000", latency: 1}
      update: {encoding: "0000000 00000 sssss 001 ddddd", latency: 4}
