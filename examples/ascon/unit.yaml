# What the two models share. It is laid over a preset.
units:
  keccak: {enabled: false} # the bundled units give up their opcodes
  splitadd: {enabled: false}
  aeskey: {enabled: false}
  ascon:
    opcode: custom-0
    parameters: {UNROLL: 1}
    transfer: {latency: 1, bytes_per_cycle: 8}
    instructions:
      clear:   {encoding: "000 0000 00000 00000 000 00000"}
      absorb:  {encoding: "000 iiii 00000 sssss 001 00000"}
      squeeze: {encoding: "000 iiii 00000 00000 010 ddddd"}
      permute: {encoding: "000 iiii 00000 00000 011 00000"}
