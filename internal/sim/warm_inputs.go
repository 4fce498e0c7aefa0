package sim

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cyclesweep/cyclesweep/isa"
)

// inputLog keeps what a run reads of its standard input, in the pieces in which it came.
type inputLog struct {
	source io.Reader
	pieces [][]byte
}

func (l *inputLog) Read(data []byte) (int, error) {
	n, err := l.source.Read(data)
	if n > 0 {
		l.pieces = append(l.pieces, bytes.Clone(data[:n]))
	}
	return n, err
}

func (l *inputLog) replay() io.Reader { return &inputReplay{log: l} }

type inputReplay struct {
	log  *inputLog
	next int
	rest []byte
}

func (r *inputReplay) Read(data []byte) (int, error) {
	if len(r.rest) == 0 {
		if r.next == len(r.log.pieces) {
			return 0, io.EOF
		}
		r.rest = r.log.pieces[r.next]
		r.next++
	}
	n := copy(data, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

// folderCopies keeps a job's writable folders as they were before it ran, and gives out copies.
type folderCopies struct {
	originals []string // real paths, none inside another
	kept      []string // a copy of each, or "" if it was empty
	made      []string
}

// The most that is copied.
const mostCopiedBytes, mostCopiedFiles isa.Bytes = 1 << 30, 100_000

func newFolderCopies(job *Job) (c *folderCopies, err error) {
	c = new(folderCopies)
	var writable []string
	for _, folder := range append(slices.Clone(job.Folders), Folder{Host: job.Scratch, Writable: job.Scratch != ""}) {
		if resolved, err := realPath(folder.Host); folder.Writable && err == nil { // opening the platform reports the error
			writable = append(writable, resolved)
		}
	}
	slices.Sort(writable)
	for _, path := range writable {
		if i, _ := c.within(path); i < 0 {
			c.originals = append(c.originals, path)
		}
	}
	for _, path := range c.originals {
		kept, err := c.copyFolder(path)
		if err != nil {
			return c, fmt.Errorf("running the program again needs a copy of the writable folder %s: %w", path, err)
		}
		c.kept = append(c.kept, kept)
	}
	return c, nil
}

func (c *folderCopies) newFolder() (string, error) {
	folder, err := os.MkdirTemp("", "cyclesweep-warm-")
	if err != nil {
		return "", err
	}
	c.made = append(c.made, folder)
	return folder, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// within returns the original that holds a real path, or -1, and the way from there.
func (c *folderCopies) within(path string) (original int, rest string) {
	for i, original := range c.originals {
		if rest, err := filepath.Rel(original, path); err == nil && filepath.IsLocal(rest) {
			return i, rest
		}
	}
	return -1, ""
}

// grant points a job at a fresh set of copies.
func (c *folderCopies) grant(job *Job) (err error) {
	set := make([]string, len(c.kept))
	for i, kept := range c.kept {
		if set[i], err = c.newFolder(); err == nil && kept != "" {
			err = os.CopyFS(set[i], os.DirFS(kept))
		}
		if err != nil {
			return err
		}
	}
	redirect := func(host *string) {
		if resolved, err := realPath(*host); *host != "" && err == nil {
			if i, rest := c.within(resolved); i >= 0 {
				*host = filepath.Join(set[i], rest)
			}
		}
	}
	redirect(&job.Scratch)
	job.Folders = slices.Clone(job.Folders)
	for i := range job.Folders {
		redirect(&job.Folders[i].Host)
	}
	return nil
}

// copyFolder leaves out what a guest cannot open, such as sockets, on which os.CopyFS would fail.
func (c *folderCopies) copyFolder(from string) (to string, err error) {
	var size, files isa.Bytes
	var entries []func() error // nothing is copied until all is known to fit
	err = filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if slices.ContainsFunc(c.made, func(own string) bool { return filepath.Base(own) == filepath.Base(path) }) || errors.Is(err, fs.ErrPermission) {
			return fs.SkipDir
		} else if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if size, files = size+isa.Bytes(info.Size()), files+1; size > mostCopiedBytes || files > mostCopiedFiles {
			return fmt.Errorf("it holds more than %v or %d files: grant a smaller one, and the rest read-only", mostCopiedBytes, uint64(mostCopiedFiles))
		}
		entries = append(entries, func() error { return copyEntry(filepath.Join(to, path[len(from):]), path, info.Mode()) })
		return nil
	})
	if err != nil || len(entries) <= 1 {
		return "", err
	}
	to, err = c.newFolder()
	for i := 0; err == nil && i < len(entries); i++ {
		err = entries[i]()
	}
	return to, err
}

func copyEntry(to, from string, mode fs.FileMode) error {
	switch {
	case mode.IsDir():
		return os.MkdirAll(to, 0o777)
	case mode.Type() == fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case !mode.IsRegular():
		return nil
	}
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// takeBack removes the copies that have been granted.
func (c *folderCopies) takeBack() {
	c.made = slices.DeleteFunc(c.made, func(folder string) bool { return !slices.Contains(c.kept, folder) && os.RemoveAll(folder) == nil })
}

func (c *folderCopies) remove() {
	c.kept = nil
	c.takeBack()
}
