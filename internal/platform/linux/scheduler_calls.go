package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

func (p *Process) schedYield(args) result {
	p.sliceLeft = 0
	return 0
}

// There is one processor, number 0.
func (p *Process) schedGetaffinity(a args) result {
	const maskSize = 8
	insist(a[1] >= maskSize, errno.EINVAL)
	store(p, a[2], uint64(1))
	return maskSize
}

func (p *Process) schedSetaffinity(a args) result {
	insist(a[1] > 0 && load[uint8](p, a[2])&1 != 0, errno.EINVAL)
	return 0
}

func (p *Process) getcpu(a args) result {
	storeIfAsked(p, a[0], uint32(0))
	storeIfAsked(p, a[1], uint32(0))
	return 0
}

// membarrier has nothing to order on one processor.
func (p *Process) membarrier(a args) result {
	const query, commands = 0, 0x7f
	if a[0] == query {
		return commands
	}
	insist(a[0]&^commands == 0 && a[0]&(a[0]-1) == 0, errno.EINVAL)
	return 0
}

// The real-time policies take a privilege. The others have only the priority zero, and change no one's turn.
const usualPolicy, firstInFirstOut, roundRobin, batchPolicy, idlePolicy = 0, 1, 2, 3, 5

func priorityBound(realTime result) handler {
	return func(_ *Process, a args) result {
		if a[0] == firstInFirstOut || a[0] == roundRobin {
			return realTime
		}
		return 0
	}
}

func (p *Process) schedSetscheduler(a args) result {
	insist(a[1] != firstInFirstOut && a[1] != roundRobin, errno.EPERM)
	insist(a[1] == usualPolicy || a[1] == batchPolicy || a[1] == idlePolicy, errno.EINVAL)
	p.schedSetparam(args{a[0], a[2]})
	p.prioritized(args{0, a[0]}).policy = int32(a[1])
	return 0
}

func (p *Process) schedGetscheduler(a args) result {
	return result(p.prioritized(args{0, a[0]}).policy)
}

// schedRRGetInterval takes an instruction of the slice for a cycle.
func (p *Process) schedRRGetInterval(a args) result {
	store(p, a[1], toTimespec(p.processor.Clock.Time(event.Cycles(p.config.Slice))))
	return 0
}

func (p *Process) schedSetparam(a args) result {
	insist(load[int32](p, a[1]) == 0, errno.EINVAL)
	return 0
}

func (p *Process) schedGetparam(a args) result {
	store(p, a[1], int32(0))
	return 0
}

// prioritized returns the thread that getpriority or setpriority means. A group or a user stands for the caller.
func (p *Process) prioritized(a args) *thread {
	const oneThread, user = 0, 2
	insist(a[0] <= user, errno.EINVAL)
	if a[0] != oneThread || a[1] == 0 {
		return p.current
	}
	t := p.threadByID(int32(a[1]))
	insist(t != nil, errno.ESRCH)
	return t
}

const nicest = 19

func (p *Process) getpriority(a args) result { return result(nicest + 1 - p.prioritized(a).nice) }

func (p *Process) setpriority(a args) result {
	t := p.prioritized(a)
	insist(int32(a[2]) >= t.nice, errno.EACCES)
	t.nice = min(int32(a[2]), nicest)
	return 0
}
