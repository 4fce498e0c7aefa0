// Package sandbox is the guest's file tree: the granted folders, each behind an os.Root, under folders that are
// made up. Its paths are the guest's, as Resolve returns them. No host path, time, owner or order gets through.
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
	kept   map[string]attributes
}

// attributes are what the guest has set on a path. They last for the run, and never reach the host.
type attributes struct {
	mode   uint32
	target string // of a link
}

// New opens the granted folders. Of two grants for one guest path, the later counts.
func New(grants []Grant) (*Tree, error) {
	t := &Tree{leaves: []string{Home, "/dev"}, kept: map[string]attributes{}}
	for _, grant := range slices.Backward(grants) {
		root, err := os.OpenRoot(grant.Host)
		if err != nil {
			t.Close()
			if pathError, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathError.Err
			}
			return nil, fmt.Errorf("cannot grant the folder %s: %w", grant.Host, err)
		}
		at := path.Join(Home, grant.Guest)
		if path.IsAbs(grant.Guest) {
			at = path.Clean(grant.Guest)
		}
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

// below returns name relative to folder, if it is that folder or lies in it.
func below(folder, name string) (string, bool) {
	if name == "" { // a pipe
		return "", false
	}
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

// Granted reports whether a path lies in a granted folder.
func (t *Tree) Granted(name string) bool {
	m, _ := t.find(name)
	return m != nil
}

// madeUp reports whether a path is a folder whatever the host holds.
func (t *Tree) madeUp(name string) bool {
	return slices.ContainsFunc(t.leaves, func(leaf string) bool { _, ok := below(name, leaf); return ok })
}

// refusal translates the host's error. The one with no number is os.Root's: the path leads out of the folder.
func refusal(err error) errno.Errno { return errno.Of(err, errno.EACCES) }

// Stat describes a path. It does not follow a link.
func (t *Tree) Stat(name string) (Info, errno.Errno) {
	m, rest := t.find(name)
	info := Info{Path: name, Kind: Folder, Mode: 0o444}
	if !t.madeUp(name) {
		if m == nil {
			return Info{}, errno.ENOENT
		}
		host, err := m.root.Lstat(rest)
		if err != nil {
			return Info{}, refusal(err)
		}
		if info.Kind = kindOf(host.Mode()); info.Kind == Regular {
			info.Size = host.Size()
		}
	}
	if info.Kind == Folder {
		info.Mode |= 0o111
	}
	if m != nil && m.writable {
		info.Mode |= MayWrite
	}
	if kept, ok := t.kept[name]; ok {
		info.Mode = kept.mode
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
func (t *Tree) Open(name string, flags int, mode uint32) (*os.File, errno.Errno) {
	info, failure := t.Stat(name)
	creates := failure == errno.ENOENT && flags&os.O_CREATE != 0
	switch {
	case failure != 0 && !creates:
		return nil, failure
	case failure == 0 && (info.Kind != Regular || flags&os.O_WRONLY == 0 && info.Mode&MayRead == 0):
		return nil, errno.EACCES
	}
	m, rest := t.find(name)
	if creates || flags&(os.O_WRONLY|os.O_RDWR|os.O_TRUNC) != 0 {
		if m, rest, failure = t.changeable(name); failure != 0 {
			return nil, failure
		}
		if !creates && info.Mode&MayWrite == 0 {
			return nil, errno.EACCES
		}
	}
	file, err := m.root.OpenFile(rest, flags, 0o666)
	if err == nil && creates {
		t.kept[name] = attributes{mode: mode}
	}
	return file, refusal(err)
}
