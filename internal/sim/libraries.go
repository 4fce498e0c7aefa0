package sim

import (
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// Libraries returns the host's folders that a program will get from a sysroot, which may be left empty.
func Libraries(program []byte, sysroot string) (folders []Folder) {
	file, err := elffile.Parse(program)
	if err != nil {
		return nil // its run says what is wrong, as with a sysroot
	}
	grants, _ := linux.SysrootGrants(file, sysroot)
	for _, grant := range grants {
		folders = append(folders, Folder(grant))
	}
	return folders
}

// watched is a function that calls follows, wherever it turns out to be.
type watched struct {
	*platform.Function
	found func(entry uint64) // or nil
}

// watch follows a function. One that the program lacks may yet come with a library.
func (c *calls) watch(f *platform.Function, found func(entry uint64)) error {
	if len(c.watched) == 0 {
		c.watchRuntime(c.program.Symbols)
	}
	c.watched = append(c.watched, watched{f, found})
	if err := c.watchIn(c.program.Symbols, watched{f, found}); !c.program.LoadsLibraries() {
		return err
	}
	return nil
}

func (c *calls) watchIn(symbols elffile.Symbols, w watched) error {
	entries, err := w.Entries(symbols)
	for _, entry := range entries {
		if !symbols.Resolves(entry) {
			c.stopAt(entry, w)
			continue
		}
		// The C library picks one of several versions of a function such as memcpy, and this code returns its choice.
		c.stopAt(entry, watched{Function: &platform.Function{
			Enter: func() bool { return true }, Leave: func() { c.stopAt(c.hart.X[riscv.A0], w) },
		}})
	}
	return err
}

func (c *calls) stopAt(entry uint64, w watched) {
	if slices.Contains(c.entries[entry], w.Function) {
		return
	}
	c.entries[entry], c.found[w.Function] = append(c.entries[entry], w.Function), true
	if c.hart.SetBreakpoint(entry); w.found != nil {
		w.found(entry)
	}
}

// Loaded takes in a library's symbols, and forgets what was known of its addresses before.
func (k *kernel) Loaded(library *elffile.File) {
	c := k.calls
	c.program.Link(library)
	k.bench.countInstructions(c.program, library)
	maps.DeleteFunc(c.entries, func(entry uint64, _ []*platform.Function) bool { return library.Holds(entry) })
	maps.DeleteFunc(k.code.offloaded, func(entry uint64, _ bool) bool { return library.Holds(entry) })
	k.watchMarkers(library)
	for _, w := range c.watched {
		_ = c.watchIn(library.Symbols, w) // most libraries lack it
	}
	if len(c.watched) > 0 {
		c.watchRuntime(library.Symbols)
	}
}

// checkFound names a watched function that neither the program nor any of its libraries had.
func (c *calls) checkFound() error {
	for _, w := range c.watched {
		if _, err := w.Entries(c.program.Symbols); err != nil && !c.found[w.Function] {
			return err
		}
	}
	return nil
}
