package linux

import (
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

const permissionBits = 0o7777

func (p *Process) newMode(mode uint64) uint32 { return uint32(mode &^ p.umask & permissionBits) }

func (p *Process) setUmask(a args) result {
	old := p.umask
	p.umask = a[0] & 0o777
	return result(old)
}

func (p *Process) faccessat(a args) result { return p.faccessat2(args{a[0], a[1], a[2]}) }

func (p *Process) faccessat2(a args) result {
	wanted := uint32(a[2]) & 7 << 6
	insist(p.fileAt(a[0], a[1], a[3]).Mode()&wanted == wanted, errno.EACCES)
	return 0
}

func (p *Process) fchmod(a args) result   { return p.fchmodat2(args{a[0], 0, a[1], atEmptyPath}) }
func (p *Process) fchmodat(a args) result { return p.fchmodat2(args{a[0], a[1], a[2]}) }

func (p *Process) fchmodat2(a args) result {
	file := p.fileAt(a[0], a[1], a[3])
	insist(file.Kind != sandbox.Link, errno.EOPNOTSUPP)
	return fail(p.tree.Chmod(file, uint32(a[2])&permissionBits))
}

func (p *Process) fchown(a args) result { return p.fchownat(args{a[0], 0, a[1], a[2], atEmptyPath}) }

// fchownat can only give a file to the guest, who has it already.
func (p *Process) fchownat(a args) result {
	insist(!p.fileAt(a[0], a[1], a[4]).ReadOnly, errno.EROFS)
	return setIDs(2)(p, args{a[2], a[3]})
}

func (p *Process) utimensat(a args) result {
	const now, unchanged = 1<<30 - 1, 1<<30 - 2
	if a[1] == 0 {
		a[3] |= atEmptyPath
	}
	file, times := p.fileAt(a[0], a[1], a[3]), [2]sandbox.Time{{Nanoseconds: now}, {Nanoseconds: now}}
	if a[2] != 0 {
		times = load[[2]sandbox.Time](p, a[2])
	}
	for i, old := range [2]sandbox.Time{file.Accessed, file.Modified} {
		switch times[i].Nanoseconds {
		case now:
			times[i] = p.date()
		case unchanged:
			times[i] = old
		default:
			insist(uint64(times[i].Nanoseconds) < 1e9, errno.EINVAL)
		}
	}
	return fail(p.tree.SetTimes(file, times[0], times[1]))
}
