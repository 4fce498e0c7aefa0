package sweep

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/workloads"
)

// maxInput is the size of the largest program or standard input.
const maxInput = 1 << 30

// A file is read once, so a point runs the very bytes that its key was made from, whatever is rebuilt meanwhile.
type file struct {
	data      []byte
	digest    store.Key
	libraries map[string][]grant // of a program, by sysroot
}

// inputs holds what an experiment names outside itself.
type inputs struct {
	simulator store.Key
	output    string // the sweep's own folder, which is no input although a granted folder holds it

	sync.Mutex
	bundled map[string]*file // nil for a name that is no bundled workload
	builds  map[build]*file
	files   map[string]*file
	folders map[string]contents
}

// A build is a bundled workload for one instruction set.
type build struct{ workload, isa string }

// simulatorDigest stands for the models and the units that are compiled in.
var simulatorDigest = sync.OnceValues(func() (store.Key, error) {
	path, err := os.Executable()
	if err != nil {
		return store.Key{}, err
	}
	return digestFile(path)
})

func newInputs(simulator store.Key, output string) (*inputs, error) {
	output, err := filepath.Abs(output)
	if err != nil {
		return nil, err
	}
	return &inputs{simulator: simulator, output: output, bundled: map[string]*file{}, builds: map[build]*file{}, files: map[string]*file{}, folders: map[string]contents{}}, nil
}

// read gives a point its files.
func (in *inputs) read(p *point) (err error) {
	in.Lock()
	defer in.Unlock()
	if p.elf, err = in.program(p.Workload.Written, p.Workload.Host(p.Workload.Written)); err != nil {
		return p.Workload.At.Errorf("workload", "%w", err)
	}
	if p.Stdin != nil {
		if p.stdin, err = in.file(p.Stdin.Host(p.Stdin.Written)); err != nil {
			return p.Stdin.At.Errorf("stdin", "%w", err)
		}
	}
	for _, dir := range p.Dirs {
		folder := experiment.ParseFolder(dir.Written)
		folder.Host = dir.Host(folder.Host)
		granted, err := in.grant(folder)
		if err != nil {
			return dir.At.Errorf("dirs", "%w", err)
		}
		p.folders = append(p.folders, granted)
	}
	return in.readLibraries(p)
}

// chooseBuild gives a point the build of its bundled workload that its machine runs.
func (in *inputs) chooseBuild(p *point) error {
	in.Lock()
	defer in.Unlock()
	wanted := build{p.Workload.Written, p.machine.Core.ISA}
	if in.bundled[wanted.workload] == nil {
		return nil
	}
	if in.builds[wanted] == nil {
		elf, err := workloads.Workload{Name: wanted.workload}.ELFFor(wanted.isa)
		if err != nil {
			return p.Workload.At.Errorf("workload", "%w", err)
		}
		in.builds[wanted] = newFile(elf)
	}
	p.elf = in.builds[wanted]
	return nil
}

func (in *inputs) grant(folder sim.Folder) (_ grant, err error) {
	held, known := in.folders[folder.Host]
	if !known {
		held.stamp = stampFolder(folder.Host, in.output)
		if held.digest, err = digestFolder(folder.Host, in.output); err != nil {
			return grant{}, err
		}
		in.folders[folder.Host] = held
	}
	return grant{folder, held}, nil
}

// readLibraries notes what a dynamic program can find in its sysroot.
func (in *inputs) readLibraries(p *point) error {
	key, at := "workload", p.Workload.At
	if p.Sysroot != nil {
		p.sysroot, key, at = p.Sysroot.Host(p.Sysroot.Written), "sysroot", p.Sysroot.At
	}
	if p.elf.libraries[p.sysroot] == nil {
		grants := []grant{}
		for _, folder := range sim.Libraries(p.elf.data, p.sysroot) {
			granted, err := in.grant(folder)
			if err != nil {
				return at.Errorf(key, "%w", err)
			}
			grants = append(grants, granted)
		}
		p.elf.libraries[p.sysroot] = grants
	}
	p.libraries = p.elf.libraries[p.sysroot]
	return nil
}

func (in *inputs) program(written, host string) (*file, error) {
	if _, asked := in.bundled[written]; !asked {
		in.bundled[written] = nil
		if workload, ok := workloads.Lookup(written); ok {
			in.bundled[written] = newFile(workload.ELF())
		}
	}
	if elf := in.bundled[written]; elf != nil {
		return elf, nil
	}
	elf, err := in.file(host)
	if errors.Is(err, fs.ErrNotExist) {
		var names []string
		for _, workload := range workloads.All() {
			names = append(names, workload.Name)
		}
		hint := "`cyclesweep list` shows the bundled ones, and a path starts at the experiment's folder"
		if nearest := suggest.Nearest(written, names); len(nearest) > 0 && !strings.ContainsAny(written, `/\`) {
			hint = "did you mean " + nearest[0] + "?"
		}
		return nil, fmt.Errorf("%s is neither a bundled workload nor a file; %s", host, hint)
	}
	return elf, err
}

func (in *inputs) file(path string) (*file, error) {
	if known := in.files[path]; known != nil {
		return known, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", path)
	case info.Size() > maxInput:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxInput>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	in.files[path] = newFile(data)
	return in.files[path], nil
}

func newFile(data []byte) *file { return &file{data, store.Hash(data), map[string][]grant{}} }

func digestFile(path string) (store.Key, error) {
	file, err := os.Open(path)
	if err != nil {
		return store.Key{}, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return store.Key(hash.Sum(nil)), err
}
