package linux

// Newlib's RISC-V port names paths through calls that Linux never had, with flags of its own.

// newlibFlags maps newlib's flags of open to Linux's. Its O_CREAT is Linux's O_TRUNC.
var newlibFlags = map[uint64]uint64{0x8: oAppend, 0x200: oCreate, 0x400: oTruncate, 0x800: oExclusive, 0x4000: oNonblock}

func (p *Process) newlibOpen(a args) result {
	flags := a[1] & accessMode
	for newlib, linux := range newlibFlags {
		if a[1]&newlib != 0 {
			flags |= linux
		}
	}
	return p.openat(args{atWorkingFolder, a[0], flags, a[2]})
}

func (p *Process) newlibLink(a args) result {
	return p.linkat(args{atWorkingFolder, a[0], atWorkingFolder, a[1]})
}

func (p *Process) newlibUnlink(a args) result { return p.unlinkat(args{atWorkingFolder, a[0]}) }
func (p *Process) newlibMkdir(a args) result  { return p.mkdirat(args{atWorkingFolder, a[0], a[1]}) }
func (p *Process) newlibAccess(a args) result { return p.faccessat(args{atWorkingFolder, a[0], a[1]}) }
func (p *Process) newlibStat(a args) result   { return p.newfstatat(args{atWorkingFolder, a[0], a[1]}) }

func (p *Process) newlibLstat(a args) result {
	return p.newfstatat(args{atWorkingFolder, a[0], a[1], atNoFollow})
}
