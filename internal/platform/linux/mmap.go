package linux

import (
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// addressSpace is what the kernel knows of guest memory beyond its mappings.
type addressSpace struct {
	heapStart, heapEnd uint64
	stackBottom        uint64
	stackPermission    riscv.Permission
	files              []fileMapping
}

const (
	mapShared         = 0x1
	mapPrivate        = 0x2
	mapFixed          = 0x10
	mapAnonymous      = 0x20
	mapNoReserve      = 0x4000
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
	if source != nil {
		p.mapFile(file)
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
	for _, m := range p.files {
		locked := m.shared && !m.source.canWrite() && !m.within(address, address+size).empty()
		insist(!locked || riscv.Permission(a[2])&riscv.Write == 0, errno.EACCES)
	}
	p.writeBack(address, address+size) // while it can still be read
	insist(p.memory.Protect(address, size, riscv.Permission(a[2])&allPermissions) == nil, errno.ENOMEM)
	return 0
}

func (p *Process) msync(a args) result {
	p.writeBack(a[0], a[0]+pages(a[0], a[1]))
	return 0
}

func (p *Process) madvise(a args) result {
	const dontNeed = 4 // the rest is only advice
	address, size := a[0], pages(a[0], a[1])
	if a[2] == dontNeed {
		p.writeBack(address, address+size)
		insist(p.memory.Discard(address, size) == nil, errno.ENOMEM)
		for _, m := range p.files {
			p.readIn(m.within(address, address+size))
		}
	}
	return 0
}

func (p *Process) mremap(a args) result {
	const mayMove, toFixed = 1, 2
	from, oldSize, size, flags := a[0], pages(a[0], a[1]), pages(0, a[2]), a[3]
	insist(oldSize > 0 && size > 0 && flags&^(mayMove|toFixed) == 0 && flags != toFixed, errno.EINVAL)
	mappings := p.memory.Mappings(from, oldSize)
	insist(len(mappings) > 0 && mappings[0].Start == from && mappings[len(mappings)-1].End == from+oldSize, errno.EFAULT)
	if size < oldSize {
		p.munmap(args{from + size, oldSize - size})
		oldSize = size
	}
	if size == oldSize && flags&toFixed == 0 {
		return result(from)
	}
	insist(size <= mostPromised, errno.ENOMEM)

	to := from
	if flags&toFixed != 0 {
		to = a[4]
		insist(to >= from+oldSize || to+size <= from, errno.EINVAL)
		p.munmap(args{to, size})
	} else if !p.isFree(from+oldSize, size-oldSize) {
		insist(flags&mayMove != 0, errno.ENOMEM)
		to = p.findFree(size)
	}
	insist(to == from || p.memory.Move(from, to, oldSize) == nil, errno.ENOMEM)
	insist(p.memory.Map(to+oldSize, size-oldSize, mappings[len(mappings)-1].Permission) == nil, errno.ENOMEM)
	p.moveFiles(from, to, oldSize, size)
	return result(to)
}
