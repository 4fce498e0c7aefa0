package riscv_test

import (
	"debug/elf"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

var qemuSeeds = flag.Int("qemu-seeds", 2, "how many random programs to compare with QEMU")

func TestRandomProgramsAgreeWithQEMU(t *testing.T) {
	for _, base := range []string{"32", "64"} {
		t.Run("RV"+base, func(t *testing.T) {
			qemu := testenv.Tool(t, "qemu-riscv"+base)
			cpu, isa := "rv"+base, "rv"+base+"gc"
			for _, name := range strings.Fields("zba zbb zbc zbs zbkb zbkc zbkx zkne zknd zknh zksed zksh zicond zfa zcb") {
				if testenv.Command(t, qemu, "-cpu", cpu+","+name+"=true", newRandomProgram(0, parse(t, isa)).write(t)).Run() != nil {
					t.Logf("this QEMU lacks %s, which cases from the specification cover", name)
					continue
				}
				cpu, isa = cpu+","+name+"=true", isa+"_"+name
			}
			require.Contains(t, isa, "zknh")
			for seed := range uint64(*qemuSeeds) {
				program := newRandomProgram(seed, parse(t, isa))
				program.addInstructions(60)
				path := program.write(t)
				want, err := testenv.Command(t, qemu, "-cpu", cpu, path).Output()
				require.NoError(t, err, "seed %d", seed)
				program.compare(t, path, want)
				require.NoError(t, os.Remove(path))
			}
		})
	}
}

func (p *randomProgram) compare(t *testing.T, path string, want []byte) {
	g := newGuest(p.extensions, nil).withELF(t, path)
	g.finish(t, func() int { return 1 + p.random.IntN(1000) })
	got := g.output.Bytes()
	require.Len(t, want, 8*len(p.outputs))
	require.Len(t, got, len(want))
	for i, about := range p.outputs {
		if ours, theirs := binary.LittleEndian.Uint64(got[8*i:]), binary.LittleEndian.Uint64(want[8*i:]); ours != theirs {
			t.Fatalf("%s is %#x, and %#x under QEMU", about(), ours, theirs)
		}
	}
}

// write ends the program by printing its outputs, and stores it as an ELF file.
func (p *randomProgram) write(t *testing.T) string {
	const write, exit, a7 = 64, 93, 17
	p.dumpEverything()
	for i, value := range []uint64{1, outputAddress, uint64(8 * len(p.outputs))} {
		p.set(uint8(a0+i), value)
	}
	p.set(a7, write)
	p.emit(ecall)
	p.set(a0, 0)
	p.set(a7, exit)
	p.emit(ecall)

	file := testenv.ELF(p.extensions.XLEN(), p.start, []testenv.Segment{
		{Address: p.start, Flags: elf.PF_R | elf.PF_X, Data: p.code},
		{Address: inputAddress, Flags: elf.PF_R, Data: p.inputs},
		{Address: scratchAddress, Flags: elf.PF_R | elf.PF_W, Data: p.scratch},
		{Address: outputAddress, Flags: elf.PF_R | elf.PF_W, Data: []byte{0}, Zeros: 8 * len(p.outputs)},
	})
	path := filepath.Join(t.TempDir(), "random.elf")
	require.NoError(t, os.WriteFile(path, file, 0o700))
	return path
}

func hexadecimal(values []uint64) string { return strings.Trim(fmt.Sprintf("%#x", values), "[]") }
