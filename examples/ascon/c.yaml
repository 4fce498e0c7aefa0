# The unit in C, with the times that ascon.v is measured to take.
extends: [minor, unit.yaml]
units:
  ascon:
    model: ascon.c
    instructions:
      clear:   {latency: 1}
      absorb:  {latency: 1}
      squeeze: {latency: 1}
      permute: {latency: 1, per_work: 1}
