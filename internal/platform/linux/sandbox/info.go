package sandbox

import "io/fs"

// Kind is the type of a file, numbered as in a Linux directory entry.
type Kind uint8

// The kinds.
const (
	Pipe    Kind = 1
	Device  Kind = 2
	Folder  Kind = 4
	Regular Kind = 8
	Link    Kind = 10
)

// The permissions of a file's owner, who is always the guest.
const (
	MayRead   = 0o400
	MayWrite  = 0o200
	MaySearch = 0o100
)

// Time is a date in the guest's world.
type Time struct{ Seconds, Nanoseconds int64 }

// Node is one file, under whatever names it has. All of it lasts for the run, and none of it reaches the host.
type Node struct {
	Number                      uint64 // in the order in which the guest met the files
	Links                       uint32
	Accessed, Modified, Changed Time

	mode     *uint32 // if the guest has set one
	isFolder bool    // once the host has said so, which spares a walk from asking again
	target   string  // of a link that the guest has made
}

// Info is all that the guest may know of a file.
type Info struct {
	*Node
	Path     string // empty if it never had one
	Kind     Kind
	Size     int64
	ReadOnly bool // by its grant
}

// Mode returns the permissions.
func (i Info) Mode() uint32 {
	if i.mode != nil {
		return *i.mode
	}
	mode := uint32(0o444)
	switch i.Kind {
	case Device:
		return 0o666
	case Link:
		return 0o777
	case Folder:
		mode |= 0o111
	}
	if !i.ReadOnly {
		mode |= MayWrite
	}
	return mode
}

func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsDir():
		return Folder
	case mode.IsRegular():
		return Regular
	case mode&fs.ModeSymlink != 0:
		return Link
	}
	return Device
}

func (t *Tree) newNode(born Time) *Node {
	t.lastNumber++
	return &Node{Number: t.lastNumber, Links: 1, Accessed: born, Modified: born, Changed: born}
}

// node returns the node of a path that exists.
func (t *Tree) node(name string) *Node {
	key := t.key(name)
	if t.nodes[key] == nil {
		t.nodes[key] = t.newNode(t.start)
	}
	return t.nodes[key]
}

// Unnamed returns a new file that is in no folder.
func (t *Tree) Unnamed(kind Kind, mode uint32) Info {
	node := t.newNode(t.now())
	node.mode = &mode
	return Info{Node: node, Kind: kind}
}

// Touch notes that a file's contents have changed.
func (t *Tree) Touch(node *Node) {
	node.Modified = t.now()
	node.Changed = node.Modified
}
