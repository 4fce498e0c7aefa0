package linux

import (
	"encoding/binary"
	"path"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

const blockSize, diskSize = 4096, 64 << 30

type stat struct {
	Device, Inode               uint64
	Mode, Links, User, Group    uint32
	Represents, _               uint64 // a device's number
	Size, BlockSize, Blocks     int64
	Accessed, Modified, Changed timespec
	_                           uint64
}

type statx struct {
	Mask, BlockSize                     uint32
	_                                   uint64
	Links, User, Group, Mode            uint32
	Inode                               uint64
	Size, Blocks                        int64
	_                                   uint64
	Accessed, Born, Changed, Modified   timespec
	RepresentsMajor, RepresentsMinor, _ uint32
	DeviceMinor                         uint32
	_                                   [14]uint64
}

func statOf(info sandbox.Info) stat {
	return stat{
		Device: 1, Inode: info.Number, Mode: uint32(info.Kind)<<12 | info.Mode(), Links: info.Links, User: userID, Group: userID,
		Represents: deviceNumbers[info.Path], Size: info.Size, BlockSize: blockSize, Blocks: (info.Size + 511) / 512,
		Accessed: timespec(info.Accessed), Modified: timespec(info.Modified), Changed: timespec(info.Changed),
	}
}

func (p *Process) fstat(a args) result { return p.newfstatat(args{a[0], 0, a[1], atEmptyPath}) }

func (p *Process) newfstatat(a args) result {
	store(p, a[2], statOf(p.fileAt(a[0], a[1], a[3])))
	return 0
}

func (p *Process) statx(a args) result {
	const basicFields = 0x7ff
	s := statOf(p.fileAt(a[0], a[1], a[2]))
	store(p, a[4], statx{
		Mask: basicFields, BlockSize: blockSize, Links: s.Links, User: s.User, Group: s.Group, Mode: s.Mode, Inode: s.Inode,
		Size: s.Size, Blocks: s.Blocks, Accessed: s.Accessed, Changed: s.Changed, Modified: s.Modified, DeviceMinor: uint32(s.Device),
		RepresentsMajor: uint32(s.Represents >> 8), RepresentsMinor: uint32(s.Represents & 0xff),
	})
	return 0
}

// fileSystem is a struct statfs. Its room is made up, since the host's would differ from run to run.
type fileSystem struct {
	Type, BlockSize, Blocks, Free, Available, Files, FreeFiles, _, LongestName, FragmentSize, Flags uint64
	_                                                                                               [4]uint64
}

func fileSystemOf(info sandbox.Info) fileSystem {
	const tmpfs, room, flagsAreValid, readOnly = 0x01021994, diskSize / blockSize, 0x20, 1
	s := fileSystem{
		Type: tmpfs, BlockSize: blockSize, Blocks: room, Free: room, Available: room, Files: room, FreeFiles: room,
		LongestName: 255, FragmentSize: blockSize, Flags: flagsAreValid,
	}
	if info.ReadOnly {
		s.Flags |= readOnly
	}
	return s
}

func (p *Process) statfs(a args) result {
	store(p, a[1], fileSystemOf(p.fileAt(atWorkingFolder, a[0], 0)))
	return 0
}

func (p *Process) fstatfs(a args) result {
	store(p, a[1], fileSystemOf(p.description(a[0]).opened))
	return 0
}

func (p *Process) getdents64(a args) result {
	d := p.description(a[0])
	f, ok := d.file.(*folder)
	insist(ok, errno.ENOTDIR)
	insist(d.opened.Links > 0, errno.ENOENT)
	if f.offset == 0 || f.entries == nil {
		entries, failure := p.tree.List(d.opened.Path)
		insist(failure == 0, failure)
		f.entries = append([]sandbox.Info{d.opened, p.existing(path.Dir(d.opened.Path))}, entries...)
	}
	var records []byte
	for ; f.offset < int64(len(f.entries)); f.offset++ {
		entry := f.entries[f.offset]
		name := path.Base(entry.Path)
		if f.offset < 2 {
			name = ".."[:f.offset+1]
		}
		record := directoryRecord(entry, name, f.offset+1)
		if len(records)+len(record) > int(uint32(a[2])) {
			insist(len(records) > 0, errno.EINVAL)
			break
		}
		records = append(records, record...)
	}
	store(p, a[1], records)
	return result(len(records))
}

// directoryRecord returns a linux_dirent64.
func directoryRecord(entry sandbox.Info, name string, next int64) []byte {
	const nameAt = 19
	record := make([]byte, (nameAt+len(name)+8)&^7)
	binary.LittleEndian.PutUint64(record, entry.Number)
	binary.LittleEndian.PutUint64(record[8:], uint64(next))
	binary.LittleEndian.PutUint16(record[16:], uint16(len(record)))
	record[18] = byte(entry.Kind)
	copy(record[nameAt:], name)
	return record
}
