format: 1
extends: minor
l1d: {size: 8KiB}
units:
  keccak:
    physical: {area: 12000, area_unit: um2, delay: 0.8ns, power_mw: 3, source: made up for this test}
