package linux

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

type signal int32

const (
	sigBus        signal = 7
	sigKill       signal = 9
	sigSegv       signal = 11
	sigPipe       signal = 13
	sigStop       signal = 19
	firstQueued   signal = 32 // from here on, a signal that is sent twice arrives twice
	lastSignal    signal = 64
	mostPending          = 1024
	signalSetSize        = 8
)

var signalNames = strings.Fields(`HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD
	CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`)

func (s signal) String() string {
	if int(s) <= len(signalNames) {
		return "SIG" + signalNames[s-1]
	}
	return fmt.Sprintf("signal %d", int(s))
}

// signalSet has bit n-1 for signal n.
type signalSet uint64

const (
	unblockable signalSet = 1<<(sigKill-1) | 1<<(sigStop-1)
	// harmless signals do nothing by default: CHLD, CONT, URG, WINCH, and those that stop a process, as there is no shell.
	harmless signalSet = 0x7f<<(17-1) | 1<<(28-1)
)

func (s signal) set() signalSet         { return 1 << (s - 1) }
func (set signalSet) has(s signal) bool { return set&s.set() != 0 }

type siginfo struct {
	Signal signal
	_      int32
	Code   int32
	_      int32
	Detail uint64 // the address of a fault, or the sender
	Value  uint64 // from sigqueue or a timer
	_      [96]byte
}

// The codes of a siginfo.
const (
	fromKill   = 0
	fromTimer  = -2
	fromTkill  = -6
	fromKernel = 0x80
	fromSelf   = userID<<32 | processID
)

type sigaction struct {
	Handler uint64
	Flags   uint64
	Mask    signalSet
}

const (
	handleByDefault  = 0
	handleByIgnoring = 1

	saOnStack   = 0x0800_0000
	saRestart   = 0x1000_0000
	saNoDefer   = 0x4000_0000
	saResetHand = 0x8000_0000
)

// signals is the part of the signal state that threads share.
type signals struct {
	actions       [lastSignal + 1]sigaction
	pending       []siginfo // sent to the process while every thread blocked them
	timers        []*timer
	hasTrampoline bool
}

type threadSignals struct {
	blocked signalSet
	restore *signalSet // the mask to go back to, during a call that has replaced it
	pending []siginfo
	stack   span // the alternative one, if it has a size
	// stackDisarms says that a handler gives that stack up until it returns.
	stackDisarms bool
}

func (p *Process) ignores(s signal) bool {
	handler := p.actions[s].Handler
	return handler == handleByIgnoring || handler == handleByDefault && harmless.has(s)
}

func enqueue(queue *[]siginfo, info siginfo) {
	merges := info.Signal < firstQueued && slices.ContainsFunc(*queue, func(other siginfo) bool { return other.Signal == info.Signal })
	if !merges && len(*queue) < mostPending {
		*queue = append(*queue, info)
	}
}

// signalProcess gives a signal to the oldest thread that will take it.
func (p *Process) signalProcess(info siginfo) {
	for _, t := range p.threads {
		if !t.blocked.has(info.Signal) {
			enqueue(&t.pending, info)
			return
		}
	}
	enqueue(&p.pending, info)
}

func (p *Process) pendingFor(t *thread) (set signalSet) {
	for _, queue := range [...][]siginfo{t.pending, p.pending} {
		for i := range queue {
			set |= queue[i].Signal.set()
		}
	}
	return set
}

// take removes the lowest pending signal of a set.
func (p *Process) take(t *thread, from signalSet) (siginfo, bool) {
	from &= p.pendingFor(t)
	for _, queue := range [...]*[]siginfo{&t.pending, &p.pending} {
		if i := slices.IndexFunc(*queue, func(info siginfo) bool { return info.Signal.set() == from&-from }); i >= 0 {
			info := (*queue)[i]
			*queue = slices.Delete(*queue, i, i+1)
			return info, true
		}
	}
	return siginfo{}, false
}

// nextSignal returns the signal that a thread must act on, and drops those before it that are ignored.
func (p *Process) nextSignal(t *thread) (signal, bool) {
	for {
		set := p.pendingFor(t) &^ t.blocked
		if set == 0 {
			return 0, false
		}
		s := signal(bits.TrailingZeros64(uint64(set)) + 1)
		if !p.ignores(s) {
			return s, true
		}
		p.take(t, s.set())
	}
}

// signalArgument checks a signal's number. Zero asks only whether the target exists.
func signalArgument(number uint64) signal {
	insist(uint32(number) <= uint32(lastSignal), errno.EINVAL)
	return signal(number)
}
