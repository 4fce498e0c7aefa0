package sweep

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
)

// A grant is a folder for the guest.
type grant struct {
	sim.Folder
	contents
}

// contents is what a folder held when the sweep was planned.
type contents struct {
	digest store.Key
	stamp  store.Key // of the files' names, sizes and times, which is quick to take again
}

// changed reports whether a run may have seen other files than those that its key was made from.
func (g grant) changed(output string) bool { return stampFolder(g.Host, output) != g.stamp }

// walkGranted visits what a guest can find in a folder, with paths relative to it. It leaves out the sweep's output.
func walkGranted(folder, output string, visit func(relative string, entry fs.DirEntry) error) error {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	if info, err := os.Stat(folder); err != nil {
		return err
	} else if !info.IsDir() {
		return fmt.Errorf("%s is not a folder; grant the one that holds it", folder)
	}
	return fs.WalkDir(os.DirFS(folder), ".", func(relative string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(absolute, relative); {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case path == output && relative == ".":
			return fmt.Errorf("%s is also the output folder; give --out another", folder)
		case path == output:
			return fs.SkipDir
		case relative == "." || strings.HasPrefix(output, path+string(filepath.Separator)):
			return nil
		}
		return visit(relative, entry)
	})
}

func digestFolder(folder, output string) (digest store.Key, err error) {
	err = walkGranted(folder, output, func(relative string, entry fs.DirEntry) (err error) {
		var contents store.Key
		var target string
		if path := filepath.Join(folder, relative); entry.Type().IsRegular() {
			contents, err = digestFile(path)
		} else if entry.Type() == fs.ModeSymlink {
			target, err = os.Readlink(path)
		}
		digest = store.Hash(digest[:], []byte(relative), []byte(entry.Type().String()), contents[:], []byte(target))
		return err
	})
	return digest, err
}

func stampFolder(folder, output string) (stamp store.Key) {
	// A walk that fails gives another stamp, which is all that matters here.
	_ = walkGranted(folder, output, func(relative string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil && !entry.IsDir() {
			stamp = store.Hash(stamp[:], fmt.Appendln(nil, relative, info.Size(), info.ModTime().UnixNano()))
		}
		return err
	})
	return stamp
}
