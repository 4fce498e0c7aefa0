package sandbox

import (
	"maps"
	"path"

	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
)

// changeable is find for a path that is about to be made, changed or removed.
func (t *Tree) changeable(name string) (*mount, string, errno.Errno) {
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
func (t *Tree) Mkdir(name string, mode uint32) errno.Errno {
	if _, failure := t.Stat(name); failure == 0 {
		return errno.EEXIST
	}
	m, rest, failure := t.changeable(name)
	if failure != 0 {
		return failure
	}
	if failure = refusal(m.root.Mkdir(rest, 0o777)); failure == 0 {
		t.kept[name] = attributes{mode: mode}
	}
	return failure
}

// Remove removes an empty folder if folder is set, and otherwise a file or a link.
func (t *Tree) Remove(name string, folder bool) errno.Errno {
	info, failure := t.Stat(name)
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
	if failure = refusal(m.root.Remove(rest)); failure == 0 {
		delete(t.kept, name)
	}
	return failure
}

// Rename moves a file or folder within one grant.
func (t *Tree) Rename(from, to string) errno.Errno {
	m, oldName, newName, failure := t.pair(from, to)
	if failure != 0 {
		return failure
	}
	if failure = refusal(m.root.Rename(oldName, newName)); failure != 0 || from == to {
		return failure
	}
	moved := map[string]attributes{}
	for name, kept := range t.kept {
		if rest, ok := below(from, name); ok {
			moved[path.Join(to, rest)] = kept
			delete(t.kept, name)
		}
	}
	delete(t.kept, to)
	maps.Copy(t.kept, moved)
	return 0
}

// Link gives a file a second name within one grant.
func (t *Tree) Link(from, to string) errno.Errno {
	m, oldName, newName, failure := t.pair(from, to)
	if failure != 0 {
		return failure
	}
	failure = refusal(m.root.Link(oldName, newName))
	if kept, ok := t.kept[from]; ok && failure == 0 {
		t.kept[to] = kept
	}
	return failure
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

// Chmod changes the permissions that the guest sees.
func (t *Tree) Chmod(name string, mode uint32) errno.Errno {
	if m, _ := t.find(name); m == nil || !m.writable {
		return errno.EROFS
	}
	t.kept[name] = attributes{mode: mode}
	return 0
}
