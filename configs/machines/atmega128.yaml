# The 8-bit ATmega128 at 16 MHz, with 4 KiB of SRAM and no caches.
core: {pipeline: avr, clock: 16MHz}
avr: {sram_wait_states: 0, flash_wait_states: 0}
