package linux

import (
	"encoding/binary"
	"io"
	"math/rand/v2"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

// Machine is what the kernel needs of the simulator. It is called only while the core is drained.
type Machine interface {
	Now() event.Picoseconds
	// IdleUntil lets time pass while every thread waits.
	IdleUntil(event.Picoseconds)
	// Switching says that the core is about to go to another thread.
	Switching(to ThreadID)
	// Exited says that a thread has ended, while the process goes on.
	Exited(ThreadID)
	// Loaded says that a library, or the dynamic linker, is now in memory at the addresses that its symbols have.
	Loaded(*elffile.File)
	// Unsupported says that a system call was answered with ENOSYS, the first time that it is.
	Unsupported(number uint64, name string)
}

// Options are all that a process is given.
type Options struct {
	Config
	Args, Env      []string
	Grants         []sandbox.Grant
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Seed           uint64
	Processor      Processor
}

// Process is a guest, with the kernel's view of it.
type Process struct {
	config  Config
	machine Machine
	hart    *riscv.Hart
	memory  *riscv.Memory
	symbols elffile.Symbols
	random  *rand.ChaCha8
	ending  *platform.Ending

	processor    Processor
	program      *description // its own file
	args         []string
	instructions uint64 // of all threads
	settings     settings

	scheduler
	signals
	addressSpace
	tree        *sandbox.Tree
	folder      sandbox.Info // the working one
	ungranted   string
	inMemory    int64 // the bytes in files that have no folder
	umask       uint64
	limits      [resources]rlimit
	descriptors []descriptor
	buffer      []byte // for data on its way between a file and the guest
	unsupported map[uint64]bool
}

// Random returns the stream of a guest's random bytes. The first 16 are its AT_RANDOM.
func Random(seed uint64) *rand.ChaCha8 {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	return rand.NewChaCha8(key)
}

// Start loads a program that Check has accepted, and leaves the hart at its entry point.
func Start(file *elffile.File, hart *riscv.Hart, memory *riscv.Memory, machine Machine, options Options) (*Process, error) {
	p := &Process{
		config: options.Config, machine: machine, hart: hart, memory: memory, symbols: file.Symbols,
		random: Random(options.Seed), umask: 0o022, unsupported: map[uint64]bool{},
		processor: options.Processor, args: options.Args, settings: settings{dumpable: 1, timerSlack: 50_000},
		limits: newLimits(pageUp(uint64(options.Stack))),
	}
	var err error
	if p.tree, err = sandbox.New(options.Grants, kernelFiles(), p.date); err != nil {
		return nil, err
	}
	p.folder, _ = p.tree.Stat(sandbox.Home)
	p.install(&stream{reader: options.Stdin}, p.newPipeInfo(), readOnly)
	p.install(&stream{writer: options.Stdout}, p.newPipeInfo(), writeOnly)
	p.install(&stream{writer: options.Stderr}, p.newPipeInfo(), writeOnly)
	p.current, p.sliceLeft = p.newThread(), p.config.Slice
	p.timers = newIntervalTimers()
	if err := p.load(file, options); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Ending returns nil while the process lives.
func (p *Process) Ending() *platform.Ending { return p.ending }

// Trouble returns the first failure of the host that reached the guest, even during Close. The run must then not count.
func (p *Process) Trouble() error { return p.tree.Trouble() }

// Exit ends the process, as exit_group does.
func (p *Process) Exit(status uint64) { p.ending = platform.Exited(int(status & 0xff)) }

func killed(status results.Status, by signal, reason string) *platform.Ending {
	return &platform.Ending{Status: status, ExitStatus: 128 + int(by), Reason: reason}
}

// Close writes shared mappings back to their files, and releases all that the process holds of the host.
func (p *Process) Close() {
	p.unmapFiles(0, userTop)
	for fd := range p.descriptors {
		p.release(fd)
	}
	p.tree.Close()
}
