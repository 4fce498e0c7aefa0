package sandbox

import (
	"maps"
	"path"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

// changeable is find for a name that is about to be made or removed.
func (t *Tree) changeable(name string) (*mount, string, errno.Errno) {
	m, rest := t.find(name)
	switch {
	case m == nil || !m.writable:
		return nil, "", errno.EROFS
	case t.madeUp(name):
		return nil, "", errno.EBUSY
	}
	if parent := t.nodes[t.key(path.Dir(name))]; parent != nil && parent.mode != nil && *parent.mode&MayWrite == 0 {
		return nil, "", errno.EACCES
	}
	return m, rest, 0
}

// enter records a name that has just been made on the host.
func (t *Tree) enter(name string, node *Node) {
	t.nodes[t.key(name)], node.Changed = node, t.now()
	t.Touch(t.node(path.Dir(name)))
}

// leave records that a name is gone.
func (t *Tree) leave(name string) {
	t.node(name).Changed = t.now()
	delete(t.nodes, t.key(name))
	t.Touch(t.node(path.Dir(name)))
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
	if failure = t.refusal(m.root.Mkdir(rest, 0o777)); failure == 0 {
		t.enter(name, t.Unnamed(Folder, mode).Node)
	}
	return failure
}

// Remove removes an empty folder if folder is set, and otherwise a file or a link.
func (t *Tree) Remove(name string, folder bool) errno.Errno {
	info, failure := t.Stat(name)
	if failure != 0 {
		return failure
	}
	m, rest, failure := t.changeable(name)
	switch {
	case failure != 0 && failure != errno.EBUSY:
		return failure
	case folder && info.Kind != Folder:
		return errno.ENOTDIR
	case !folder && info.Kind == Folder:
		return errno.EISDIR
	case failure != 0:
		return failure
	}
	if failure = t.refusal(m.root.Remove(rest)); failure == 0 {
		info.Links--
		t.leave(name)
	}
	return failure
}

// Rename moves a file or folder within one grant.
func (t *Tree) Rename(from, to string) errno.Errno {
	m, oldName, newName, failure := t.pair(from, to)
	if failure != 0 {
		return failure
	}
	source, failure := t.Stat(from)
	if failure != 0 {
		return failure
	}
	replaced, _ := t.Stat(to)
	switch _, intoItself := Below(oldName, newName); {
	case replaced.Node == source.Node:
		return 0
	case intoItself:
		return errno.EINVAL
	case replaced.Node == nil:
	case replaced.Kind == Folder: // os.Root replaces no folder, even an empty one
		if failure = t.Remove(to, source.Kind == Folder); failure != 0 {
			return failure
		}
		replaced = Info{}
	case source.Kind == Folder:
		return errno.ENOTDIR
	}
	if failure = t.refusal(m.root.Rename(oldName, newName)); failure != 0 {
		return failure
	}
	if replaced.Node != nil {
		replaced.Links--
	}
	t.leave(from)
	t.enter(to, source.Node)
	t.relink(m, newName, source.Node)
	if source.Kind == Folder {
		t.moveNodes(m, oldName, newName)
	}
	return 0
}

// moveNodes follows what was in a folder that has been renamed.
func (t *Tree) moveNodes(m *mount, oldName, newName string) {
	moved, from := map[nodeKey]*Node{}, m.key(oldName)
	for key, node := range t.nodes {
		if rest, ok := Below(from.path, key.path); ok && key.onHost {
			name := path.Join(newName, rest)
			t.relink(m, name, node)
			moved[m.key(name)] = node
			delete(t.nodes, key)
		}
	}
	maps.Copy(t.nodes, moved)
}

// Link gives a file a second name within one grant.
func (t *Tree) Link(from, to string) errno.Errno {
	m, oldName, newName, failure := t.pair(from, to)
	if failure != 0 {
		return failure
	}
	if source, _ := t.Stat(from); source.Kind == Folder {
		return errno.EPERM
	}
	if failure = t.refusal(m.root.Link(oldName, newName)); failure == 0 {
		node := t.node(from)
		node.Links++
		t.enter(to, node)
		t.relink(m, newName, node)
	}
	return failure
}

func (t *Tree) pair(from, to string) (m *mount, oldName, newName string, failure errno.Errno) {
	if m, oldName, failure = t.changeable(from); failure != 0 {
		return nil, "", "", failure
	}
	other, newName, failure := t.changeable(to)
	if failure == 0 && other.host != m.host {
		failure = errno.EXDEV
	}
	return m, oldName, newName, failure
}

// Chmod changes the permissions that the guest sees.
func (t *Tree) Chmod(file Info, mode uint32) errno.Errno {
	if file.ReadOnly {
		return errno.EROFS
	}
	file.mode, file.Changed = &mode, t.now()
	return 0
}

// SetTimes changes the times that the guest sees.
func (t *Tree) SetTimes(file Info, accessed, modified Time) errno.Errno {
	if file.ReadOnly {
		return errno.EROFS
	}
	file.Accessed, file.Modified, file.Changed = accessed, modified, t.now()
	return 0
}
