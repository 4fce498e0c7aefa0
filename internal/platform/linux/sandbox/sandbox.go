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

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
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
	host     string // absolute, with slashes
	root     *os.Root
	writable bool
}

// Tree is all that the guest can name.
type Tree struct {
	mounts     []mount  // the longest path first
	devices    []string // made up, for the kernel to open
	leaves     []string // those, made-up folders and mount points, whose ancestors exist too
	nodes      map[nodeKey]*Node
	lastNumber uint64
	now        func() Time
	start      Time // the date of every file that the guest has not changed
	trouble    error
}

// nodeKey is the host's path where there is one, so that a folder granted under two names holds the same files.
type nodeKey struct {
	onHost bool
	path   string
}

// New opens the granted folders. Of two grants for one guest path, the later counts.
func New(grants []Grant, devices []string, now func() Time) (*Tree, error) {
	t := &Tree{devices: devices, leaves: append([]string{Home}, devices...), nodes: map[nodeKey]*Node{}, now: now, start: now()}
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
		host, err := filepath.Abs(grant.Host)
		if err != nil {
			host = grant.Host
		}
		t.mounts = append(t.mounts, mount{at, filepath.ToSlash(host), root, grant.Writable})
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

// Below returns name relative to folder, if it is that folder or lies in it.
func Below(folder, name string) (string, bool) {
	if name == folder {
		return ".", true
	}
	return strings.CutPrefix(name, strings.TrimSuffix(folder, "/")+"/")
}

// find returns the mount that holds a path, or nil, and the name within it.
func (t *Tree) find(name string) (*mount, string) {
	for i := range t.mounts {
		if rest, ok := Below(t.mounts[i].at, name); ok {
			return &t.mounts[i], rest
		}
	}
	return nil, ""
}

func (m *mount) key(name string) nodeKey { return nodeKey{true, path.Join(m.host, name)} }

func (t *Tree) key(name string) nodeKey {
	if m, rest := t.find(name); m != nil {
		return m.key(rest)
	}
	return nodeKey{false, name}
}

// Granted reports whether a path lies in a granted folder.
func (t *Tree) Granted(name string) bool {
	m, _ := t.find(name)
	return m != nil
}

// madeUp reports whether a path exists whatever the host holds.
func (t *Tree) madeUp(name string) bool {
	return slices.ContainsFunc(t.leaves, func(leaf string) bool { _, ok := Below(name, leaf); return ok })
}

// Stat describes a path. It does not follow a link.
func (t *Tree) Stat(name string) (Info, errno.Errno) {
	m, rest := t.find(name)
	info := Info{Path: name, Kind: Folder, ReadOnly: m == nil || !m.writable}
	switch known := t.nodes[t.key(name)]; {
	case known != nil && known.isFolder:
	case slices.Contains(t.devices, name):
		info.Kind = Device
	case t.madeUp(name):
	case m == nil:
		return Info{}, errno.ENOENT
	default:
		host, err := m.root.Lstat(rest)
		if err != nil {
			return Info{}, t.refusal(err)
		}
		if info.Kind = kindOf(host.Mode()); info.Kind == Regular {
			info.Size = host.Size()
		}
	}
	info.Node = t.node(name)
	if info.isFolder = info.Kind == Folder; info.Kind == Link {
		target, _ := t.shownTarget(info)
		info.Size = int64(len(target))
	}
	return info, 0
}

// List returns what a folder holds, in order of name. It leaves the sizes out.
func (t *Tree) List(name string) ([]Info, errno.Errno) {
	var entries []Info
	for _, leaf := range t.leaves {
		if rest, ok := Below(name, leaf); ok && rest != "." {
			first, _, _ := strings.Cut(rest, "/")
			entry, _ := t.Stat(path.Join(name, first))
			entries = append(entries, entry)
		}
	}
	if m, rest := t.find(name); m != nil {
		onHost, err := fs.ReadDir(m.root.FS(), rest)
		if t.noted(err) != nil && !t.madeUp(name) {
			return nil, t.refusal(err)
		}
		for _, entry := range onHost {
			at := path.Join(name, entry.Name())
			entries = append(entries, Info{Node: t.node(at), Path: at, Kind: kindOf(entry.Type())})
		}
	}
	slices.SortStableFunc(entries, func(a, b Info) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(entries, func(a, b Info) bool { return a.Path == b.Path }), 0
}

// Open opens a regular file, with the flags of os.OpenFile. The host's devices, pipes and sockets stay closed.
func (t *Tree) Open(name string, flags int, mode uint32) (*File, errno.Errno) {
	info, failure := t.Stat(name)
	creates, writes := failure == errno.ENOENT && flags&os.O_CREATE != 0, flags&(os.O_WRONLY|os.O_RDWR) != 0
	m, rest := t.find(name)
	switch {
	case creates:
		m, rest, failure = t.changeable(name)
	case failure != 0:
	case info.Kind != Regular || flags&os.O_WRONLY == 0 && info.Mode()&MayRead == 0:
		failure = errno.EACCES
	case writes && info.ReadOnly:
		failure = errno.EROFS
	case writes && info.Mode()&MayWrite == 0:
		failure = errno.EACCES
	}
	if failure != 0 {
		return nil, failure
	}
	file, err := m.root.OpenFile(rest, flags, 0o666)
	if err != nil {
		return nil, t.refusal(err)
	}
	if creates {
		t.enter(name, t.Unnamed(Regular, mode).Node)
	}
	return &File{file, t}, 0
}
