package linux

import (
	"bytes"
	"fmt"
	"strings"
	"syscall"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

const ownExecutable = "/proc/self/exe"

// procFiles are the files in which a program reads about itself. Each is written when it is opened.
var procFiles = map[string]func(*Process) string{
	"/proc/self/maps":    (*Process).describeMappings,
	"/proc/self/cmdline": func(p *Process) string { return strings.Join(p.args, "\x00") + "\x00" },
	"/proc/self/statm": func(p *Process) string {
		return fmt.Sprintf("%d %d 0 0 0 0 0\n", p.mappedBytes()/riscv.PageSize, p.memory.Touched()/riscv.PageSize)
	},
	"/proc/self/status": func(p *Process) string {
		return fmt.Sprintf("Name:\t%.15s\nPid:\t%d\nVmSize:\t%8d kB\nVmHWM:\t%8d kB\nVmRSS:\t%8d kB\nThreads:\t%d\n",
			p.args[0], processID, p.mappedBytes()/isa.KiB, p.peakTouched/isa.KiB, p.memory.Touched()/isa.KiB, len(p.threads))
	},
	"/proc/meminfo": func(p *Process) string {
		free := (p.config.MemoryLimit - p.memory.Touched()) / isa.KiB
		return fmt.Sprintf("MemTotal:       %8d kB\nMemFree:        %8d kB\nMemAvailable:   %8d kB\n", p.config.MemoryLimit/isa.KiB, free, free)
	},
	"/proc/cpuinfo": func(p *Process) string {
		name := "rv64i"
		for _, extension := range p.processor.Extensions.Names() {
			if len(extension) > 1 {
				name += "_"
			}
			name += strings.ToLower(extension)
		}
		return "processor\t: 0\nhart\t\t: 0\nisa\t\t: " + name + "\nmmu\t\t: sv48\n\n"
	},
}

func (p *Process) mappedBytes() (size isa.Bytes) {
	for _, m := range p.memory.Mappings(0, userTop) {
		size += isa.Bytes(m.End - m.Start)
	}
	return size
}

func (p *Process) describeMappings() string {
	var text strings.Builder
	for _, m := range p.memory.Mappings(0, userTop) {
		flags, offset, name := []byte("---p"), int64(0), ""
		for i, letter := range []byte("rwx") {
			if intended(m.Permission)&(1<<i) != 0 {
				flags[i] = letter
			}
		}
		switch backed := p.files.at(m.Start, m.End); {
		case m.Start < stackTop && m.End > p.stackBottom:
			name = "[stack]"
		case len(backed) > 0 && backed[0].source != nil:
			offset, name = max(0, backed[0].offset-int64(backed[0].start-m.Start)), backed[0].source.opened.Path
		}
		fmt.Fprintf(&text, "%08x-%08x %s %08x 00:00 0 %s\n", m.Start, m.End, flags, offset, name)
	}
	return text.String()
}

// madeUpFile opens a file of /proc, or the program's own. That is in the working folder, unless a grant has one of its name there.
func (p *Process) madeUpFile(path string) (*regular, sandbox.Info, bool) {
	if describe := procFiles[path]; describe != nil {
		info, _ := p.tree.Stat(path)
		info.Kind = sandbox.Regular
		return p.fixedFile(info, []byte(describe(p))), info, true
	}
	if path == p.program.opened.Path {
		if _, failure := p.tree.Stat(path); failure == 0 {
			return nil, sandbox.Info{}, false
		}
	} else if path != ownExecutable {
		return nil, sandbox.Info{}, false
	}
	return viewAt(p.program, 0), p.program.info(), true
}

func (p *Process) fixedFile(info sandbox.Info, data []byte) *regular {
	return &regular{process: p, node: info.Node, content: fixedContent{bytes.NewReader(data)}}
}

// fixedContent is only ever opened for reading.
type fixedContent struct{ *bytes.Reader }

func (c fixedContent) size() int64                      { return c.Size() }
func (fixedContent) WriteAt([]byte, int64) (int, error) { return 0, syscall.EBADF }
func (fixedContent) Truncate(int64) error               { return syscall.EBADF }
func (fixedContent) Close() error                       { return nil }
