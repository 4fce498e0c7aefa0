package sandbox

import (
	"path"
	"path/filepath"

	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
)

// changeable is find for a path that is about to be made, changed or removed.
func (t *Tree) changeable(name string) (*mount, string, errno.Errno) {
	if _, failure := t.Stat(path.Dir(name), true); failure != 0 {
		return nil, "", failure
	}
	m, rest := t.find(name)
	switch {
	case m == nil || !m.writable:
		return nil, "", errno.EROFS
	case t.madeUp(name):
		return nil, "", errno.EBUSY
	}
	return m, rest, 0
}

// Mkdir makes a folder.
func (t *Tree) Mkdir(name string) errno.Errno {
	if _, failure := t.Stat(name, false); failure == 0 {
		return errno.EEXIST
	}
	m, rest, failure := t.changeable(name)
	if failure != 0 {
		return failure
	}
	return refusal(m.root.Mkdir(rest, 0o777))
}

// Remove removes an empty folder if folder is set, and otherwise a file or a link.
func (t *Tree) Remove(name string, folder bool) errno.Errno {
	info, failure := t.Stat(name, false)
	switch {
	case failure != 0:
		return failure
	case folder && info.Kind != Folder:
		return errno.ENOTDIR
	case !folder && info.Kind == Folder:
		return errno.EISDIR
	}
	m, rest, failure := t.changeable(name)
	if failure != 0 {
		return failure
	}
	return refusal(m.root.Remove(rest))
}

// Rename moves a file or folder within one grant.
func (t *Tree) Rename(from, to string) errno.Errno {
	m, oldName, newName, failure := t.pair(from, to)
	if failure != 0 {
		return failure
	}
	return refusal(m.root.Rename(oldName, newName))
}

// Link gives a file a second name within one grant.
func (t *Tree) Link(from, to string) errno.Errno {
	m, oldName, newName, failure := t.pair(from, to)
	if failure != 0 {
		return failure
	}
	return refusal(m.root.Link(oldName, newName))
}

func (t *Tree) pair(from, to string) (m *mount, oldName, newName string, failure errno.Errno) {
	if m, oldName, failure = t.changeable(from); failure != 0 {
		return nil, "", "", failure
	}
	other, newName, failure := t.changeable(to)
	if failure == 0 && other != m {
		failure = errno.EXDEV
	}
	return m, oldName, newName, failure
}

// Symlink makes a link. One that points out of the grant is of no use to the guest, so it is refused.
func (t *Tree) Symlink(target, name string) errno.Errno {
	m, rest, failure := t.changeable(name)
	if failure != 0 {
		return failure
	}
	if !staysInside(rest, target) {
		return errno.EPERM
	}
	return refusal(m.root.Symlink(filepath.FromSlash(target), rest))
}
