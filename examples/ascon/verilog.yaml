# The unit as a circuit, whose time is measured at each call.
extends: [minor, unit.yaml]
units:
  ascon: {model: ascon.v}
