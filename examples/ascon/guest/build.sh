#!/bin/sh
# Builds the three guests with Debian's gcc-riscv64-unknown-elf, into the folder given or else into this one.
# Further arguments go to the compiler, such as -march=rv32imc -mabi=ilp32.
set -eu
out=$(cd "${1:-$(dirname "$0")}" && pwd)
[ $# -eq 0 ] || shift
cd "$(dirname "$0")"
for variant in software:-UUNIT unit:-DUNIT "device:-DUNIT -DDEVICE"; do
  # shellcheck disable=SC2086 # the flags are meant to be split
  riscv64-unknown-elf-gcc -O2 -Wall -Werror -march=rv64imac -mabi=lp64 -mno-relax -static -nostdlib -ffreestanding -fno-ident \
    -Wl,-Tdata=0x100000 "$@" ${variant#*:} aead.c -lgcc -o "$out/aead-${variant%:*}.elf"
done
