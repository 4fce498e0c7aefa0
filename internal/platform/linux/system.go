package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa"
)

const userID = 1000 // and group

// setIDs answers a call that takes so many ids of a user or a group. The guest may only keep its own.
func setIDs(count int) handler {
	return func(_ *Process, a args) result {
		for _, id := range a[:count] {
			insist(int32(id) == userID || int32(id) == -1, errno.EPERM)
		}
		return 0
	}
}

// getIDs gives the real, effective and saved id.
func (p *Process) getIDs(a args) result {
	for _, address := range a[:3] {
		store(p, address, uint32(userID))
	}
	return 0
}

func (p *Process) uname(a args) result {
	var fields [6][65]byte
	for i, text := range []string{"Linux", "cyclesweep", "6.1.0", "#1", "riscv64", "(none)"} {
		copy(fields[i][:], text)
	}
	store(p, a[0], fields)
	return 0
}

func (p *Process) sysinfo(a args) result {
	store(p, a[0], struct {
		Uptime      int64
		_           [3]uint64
		Total, Free isa.Bytes
		_           [4]uint64
		Threads     uint64
		_           [2]uint64
		Unit        uint64
	}{
		Uptime: int64(p.machine.Now() / event.Second), Total: p.config.MemoryLimit,
		Free: p.config.MemoryLimit - p.memory.Touched(), Threads: uint64(len(p.threads)), Unit: 1,
	})
	return 0
}

func (p *Process) getrusage(a args) result {
	const children, thisThread = -1, 1
	busy := p.busyTime()
	switch int32(a[0]) {
	case children:
		busy = 0
	case thisThread:
		busy = p.threadTime(p.current)
	}
	store(p, a[1], struct {
		User, System timeval
		PeakKiB      isa.Bytes
		_            [13]int64
	}{User: toTimespec(busy).timeval(), PeakKiB: p.peakTouched / isa.KiB})
	return 0
}

// settings are what prctl only remembers: there are no core files, huge pages, privileges or timers put off to join others.
type settings struct{ dumpable, timerSlack, noNewPrivileges, noHugePages, deathSignal uint64 }

func (p *Process) prctl(a args) result {
	const setDeathSignal, getDeathSignal, getDumpable, setDumpable, setName, getName = 1, 2, 3, 4, 15, 16
	const setTimerSlack, getTimerSlack, setNoNewPrivileges, getNoNewPrivileges, setNoHugePages, getNoHugePages = 29, 30, 38, 39, 41, 42
	s := &p.settings
	switch name := &p.current.name; a[0] {
	case setName:
		*name = [16]byte{}
		copy(name[:len(name)-1], p.loadString(a[1]))
	case getName:
		store(p, a[1], *name)
	case getDeathSignal:
		store(p, a[1], int32(s.deathSignal))
	case setDeathSignal, setDumpable, setTimerSlack, setNoNewPrivileges, setNoHugePages:
		*map[uint64]*uint64{
			setDeathSignal: &s.deathSignal, setDumpable: &s.dumpable, setTimerSlack: &s.timerSlack,
			setNoNewPrivileges: &s.noNewPrivileges, setNoHugePages: &s.noHugePages,
		}[a[0]] = a[1]
	case getDumpable, getTimerSlack, getNoNewPrivileges, getNoHugePages:
		return result(map[uint64]uint64{
			getDumpable: s.dumpable, getTimerSlack: s.timerSlack, getNoNewPrivileges: s.noNewPrivileges, getNoHugePages: s.noHugePages,
		}[a[0]])
	default:
		return fail(errno.EINVAL)
	}
	return 0
}

func (p *Process) getrandom(a args) result {
	return p.fill([]span{{a[0], a[1]}}, p.device("/dev/urandom").read)
}
