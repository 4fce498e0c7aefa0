package linux

import (
	"encoding/binary"
	"hash/fnv"
	"path"

	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/linux/sandbox"
)

const blockSize = 4096

type stat struct {
	Device, Inode               uint64
	Mode, Links, User, Group    uint32
	_                           [2]uint64
	Size, BlockSize, Blocks     int64
	Accessed, Modified, Changed timespec
	_                           uint64
}

type statx struct {
	Mask, BlockSize                   uint32
	_                                 uint64
	Links, User, Group, Mode          uint32
	Inode                             uint64
	Size, Blocks                      int64
	_                                 uint64
	Accessed, Born, Changed, Modified timespec
	_                                 [3]uint32
	DeviceMinor                       uint32
	_                                 [14]uint64
}

// inode is made up from the guest's path, so that it is the same on every host.
func inode(info sandbox.Info) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(info.Path))
	return hash.Sum64()>>1 | 1
}

func statOf(info sandbox.Info) stat {
	mode := uint32(info.Kind)<<12 | info.Mode
	start := timespec{Seconds: epoch}
	return stat{
		Device: 1, Inode: inode(info), Mode: mode, Links: 1, User: userID, Group: userID, Size: info.Size,
		BlockSize: blockSize, Blocks: (info.Size + 511) / 512, Accessed: start, Modified: start, Changed: start,
	}
}

func (p *Process) statAt(fd, name, flags uint64) stat {
	if flags&atEmptyPath != 0 && (name == 0 || p.loadString(name) == "") {
		if uint32(fd) == atWorkingFolder {
			return statOf(p.existing(p.folder))
		}
		info := p.description(fd).info()
		if named, failure := p.tree.Stat(info.Path); failure == 0 && named.Kind == info.Kind {
			info.Mode = named.Mode // it may have changed since the file was opened
		}
		return statOf(info)
	}
	return statOf(p.existing(p.resolve(fd, name, flags&atNoFollow == 0)))
}

func (p *Process) fstat(a args) result { return p.newfstatat(args{a[0], 0, a[1], atEmptyPath}) }

func (p *Process) newfstatat(a args) result {
	store(p, a[2], p.statAt(a[0], a[1], a[3]))
	return 0
}

func (p *Process) statx(a args) result {
	const basicFields = 0x7ff
	s := p.statAt(a[0], a[1], a[2])
	store(p, a[4], statx{
		Mask: basicFields, BlockSize: blockSize, Links: s.Links, User: s.User, Group: s.Group, Mode: s.Mode, Inode: s.Inode,
		Size: s.Size, Blocks: s.Blocks, Accessed: s.Accessed, Changed: s.Changed, Modified: s.Modified, DeviceMinor: uint32(s.Device),
	})
	return 0
}

func (p *Process) getdents64(a args) result {
	f, ok := p.description(a[0]).file.(*folder)
	insist(ok, errno.ENOTDIR)
	if f.offset == 0 || f.entries == nil {
		entries, failure := p.tree.List(f.opened.Path)
		insist(failure == 0, failure)
		f.entries = append([]sandbox.Info{f.opened, {Path: path.Dir(f.opened.Path), Kind: sandbox.Folder}}, entries...)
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
	binary.LittleEndian.PutUint64(record, inode(entry))
	binary.LittleEndian.PutUint64(record[8:], uint64(next))
	binary.LittleEndian.PutUint16(record[16:], uint16(len(record)))
	record[18] = byte(entry.Kind)
	copy(record[nameAt:], name)
	return record
}
