package riscv_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

var qemuSeeds = flag.Int("qemu-seeds", 2, "how many random programs to compare with QEMU")

const qemuCPU = "rv64,zba=true,zbb=true,zbc=true,zbs=true,zbkb=true,zbkc=true,zbkx=true,zkne=true,zknd=true,zknh=true"

func TestRandomProgramsAgreeWithQEMU(t *testing.T) {
	qemu := testenv.Tool(t, "qemu-riscv64")
	cpu := qemuCPU + ",zicond=true"
	hasZicond := exec.Command(qemu, "-cpu", cpu, newRandomProgram(0).write(t)).Run() == nil
	if !hasZicond {
		cpu = qemuCPU
		t.Log("this QEMU lacks Zicond, which TestEdgeCases covers")
	}
	for seed := range uint64(*qemuSeeds) {
		program := newRandomProgram(seed)
		program.addInstructions(60, hasZicond)
		path := program.write(t)
		want, err := exec.Command(qemu, "-cpu", cpu, path).Output()
		require.NoError(t, err, "seed %d", seed)
		g := loadELF(t, path)
		g.finish(t, func() int { return 1 + program.random.IntN(1000) })
		got := g.output.Bytes()
		require.Len(t, want, 8*len(program.outputs))
		require.Len(t, got, len(want))
		for i, about := range program.outputs {
			if ours, theirs := binary.LittleEndian.Uint64(got[8*i:]), binary.LittleEndian.Uint64(want[8*i:]); ours != theirs {
				t.Fatalf("seed %d: %s is %#x, and %#x under QEMU", seed, about(), ours, theirs)
			}
		}
		require.NoError(t, os.Remove(path))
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

	segments := []struct {
		address uint64
		flags   elf.ProgFlag
		data    []byte
		size    int
	}{
		{codeAddress, elf.PF_R | elf.PF_X, p.code, len(p.code)},
		{inputAddress, elf.PF_R, p.inputs, len(p.inputs)},
		{scratchAddress, elf.PF_R | elf.PF_W, p.scratch, len(p.scratch)},
		{outputAddress, elf.PF_R | elf.PF_W, []byte{0}, 8 * len(p.outputs)},
	}
	header := elf.Header64{
		Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_RISCV), Version: 1, Entry: codeAddress,
		Phoff: 64, Ehsize: 64, Phentsize: 56, Phnum: uint16(len(segments)),
	}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	var headers bytes.Buffer
	require.NoError(t, binary.Write(&headers, binary.LittleEndian, header))
	file := make([]byte, 4096)
	for _, s := range segments {
		require.NoError(t, binary.Write(&headers, binary.LittleEndian, elf.Prog64{
			Type: uint32(elf.PT_LOAD), Flags: uint32(s.flags), Off: uint64(len(file)), Vaddr: s.address,
			Filesz: uint64(len(s.data)), Memsz: uint64(s.size), Align: 4096,
		}))
		file = append(append(file, s.data...), make([]byte, -len(s.data)&4095)...)
	}
	copy(file, headers.Bytes())
	path := filepath.Join(t.TempDir(), "random.elf")
	require.NoError(t, os.WriteFile(path, file, 0o700))
	return path
}

func hexadecimal(values []uint64) string { return strings.Trim(fmt.Sprintf("%#x", values), "[]") }
