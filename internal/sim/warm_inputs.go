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
	root      string   // a temporary folder, if there is anything to keep
	originals []string // absolute, and none inside another; number i is kept in root/kept/i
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
		if c.within(path) == "" {
			c.originals = append(c.originals, path)
		}
	}
	if c.originals == nil {
		return c, nil
	}
	if c.root, err = os.MkdirTemp("", "cyclesweep-warm-"); err != nil {
		return c, fmt.Errorf("the warm run needs a copy of the writable folders: %w", err)
	}
	for _, path := range c.originals {
		if err := c.copyFolder(filepath.Join(c.root, "kept", c.within(path)), path); err != nil {
			return c, fmt.Errorf("the warm run needs a copy of the writable folder %s: %w", path, err)
		}
	}
	return c, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// within returns where a real path is in a set of copies, or "" if it is in no writable folder.
func (c *folderCopies) within(path string) string {
	for i, original := range c.originals {
		if rest, err := filepath.Rel(original, path); err == nil && filepath.IsLocal(rest) {
			return filepath.Join(fmt.Sprint(i), rest)
		}
	}
	return ""
}

// grant points a job at a fresh set of copies.
func (c *folderCopies) grant(job *Job) error {
	if c.root == "" {
		return nil
	}
	set, err := os.MkdirTemp(c.root, "")
	if err != nil {
		return err
	}
	redirect := func(host *string) {
		if resolved, err := realPath(*host); *host != "" && err == nil && c.within(resolved) != "" {
			*host = filepath.Join(set, c.within(resolved))
		}
	}
	redirect(&job.Scratch)
	job.Folders = slices.Clone(job.Folders)
	for i := range job.Folders {
		redirect(&job.Folders[i].Host)
	}
	return os.CopyFS(set, os.DirFS(filepath.Join(c.root, "kept")))
}

// copyFolder leaves out what a guest cannot open, such as sockets, on which os.CopyFS would fail.
func (c *folderCopies) copyFolder(to, from string) error {
	var size, files isa.Bytes
	own, _ := realPath(c.root)
	var entries []func() error // nothing is copied until all is known to fit
	err := filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if path == own || errors.Is(err, fs.ErrPermission) {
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
	for i := 0; err == nil && i < len(entries); i++ {
		err = entries[i]()
	}
	return err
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

func (c *folderCopies) remove() { _ = os.RemoveAll(c.root) }
