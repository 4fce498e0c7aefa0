#!/usr/bin/env bash
# Builds the bundled guests with Debian 12's gcc-riscv64-unknown-elf and gcc-avr.
#
#   build.sh [PATTERN]           rebuilds elf/, or only the programs whose names match, as in 'sha3-*'
#   build.sh --check [PATTERN]   changes nothing, and fails unless elf/ is exactly what the sources give
#
# Each folder of guest/ lists its programs in programs.txt: name | toolchain | compiler arguments | description.
# A second row of the same name, with the toolchain rv32 and no description, is its build for RV32 machines.
set -euo pipefail
cd "$(dirname "$0")"

check=false
if [[ ${1:-} == --check ]]; then check=true; shift; fi
pattern=${1:-*}

# Strict alignment and no extension beyond RV64IMAC, so that a guest runs on every preset. A row may add a -march.
riscv() {
  riscv64-unknown-elf-gcc -std=gnu11 -O2 -Wall -Wextra -Werror -march=rv64imac_zicsr -mabi=lp64 -mstrict-align \
    -static -nostdlib -ffreestanding -fbuiltin -fno-ident -ffunction-sections -fdata-sections -Wl,--gc-sections \
    -fdebug-prefix-map="$PWD=workloads/guest/${PWD##*/}" -I ../include -I ../runtime "$@" ../runtime/*.c
}

rv32() { riscv -march=rv32imc_zicsr -mabi=ilp32 "$@"; }

avr() {
  avr-gcc -std=gnu11 -O2 -Wall -Wextra -Werror -mmcu=atmega128 \
    -fno-ident -ffunction-sections -fdata-sections -Wl,--gc-sections -I ../include -I ../avr "$@" ../avr/runtime.c ../avr/options.c
}

fail() { echo "build.sh: $*" >&2; exit 1; }

built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT

for table in guest/*/programs.txt; do
  while IFS='|' read -r name toolchain arguments _; do
    name=${name// /} toolchain=${toolchain// /}
    # shellcheck disable=SC2053 # the pattern is meant to be one
    [[ -n $name && $name != \#* && $name == $pattern ]] || continue
    [[ $toolchain =~ ^(riscv|rv32|avr)$ ]] || fail "$table: $name: the toolchain must be riscv, rv32 or avr"
    [[ $toolchain != rv32 ]] || name+=.rv32
    # Relative paths and a fixed locale keep the checkout's place and the host out of the file.
    # shellcheck disable=SC2086 # the arguments are meant to be split
    (cd "$(dirname "$table")" && LC_ALL=C && "$toolchain" $arguments -o "$built/$name.elf")
  done <"$table"
done
compgen -G "$built/*.elf" >/dev/null || fail "no program is named $pattern"

if $check; then
  for file in "$built"/*.elf; do
    cmp -s "$file" "elf/${file##*/}" || fail "elf/${file##*/} does not match its sources: run workloads/build.sh"
  done
  for file in elf/$pattern.elf; do
    [[ -e $built/${file##*/} ]] || fail "$file is in no programs.txt: list it or delete it"
  done
else
  install -m 755 "$built"/*.elf elf/ # QEMU runs only executable files
fi
