package linux

import (
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// args are the registers a0 to a5.
type args [6]uint64

// result is what a system call leaves in a0: a value, or minus an error number.
type result int64

// fail returns the result for an error number, which for zero is plain success.
func fail(e errno.Errno) result { return result(-e) }

type handler func(*Process, args) result

// calls holds every system call that is implemented, by its number on RISC-V.
var calls = map[uint64]handler{
	17: (*Process).getcwd, 19: (*Process).eventfd2, 20: (*Process).epollCreate1, 21: (*Process).epollCtl,
	22: (*Process).epollPwait, 23: (*Process).dup, 24: (*Process).dup3, 25: (*Process).fcntl, 29: (*Process).ioctl,
	32: (*Process).flock, 34: (*Process).mkdirat, 35: (*Process).unlinkat, 36: (*Process).symlinkat,
	37: (*Process).linkat, 45: (*Process).truncate, 46: (*Process).ftruncate, 48: (*Process).faccessat,
	49: (*Process).chdir, 50: (*Process).fchdir, 52: (*Process).fchmod, 53: (*Process).fchmodat,
	56: (*Process).openat, 57: (*Process).close, 59: (*Process).pipe2, 61: (*Process).getdents64,
	62: (*Process).lseek, 63: (*Process).read, 64: (*Process).write, 65: (*Process).readv, 66: (*Process).writev,
	67: (*Process).pread64, 68: (*Process).pwrite64, 72: (*Process).pselect6, 73: (*Process).ppoll,
	78: (*Process).readlinkat, 79: (*Process).newfstatat, 80: (*Process).fstat, 82: (*Process).accepted,
	83: (*Process).accepted, 88: (*Process).utimensat, 223: (*Process).accepted, 276: (*Process).renameat2,
	69: (*Process).preadv, 70: (*Process).pwritev, 291: (*Process).statx, 439: (*Process).faccessat2,
	43: (*Process).statfs, 44: (*Process).fstatfs, 47: (*Process).fallocate, 54: (*Process).fchownat, 55: (*Process).fchown,
	71: (*Process).sendfile, 81: constant(0), 84: (*Process).accepted, 213: (*Process).accepted, 267: (*Process).accepted,
	279: (*Process).memfdCreate, 285: (*Process).copyFileRange, 436: (*Process).closeRange, 452: (*Process).fchmodat2,

	93: (*Process).exit, 94: (*Process).exitGroup, 96: (*Process).setTIDAddress, 98: (*Process).futex,
	99: (*Process).setRobustList, 122: (*Process).schedSetaffinity, 123: (*Process).schedGetaffinity,
	124: (*Process).schedYield, 178: (*Process).gettid, sysClone: (*Process).clone,
	118: (*Process).schedSetparam, 119: (*Process).schedSetscheduler, 121: (*Process).schedGetparam,
	120: (*Process).schedGetscheduler, 127: (*Process).schedRRGetInterval,
	125: priorityBound(99), 126: priorityBound(1), 140: (*Process).setpriority, 141: (*Process).getpriority, 283: (*Process).membarrier,

	101: (*Process).nanosleep, 102: (*Process).getitimer, 103: (*Process).setitimer, 113: (*Process).clockGettime,
	114: (*Process).clockGetres, 115: (*Process).clockNanosleep, 153: (*Process).times, 165: (*Process).getrusage,
	169: (*Process).gettimeofday, 107: (*Process).timerCreate, 108: (*Process).timerGettime,
	110: (*Process).timerSettime, 111: (*Process).timerDelete, 109: (*Process).timerGetoverrun,
	85: (*Process).timerfdCreate, 86: (*Process).timerfdSettime, 87: (*Process).timerfdGettime,

	129: (*Process).kill, 130: (*Process).tkill, 131: (*Process).tgkill, 132: (*Process).sigaltstack,
	133: (*Process).sigsuspend, 134: (*Process).sigaction, 135: (*Process).sigprocmask, 136: (*Process).sigpending,
	137: (*Process).sigtimedwait, 138: (*Process).sigqueueinfo, 139: (*Process).sigreturn,
	74: (*Process).signalfd4, 240: (*Process).tgsigqueueinfo,

	214: (*Process).brk, 215: (*Process).munmap, 216: (*Process).mremap, sysMmap: (*Process).mmap,
	226: (*Process).mprotect, 227: (*Process).msync, 233: (*Process).madvise,
	228: (*Process).mlock, 229: (*Process).mlock, 230: constant(0), 231: constant(0), // mlockall, munlockall
	259: constant(0), // riscv_flush_icache: the hart notices changed code by itself

	160: (*Process).uname, 163: (*Process).getrlimit, 164: (*Process).setrlimit, 166: (*Process).setUmask, 167: (*Process).prctl,
	168: (*Process).getcpu, 179: (*Process).sysinfo, 261: (*Process).prlimit64, 278: (*Process).getrandom,
	155: constant(processID), 156: constant(processID), 172: constant(processID), 173: constant(parentID), // pgid, sid, pid, ppid
	174: constant(userID), 175: constant(userID), 176: constant(userID), 177: constant(userID),
	241: (*Process).perfEventOpen, 258: (*Process).hwprobe, 158: constant(0), // getgroups: none
	143: setIDs(2), 144: setIDs(1), 145: setIDs(2), 146: setIDs(1), 147: setIDs(3), 149: setIDs(3), 148: (*Process).getIDs, 150: (*Process).getIDs,
	95: constant(fail(errno.ECHILD)), 260: constant(fail(errno.ECHILD)), // waitid, wait4

	1024: (*Process).newlibOpen, 1025: (*Process).newlibLink, 1026: (*Process).newlibUnlink, 1030: (*Process).newlibMkdir,
	1033: (*Process).newlibAccess, 1038: (*Process).newlibStat, 1039: (*Process).newlibLstat,
}

func constant(r result) handler { return func(*Process, args) result { return r } }

// Syscall makes the call at which the hart has stopped. Afterwards the hart may hold another thread.
func (p *Process) Syscall() {
	caller, number := p.current, p.hart.X[riscv.A7]
	p.caller, p.peakTouched = caller, max(p.peakTouched, p.memory.Touched())
	p.ringTimers()
	var r result
	if call, known := calls[number]; known {
		r, _ = p.attempt(func() (result, bool) { return call(p, args(p.hart.X[riscv.A0:])), true })
	} else {
		r = p.refuse(number, callName(number))
	}
	if caller.wait == nil {
		p.hart.X[riscv.A0] = uint64(r)
	}
	p.schedule()
}

// ReadsClock reports whether the call at which the hart has stopped reads the time, or a count of cycles.
func (p *Process) ReadsClock() bool {
	const read, clockGettime, times, getrusage, gettimeofday = 63, 113, 153, 165, 169
	number, fd := p.hart.X[riscv.A7], p.hart.X[riscv.A0]
	if number == read && fd < uint64(len(p.descriptors)) && p.descriptors[fd].open != nil {
		_, isCounter := p.descriptors[fd].open.file.(*perfCounter)
		return isCounter
	}
	return number == clockGettime || number == times || number == getrusage || number == gettimeofday
}

// refuse answers a call, or a form of one, that is not implemented.
func (p *Process) refuse(number uint64, name string) result {
	const mostReported = 1000 // a wild program may try every number
	if !p.unsupported[number] && len(p.unsupported) < mostReported {
		p.unsupported[number] = true
		p.machine.Unsupported(number, name)
	}
	return fail(errno.ENOSYS)
}
