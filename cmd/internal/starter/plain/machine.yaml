# yaml-language-server: $schema=machine.schema.json
# A preset with your changes. `cyclesweep show machine.yaml` prints every key.
extends: minor
core: {clock: 1GHz, width: 2}
l1d: {size: 32KiB}
units:
  keccak:
    round: {latency: 1}
    transfer: {latency: 1, bytes_per_cycle: 8}
