#!/bin/sh
# Builds the guest twice: with the unit, and in software. Arguments go to the compiler.
set -eu
cd "$(dirname "$0")"

# The intrinsics follow the encodings in machine.yaml.
if [ -f main.go ]; then
  # This is the whole tool, with your unit in it.
  go build -mod=mod -o cyclesweep . || { echo "If Go cannot find the module cyclesweep, see the last line of go.mod." >&2; exit 1; }
  PATH=$PWD:$PATH
fi
if command -v cyclesweep > /dev/null; then
  header=$(cyclesweep header --machine machine.yaml)
  printf '%s\n' "$header" > units.h
else
  echo "cyclesweep is not on the PATH, so units.h stays as it is." >&2
fi

for cc in "${CYCLESWEEP_CC:-riscv64-unknown-elf-gcc}" riscv64-elf-gcc riscv-none-elf-gcc riscv64-linux-gnu-gcc clang ""; do
  command -v "$cc" > /dev/null && break
done
[ "$cc" ] || { echo "Install a RISC-V compiler: on Debian, apt install gcc-riscv64-unknown-elf" >&2; exit 1; }
case $("$cc" --version) in *clang*) set -- --target=riscv64-unknown-elf -fuse-ld=lld "$@" ;; esac

build() { "$cc" -O2 -march=rv64gc -mabi=lp64d -mno-relax -fno-pic -ffreestanding -nostdlib -static -Wl,-Tdata=0x100000 guest.c "$@"; }
build -o guest-software.elf "$@"
build -o guest-unit.elf -DUNIT "$@"
