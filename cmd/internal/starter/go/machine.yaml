# yaml-language-server: $schema=machine.schema.json
extends: minor
units:
  keccak: {enabled: false} # the bundled units give up their opcodes
  splitadd: {enabled: false}
  aeskey: {enabled: false}
  crc:
    opcode: custom-0
    update: {latency: 4}
    transfer: {latency: 1, bytes_per_cycle: 8}
