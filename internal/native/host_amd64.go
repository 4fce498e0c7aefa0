//go:build unix && !nonative

package native

import (
	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"
)

// supported asks for x86-64-v3, which processors have had since about 2013.
func supported() bool {
	return cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasFMA && cpu.X86.HasPOPCNT
}

type protection = int

const (
	writable   protection = unix.PROT_READ | unix.PROT_WRITE
	executable protection = unix.PROT_READ | unix.PROT_EXEC
)

// reserve maps memory that is executable, by the same step that Commit will need.
func reserve(size int) ([]byte, error) {
	memory, err := unix.Mmap(-1, 0, size, writable, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	if err := protect(memory, executable); err != nil {
		release(memory)
		return nil, err
	}
	return memory, nil
}

func protect(memory []byte, how protection) error { return unix.Mprotect(memory, how) }

func release(memory []byte) { _ = unix.Munmap(memory) } // it fails only for memory that is not mapped

func newAssembler(t *text) Assembler { return amd64{t} }

//go:noescape
func enter(from Address, registers *Registers)
