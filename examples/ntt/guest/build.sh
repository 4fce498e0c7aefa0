#!/bin/sh
# Builds the two guests with Debian's gcc-riscv64-unknown-elf, into the folder given or else into this one.
set -eu
out=$(cd "${1:-$(dirname "$0")}" && pwd)
cd "$(dirname "$0")"
build() {
  riscv64-unknown-elf-gcc -O2 -Wall -Wextra -Werror -march=rv64imac -mabi=lp64 -static -nostdlib -ffreestanding \
    -fno-ident -Wl,--no-relax -I ../../../workloads/guest/include ntt.c "$@"
}
build -o "$out/ntt-software.elf"
build -o "$out/ntt-unit.elf" -DUNIT
