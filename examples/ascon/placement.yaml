name: ascon-placement
title: Where should an Ascon unit sit, if the core moves its data?
machine: device.yaml
workload: guest/aead-unit.elf
baselines:
  - {name: software, workload: guest/aead-software.elf}
bytes: 4096
warm: true
sweep:
  placement:
    - {name: core, units.ascon.placement: core}
    - {name: coprocessor, units.ascon.placement: coprocessor}
    - {name: device, workload: guest/aead-device.elf} # the same source, with the device's header
