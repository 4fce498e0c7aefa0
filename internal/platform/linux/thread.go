package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// ThreadID is a thread's id as the guest sees it. None is used twice.
type ThreadID int

const (
	processID  = 100 // and the id of the first thread
	parentID   = 1
	maxThreads = 4096
	sysClone   = 220
)

type thread struct {
	id           ThreadID
	saved        riscv.State // while another thread has the hart
	wait         *wait       // nil unless it is blocked
	exited       bool
	busy         event.Picoseconds // in the turns that it has finished
	name         [16]byte
	nice, policy int32 // they change no one's turn

	instructions uint64

	clearOnExit uint64 // the address of the word that a join waits on
	robustList  uint64
	threadSignals
}

func (p *Process) newThread() *thread {
	p.lastID = max(p.lastID+1, processID)
	t := &thread{id: p.lastID}
	p.threads = append(p.threads, t)
	return t
}

func (p *Process) threadByID(id int32) *thread {
	for _, t := range p.threads {
		if t.id == ThreadID(id) {
			return t
		}
	}
	return nil
}

func (p *Process) registers(t *thread) *riscv.State {
	if t == p.current {
		return &p.hart.State
	}
	return &t.saved
}

// The flags of clone.
const (
	cloneVM            = 0x100
	cloneVfork         = 0x4000
	cloneThread        = 0x10000
	cloneSetTLS        = 0x80000
	cloneParentSetTID  = 0x100000
	cloneChildClearTID = 0x200000
	cloneChildSetTID   = 0x1000000
)

func (p *Process) clone(a args) result {
	flags, stack, parentTID, tls, childTID := a[0], a[1], a[2], a[3], a[4]
	if flags&(cloneVM|cloneThread|cloneVfork) != cloneVM|cloneThread {
		return p.refuse(sysClone, "clone of a new process, as in fork, system or popen")
	}
	insist(len(p.threads) < maxThreads, errno.EAGAIN)
	id := int32(p.lastID + 1)
	if flags&cloneParentSetTID != 0 {
		store(p, parentTID, id)
	}
	if flags&cloneChildSetTID != 0 {
		store(p, childTID, id)
	}
	child := p.newThread()
	child.saved, child.blocked, child.name = p.hart.State, p.current.blocked, p.current.name
	child.nice, child.saved.X[riscv.A0] = p.current.nice, 0
	if stack != 0 {
		child.saved.X[riscv.SP] = stack
	}
	if flags&cloneSetTLS != 0 {
		child.saved.X[riscv.TP] = tls
	}
	if flags&cloneChildClearTID != 0 {
		child.clearOnExit = childTID
	}
	p.runnable = append(p.runnable, child)
	return result(child.id)
}

func (p *Process) exit(a args) result {
	t := p.current
	if len(p.threads) == 1 {
		return p.exitGroup(a)
	}
	t.exited = true
	p.threads = without(p.threads, t)
	p.machine.Exited(t.id)
	p.attempt(func() (result, bool) { p.abandonRobustLocks(t); return 0, true })
	if t.clearOnExit != 0 {
		store(p, t.clearOnExit, uint32(0))
		p.wakeFutex(t.clearOnExit, 1, anyBit)
	}
	return 0
}

func (p *Process) exitGroup(a args) result {
	p.Exit(a[0])
	return 0
}

func (p *Process) gettid(args) result { return result(p.current.id) }

func (p *Process) setTIDAddress(a args) result {
	p.current.clearOnExit = a[0]
	return result(p.current.id)
}
