package linux

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

// crossSysroots are where Debian, Ubuntu and Fedora install the cross toolchain's libraries.
var crossSysroots = []string{"/usr/riscv64-linux-gnu", "/usr/riscv64-linux-gnu/sys-root"}

// sysrootFolders are what a program sees of a sysroot. The rest stays hidden, since the sysroot may be the host's own /.
var sysrootFolders = []string{"lib", "lib64", "usr/lib", "usr/lib64", "usr/local/lib", "usr/share"}

// SysrootGrants returns the folders that a program gets from a sysroot, or else from the cross toolchain's.
// A static program gets none.
func SysrootGrants(program *elffile.File, sysroot string) (grants []sandbox.Grant, err error) {
	if program.Interpreter == "" {
		return nil, nil
	}
	choices := crossSysroots
	if sysroot != "" {
		choices = []string{sysroot}
	}
	for _, root := range choices {
		if _, err := os.Lstat(filepath.Join(root, program.Interpreter)); err != nil {
			continue
		}
		for _, folder := range sysrootFolders {
			if info, err := os.Stat(filepath.Join(root, folder)); err == nil && info.IsDir() {
				grants = append(grants, sandbox.Grant{Host: filepath.Join(root, folder), Guest: "/" + folder})
			}
		}
		return grants, nil
	}
	if sysroot == "" {
		return nil, fmt.Errorf("a dynamically linked program, and no cross toolchain has its loader %s: "+
			"pass --sysroot DIR (sysroot: in an experiment), install libc6-riscv64-cross, or link with -static", program.Interpreter)
	}
	return nil, fmt.Errorf("the sysroot %s has no %s, which is the program's loader: name the folder that holds lib/ and usr/lib/", sysroot, program.Interpreter)
}

// loadInterpreter loads the dynamic linker where mmap would put it, and returns it with its bias.
func (p *Process) loadInterpreter(path string) (*elffile.File, uint64, error) {
	var source *description
	if failure, _ := p.attempt(func() (result, bool) {
		fd := p.open(p.resolveName(atWorkingFolder, path, true), readOnly, 0)
		if fd >= 0 {
			source = p.mappable(uint64(fd), 0, false)
			source.references++
			p.release(int(fd))
		}
		return min(fd, 0), true
	}); failure != 0 || source == nil {
		return nil, 0, fmt.Errorf("cannot open the program's loader %s in the sysroot: it must be a file, or a link that stays inside", path)
	}
	defer source.drop()
	loader, err := parseMapped(source)
	if err == nil && (loader.Type != elf.ET_DYN || loader.Interpreter != "") {
		err = fmt.Errorf("it is not a dynamic linker")
	}
	if err == nil {
		err = check(loader)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("the sysroot's %s: %w", path, err)
	}
	last := loader.Segments[len(loader.Segments)-1]
	bias, found := p.memory.FindFree(last.Address+last.Size, mappingsLow, mappingsTop)
	if !found {
		return nil, 0, fmt.Errorf("the sysroot's %s does not fit beside the program", path)
	}
	loader.Move(bias)
	p.noteCode(loader)
	_, err = p.loadSegments(loader, source)
	return loader, bias, err
}

func parseMapped(source *description) (*elffile.File, error) {
	const largest = 1 << 30
	content := source.file.(*regular).content
	data := make([]byte, len(elf.ELFMAG))
	if _, _ = content.ReadAt(data, 0); string(data) == elf.ELFMAG && content.size() <= largest {
		data = make([]byte, content.size())
		if _, err := content.ReadAt(data, 0); err != nil {
			return nil, err
		}
	}
	return elffile.Parse(data)
}

// noteLibrary looks for symbols in a file that has just been mapped as code.
func (p *Process) noteLibrary(m fileMapping) {
	library, err := parseMapped(m.source)
	if err != nil {
		return // a program may run code from a file of any kind
	}
	for _, s := range library.Segments {
		if s.Flags&elf.PF_X != 0 && pageDown(s.Offset) == uint64(m.offset) {
			library.Move(m.start - pageDown(s.Address))
			p.noteCode(library)
			return
		}
	}
}

func (p *Process) noteCode(file *elffile.File) {
	p.symbols = p.symbols.With(file.Symbols)
	p.machine.Loaded(file)
}
