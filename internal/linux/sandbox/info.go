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

// Info is all that the guest may know of a file.
type Info struct {
	Path string
	Kind Kind
	Size int64
	Mode uint32 // its permissions
}

// The permissions of a file's owner, who is always the guest.
const (
	MayRead  = 0o400
	MayWrite = 0o200
)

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
