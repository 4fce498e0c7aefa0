// Package sandbox is the guest's file tree: the granted folders, each behind an os.Root, under folders that are
// made up. Its paths are the guest's, clean and absolute. No host path, time, owner or order gets through.
package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
)

// Home is the guest's first working folder.
const Home = "/home/guest"

// Grant shows a folder of the host to the guest.
type Grant struct {
	Host     string
	Guest    string // absolute, or relative to Home
	Writable bool
}

type mount struct {
	at       string
	root     *os.Root
	writable bool
}

// Tree is all that the guest can name.
type Tree struct {
	mounts []mount  // the longest path first
	leaves []string // made-up folders and mount points, whose ancestors exist too
}

// New opens the granted folders. Of two grants for one guest path, the later counts.
func New(grants []Grant) (*Tree, error) {
	t := &Tree{leaves: []string{Home, "/dev"}}
	for _, grant := range slices.Backward(grants) {
		root, err := os.OpenRoot(grant.Host)
		if err != nil {
			t.Close()
			if pathError, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathError.Err
			}
			return nil, fmt.Errorf("cannot grant the folder %s: %w", grant.Host, err)
		}
		at := Join(Home, grant.Guest)
		t.mounts = append(t.mounts, mount{at, root, grant.Writable})
		t.leaves = append(t.leaves, at)
	}
	slices.SortStableFunc(t.mounts, func(a, b mount) int { return len(b.at) - len(a.at) })
	return t, nil
}

// Close releases the host's folders.
func (t *Tree) Close() {
	for _, m := range t.mounts {
		m.root.Close()
	}
}

// Join resolves a name from a folder. It takes ".." by the letter, so that it never reaches the host.
func Join(folder, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(folder, name)
}

// below returns name relative to folder, if it is that folder or lies in it.
func below(folder, name string) (string, bool) {
	if name == folder {
		return ".", true
	}
	return strings.CutPrefix(name, strings.TrimSuffix(folder, "/")+"/")
}

// find returns the mount that holds a path, or nil, and the name within it.
func (t *Tree) find(name string) (*mount, string) {
	for i := range t.mounts {
		if rest, ok := below(t.mounts[i].at, name); ok {
			return &t.mounts[i], filepath.FromSlash(rest)
		}
	}
	return nil, ""
}

// madeUp reports whether a path is a folder whatever the host holds.
func (t *Tree) madeUp(name string) bool {
	return slices.ContainsFunc(t.leaves, func(leaf string) bool { _, ok := below(name, leaf); return ok })
}

// refusal translates the host's error. The one with no number is os.Root's: the path leads out of the folder.
func refusal(err error) errno.Errno { return errno.Of(err, errno.EACCES) }

// Stat describes a path, or what it points to if it is a link and follow is set.
func (t *Tree) Stat(name string, follow bool) (Info, errno.Errno) {
	m, rest := t.find(name)
	if t.madeUp(name) {
		return Info{Path: name, Kind: Folder, Writable: m != nil && m.writable}, 0
	}
	if m == nil {
		return Info{}, errno.ENOENT
	}
	stat := m.root.Lstat
	if follow {
		stat = m.root.Stat
	}
	host, err := stat(rest)
	if err != nil {
		return Info{}, refusal(err)
	}
	info := Info{Path: name, Kind: kindOf(host.Mode()), Writable: m.writable}
	if info.Kind == Regular {
		info.Size = host.Size()
	}
	return info, 0
}

// List returns what a folder holds, in order of name. It leaves the sizes out.
func (t *Tree) List(name string) ([]Info, errno.Errno) {
	var entries []Info
	for _, leaf := range t.leaves {
		if rest, ok := below(name, leaf); ok && rest != "." {
			first, _, _ := strings.Cut(rest, "/")
			entries = append(entries, Info{Path: path.Join(name, first), Kind: Folder})
		}
	}
	if m, rest := t.find(name); m != nil {
		onHost, err := fs.ReadDir(m.root.FS(), filepath.ToSlash(rest))
		if err != nil && !t.madeUp(name) {
			return nil, refusal(err)
		}
		for _, entry := range onHost {
			entries = append(entries, Info{Path: path.Join(name, entry.Name()), Kind: kindOf(entry.Type())})
		}
	}
	slices.SortStableFunc(entries, func(a, b Info) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(entries, func(a, b Info) bool { return a.Path == b.Path }), 0
}

// Open opens a regular file, with the flags of os.OpenFile. The host's devices, pipes and sockets stay closed.
func (t *Tree) Open(name string, flags int) (*os.File, errno.Errno) {
	info, failure := t.Stat(name, true)
	creates := failure == errno.ENOENT && flags&os.O_CREATE != 0
	switch {
	case failure != 0 && !creates:
		return nil, failure
	case failure == 0 && info.Kind == Folder:
		return nil, errno.EISDIR
	case failure == 0 && info.Kind != Regular:
		return nil, errno.EACCES
	}
	m, rest := t.find(name)
	if creates || flags&(os.O_WRONLY|os.O_RDWR|os.O_TRUNC) != 0 {
		if m, rest, failure = t.changeable(name); failure != 0 {
			return nil, failure
		}
	}
	file, err := m.root.OpenFile(rest, flags, 0o666)
	return file, refusal(err)
}

// Readlink returns a link's target, unless that would tell of a path outside the grant.
func (t *Tree) Readlink(name string) (string, errno.Errno) {
	info, failure := t.Stat(name, false)
	if failure != 0 {
		return "", failure
	}
	if info.Kind != Link {
		return "", errno.EINVAL
	}
	m, rest := t.find(name)
	target, err := m.root.Readlink(rest)
	if err != nil {
		return "", refusal(err)
	}
	if !staysInside(rest, target) {
		return "", errno.EACCES
	}
	return filepath.ToSlash(target), 0
}

func staysInside(link, target string) bool {
	return !filepath.IsAbs(target) && !path.IsAbs(target) && filepath.IsLocal(filepath.Join(filepath.Dir(link), target))
}
