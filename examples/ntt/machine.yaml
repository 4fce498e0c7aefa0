extends: minor
units:
  ntt:
    opcode: custom-0 # beside the Keccak unit, which leaves funct3 = 7 free
    modulus: 8380417
    butterfly: {latency: 3, interval: 1}
