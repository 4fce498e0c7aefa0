package linux

import (
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// addressSpace is what the kernel knows of guest memory beyond its mappings.
type addressSpace struct {
	heapStart, heapEnd uint64
	stackBottom        uint64
	stackPermission    riscv.Permission
	files              mappingIndex
	peakTouched        isa.Bytes // as of the last system call; only such a call gives pages back
}

const (
	mapShared         = 0x1
	mapPrivate        = 0x2
	mapFixed          = 0x10
	mapAnonymous      = 0x20
	mapNoReserve      = 0x4000
	mapHugePages      = 0x40000
	mapFixedNoReplace = 0x100000

	sysMmap        = 222
	allPermissions = riscv.Read | riscv.Write | riscv.Execute
	// mostPromised is the largest writable request that succeeds, as under Linux's heuristic overcommit.
	mostPromised = 64 << 30
)

// pages checks a range, and returns its size in whole pages.
func pages(address, size uint64) uint64 {
	insist(address%riscv.PageSize == 0, errno.EINVAL)
	insist(address <= userTop && size <= userTop-address, errno.ENOMEM)
	return pageUp(size)
}

func (p *Process) isFree(address, size uint64) bool {
	return address >= mappingsLow && address <= userTop && size <= userTop-address && len(p.memory.Mappings(address, size)) == 0
}

func (p *Process) findFree(size uint64) uint64 {
	address, found := p.memory.FindFree(size, mappingsLow, mappingsTop)
	insist(found, errno.ENOMEM)
	return address
}

func (p *Process) brk(a args) result {
	end, oldTop := a[0], pageUp(p.heapEnd)
	if end < p.heapStart || end-p.heapStart > mostPromised {
		return result(p.heapEnd)
	}
	newTop, moved := pageUp(end), true
	if newTop > oldTop {
		moved = len(p.memory.Mappings(oldTop, newTop-oldTop)) == 0 && p.memory.Map(oldTop, newTop-oldTop, riscv.Read|riscv.Write) == nil
	} else if newTop < oldTop {
		moved = p.memory.Unmap(newTop, oldTop-newTop) == nil
	}
	if moved {
		p.heapEnd = end
	}
	return result(p.heapEnd)
}

func (p *Process) mmap(a args) result {
	address, size, permission, flags := a[0], pages(0, a[1]), riscv.Permission(a[2])&allPermissions, a[3]
	insist(size > 0 && flags&(mapShared|mapPrivate) != 0, errno.EINVAL)
	insist(size <= mostPromised || permission&riscv.Write == 0 || flags&mapNoReserve != 0, errno.ENOMEM)
	insist(flags&mapHugePages == 0, errno.ENOMEM) // none are set aside
	var source *description
	if flags&mapAnonymous == 0 {
		source = p.mappable(a[4], a[5], flags&mapShared != 0 && permission&riscv.Write != 0)
	}
	if flags&(mapFixed|mapFixedNoReplace) != 0 {
		pages(address, size)
		insist(address >= mappingsLow, errno.EPERM)
		insist(flags&mapFixedNoReplace == 0 || p.isFree(address, size), errno.EEXIST)
	} else if address = pageDown(address); !p.isFree(address, size) {
		address = p.findFree(size)
	}
	file := fileMapping{address, address + size, source, int64(a[5]), flags&mapShared != 0}
	if source != nil && file.shared && p.wouldDiverge(file, permission) {
		return p.refuse(sysMmap, "mmap of one part of a file twice, shared and writable")
	}
	p.unmapFiles(address, address+size)
	insist(p.memory.Map(address, size, permission) == nil, errno.ENOMEM)
	if source != nil || file.shared {
		p.mapFile(file)
	}
	if source != nil && permission&riscv.Execute != 0 {
		p.noteLibrary(file)
	}
	return result(address)
}

func (p *Process) munmap(a args) result {
	address, size := a[0], pages(a[0], a[1])
	insist(size > 0, errno.EINVAL)
	p.unmapFiles(address, address+size)
	insist(p.memory.Unmap(address, size) == nil, errno.ENOMEM)
	return 0
}

func (p *Process) mprotect(a args) result {
	address, size := a[0], pages(a[0], a[1])
	for _, m := range p.files.at(address, address+size) {
		locked := m.shared && m.source != nil && !m.source.canWrite()
		insist(!locked || riscv.Permission(a[2])&riscv.Write == 0, errno.EACCES)
	}
	p.writeBack(address, address+size) // while it can still be read
	insist(p.memory.Protect(address, size, riscv.Permission(a[2])&allPermissions) == nil, errno.ENOMEM)
	p.guardEnds(p.files.at(address, address+size))
	return 0
}

func (p *Process) mremap(a args) result {
	const mayMove, toFixed, keepSource = 1, 2, 4
	from, oldSize, size, flags := a[0], pages(a[0], a[1]), pages(0, a[2]), a[3]
	insist(oldSize > 0 && size > 0 && flags&^(mayMove|toFixed|keepSource) == 0 && (flags == 0 || flags&mayMove != 0), errno.EINVAL)
	insist(flags&keepSource == 0 || size == oldSize && len(p.files.at(from, from+size)) == 0, errno.EINVAL)
	mappings := p.memory.Mappings(from, oldSize)
	insist(len(mappings) > 0 && mappings[0].Start == from && mappings[len(mappings)-1].End == from+oldSize, errno.EFAULT)
	if size < oldSize {
		p.munmap(args{from + size, oldSize - size})
		oldSize = size
	}
	if size == oldSize && flags&(toFixed|keepSource) == 0 {
		return result(from)
	}
	insist(size <= mostPromised, errno.ENOMEM)

	to := from
	if flags&toFixed != 0 {
		to = a[4]
		insist(to >= from+oldSize || to+size <= from, errno.EINVAL)
		p.munmap(args{to, size})
	} else if flags&keepSource != 0 || !p.isFree(from+oldSize, size-oldSize) {
		insist(flags&mayMove != 0, errno.ENOMEM)
		to = p.findFree(size)
	}
	insist(to == from || p.memory.Move(from, to, oldSize) == nil, errno.ENOMEM)
	insist(p.memory.Map(to+oldSize, size-oldSize, mappings[len(mappings)-1].Permission) == nil, errno.ENOMEM)
	p.moveFiles(from, to, oldSize, size)
	if flags&keepSource != 0 {
		for _, m := range mappings {
			insist(p.memory.Map(m.Start, m.End-m.Start, m.Permission) == nil, errno.ENOMEM)
		}
	}
	return result(to)
}
