package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

func (p *Process) sigaction(a args) result {
	s := signalArgument(a[0])
	insist(s != 0 && a[3] == signalSetSize, errno.EINVAL)
	old := p.actions[s]
	if a[1] != 0 {
		insist(!unblockable.has(s), errno.EINVAL)
		p.actions[s] = load[sigaction](p, a[1])
		if p.ignores(s) {
			p.discard(s)
		}
	}
	storeIfAsked(p, a[2], old)
	return 0
}

func (p *Process) discard(s signal) {
	for _, t := range p.threads {
		for more := true; more; {
			_, more = p.take(t, s.set())
		}
	}
}

func (p *Process) sigprocmask(a args) result {
	const add, remove, replace = 0, 1, 2
	t, old := p.current, p.current.blocked
	insist(a[3] == signalSetSize, errno.EINVAL)
	if a[1] != 0 {
		switch set := load[signalSet](p, a[1]) &^ unblockable; int32(a[0]) {
		case add:
			t.blocked |= set
		case remove:
			t.blocked &^= set
		case replace:
			t.blocked = set
		default:
			return fail(errno.EINVAL)
		}
	}
	storeIfAsked(p, a[2], old)
	return 0
}

func (p *Process) sigpending(a args) result {
	store(p, a[0], p.pendingFor(p.current)&p.current.blocked)
	return 0
}

// maskDuringCall replaces the thread's mask until it is back in user mode, unless the address is NULL.
func (p *Process) maskDuringCall(address uint64) {
	if address != 0 {
		t, set := p.current, load[signalSet](p, address)
		t.restore, t.blocked = new(t.blocked), set&^unblockable
	}
}

func (p *Process) sigsuspend(a args) result {
	p.maskDuringCall(a[0])
	return p.block(wait{what: "a signal", deadline: event.Never})
}

func (p *Process) sigtimedwait(a args) result {
	t, set := p.current, load[signalSet](p, a[0])&^unblockable
	return p.block(wait{what: "a signal", deadline: p.deadlineAfter(a[2]), timeout: fail(errno.EAGAIN), try: func() (result, bool) {
		info, ok := p.take(t, set)
		if ok {
			storeIfAsked(p, a[1], info)
		}
		return result(info.Signal), ok
	}})
}

func (p *Process) kill(a args) result {
	target, s := int32(a[0]), signalArgument(a[1])
	if target == parentID {
		return 0 // it outlives every signal
	}
	insist(target == processID || target == -processID || target == 0, errno.ESRCH)
	if s != 0 {
		p.signalProcess(siginfo{Signal: s, Code: fromKill, Detail: fromSelf})
	}
	return 0
}

func (p *Process) sigqueueinfo(a args) result {
	insist(int32(a[0]) == processID, errno.ESRCH)
	info := load[siginfo](p, a[2])
	if info.Signal = signalArgument(a[1]); info.Signal != 0 {
		p.signalProcess(info)
	}
	return 0
}

func (p *Process) tgsigqueueinfo(a args) result {
	t := p.threadByID(int32(a[1]))
	insist(int32(a[0]) == processID && t != nil, errno.ESRCH)
	info := load[siginfo](p, a[3])
	if info.Signal = signalArgument(a[2]); info.Signal != 0 {
		enqueue(&t.pending, info)
	}
	return 0
}

func (p *Process) tkill(a args) result {
	t, s := p.threadByID(int32(a[0])), signalArgument(a[1])
	insist(t != nil, errno.ESRCH)
	if s != 0 {
		enqueue(&t.pending, siginfo{Signal: s, Code: fromTkill, Detail: fromSelf})
	}
	return 0
}

func (p *Process) tgkill(a args) result {
	insist(int32(a[0]) == processID, errno.ESRCH)
	return p.tkill(args{a[1], a[2]})
}

// signalStack is a stack_t.
type signalStack struct {
	Address uint64
	Flags   int32
	_       int32
	Size    uint64
}

const stackInUse, stackDisabled, stackDisarms = 1, 2, -1 << 31

func (t *thread) describeStack(sp uint64) signalStack {
	stack := signalStack{Address: t.stack.Address, Size: t.stack.Size}
	switch {
	case stack.Size == 0:
		stack.Flags = stackDisabled
	case t.stackDisarms:
		stack.Flags = stackDisarms
	case sp-stack.Address-1 < stack.Size:
		stack.Flags = stackInUse
	}
	return stack
}

func (p *Process) sigaltstack(a args) result {
	const smallest = 2048
	t := p.current
	old := t.describeStack(p.hart.X[riscv.SP])
	if a[0] != 0 {
		stack := load[signalStack](p, a[0])
		insist(old.Flags != stackInUse, errno.EPERM)
		insist(uint32(stack.Flags&^stackDisarms) <= stackDisabled, errno.EINVAL)
		if t.stackDisarms = stack.Flags&stackDisarms != 0; stack.Flags&stackDisabled != 0 {
			t.stack = span{}
		} else {
			insist(stack.Size >= smallest, errno.ENOMEM)
			t.stack = span{stack.Address, stack.Size}
		}
	}
	storeIfAsked(p, a[1], old)
	return 0
}
