package attach

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// Thread is one thread's copy of the units' state.
type Thread struct {
	// SaveArea is the physical address of each page of Set.StateSize bytes, where the kernel would keep the copy.
	// It must be set before a Switch to or from the thread. The addresses are timed and never hold data.
	SaveArea []uint64

	values map[*unit][]func() // each puts one of the unit's States back
	saved  map[*unit]bool     // a switch has paid to save that unit's state
	exited bool
}

// NewThread returns the state of a thread that has used no unit: all zero.
func (s *Set) NewThread() *Thread {
	return &Thread{values: map[*unit][]func(){}, saved: map[*unit]bool{}}
}

// Thread returns the running thread. A Set starts with one.
func (s *Set) Thread() *Thread { return s.thread }

// Exit says that nobody will pay to save the thread's state again.
func (t *Thread) Exit() { t.exited = true }

var errUnpricedState = errors.New("a second thread uses its state, and nothing says what moving that costs; " +
	"give the unit a transfer, as in {latency: 1, bytes_per_cycle: 8}")

// claim reports whether the thread is the only one alive that has used the unit.
func (u *unit) claim(thread *Thread) bool {
	if u.user == nil || u.user.exited {
		u.user = thread
	}
	return u.user == thread
}

// Each State starts a new block of the save area, so that it touches no more cache lines than it must.
const saveAlignment = 64

func aligned(size isa.Bytes) isa.Bytes { return (size + saveAlignment - 1) &^ (saveAlignment - 1) }

// StateSize returns the size of a thread's SaveArea.
func (s *Set) StateSize() isa.Bytes { return s.stateSize }

func (u *unit) save(into []func()) []func() {
	for _, state := range u.States {
		into = append(into, state.Save())
	}
	if d := u.device; d != nil { // or a switch in the middle of a call would mix two threads' operands
		saved := d.operands
		into = append(into, func() { d.operands = saved })
	}
	return into
}

// Switch gives the units the values of another thread. The core must be drained. It charges nothing by itself:
// unless SwapNow follows, a unit's state is saved and restored when the thread first issues to that unit,
// after a trap of the given cycles.
func (s *Set) Switch(to *Thread, trap event.Cycles) {
	for _, u := range s.units {
		if !u.used() {
			continue
		}
		s.thread.values[u] = u.save(s.thread.values[u][:0])
		values, ran := to.values[u]
		if !ran {
			values = u.initial
		}
		for _, restore := range values {
			restore()
		}
	}
	s.thread, s.trap = to, trap
}

// SwapNow makes a Switch eager. It holds the core while each unit finishes its work, saves the state of the
// thread that last used it, and loads the running thread's, if that has any.
func (s *Set) SwapNow(core Core, pc uint64) {
	for _, u := range s.units {
		if u.resident == s.thread {
			continue
		}
		u.takeOver(s.thread, s.Clock.Time(core.Now()), 0)
		if !s.thread.saved[u] {
			u.resident = nil // until the thread uses the unit, it has nothing there to save
		}
		s.stallWhile(core, pc, func() wait {
			if u.swapsQueued > 0 {
				return wait{event.Never, cpu.ContextSwitch}
			}
			return wait{u.swap, cpu.ContextSwitch}
		})
	}
}

// takeOver queues the transfers that make a thread the unit's resident.
func (u *unit) takeOver(thread *Thread, now, trap event.Picoseconds) {
	if old := u.resident; old != nil && !old.exited && len(u.States) > 0 {
		old.saved[u] = true
		u.saves++
		u.queueStates(old, true, now+trap)
	}
	if thread.saved[u] {
		u.loads++
		u.queueStates(thread, false, now+trap)
	}
	u.resident = thread
	u.dispatch(now)
}

func (u *unit) queueStates(thread *Thread, write bool, from event.Picoseconds) {
	offset := u.saveOffset
	for _, state := range u.States {
		j := u.push()
		j.assign(&plan{cause: cpu.ContextSwitch, latency: state.Cost.Latency + state.Cost.Beats(state.Size)}, nil, callback{})
		for at, end := offset, offset+state.Size; at < end; at += riscv.PageSize - at%riscv.PageSize {
			address := thread.SaveArea[at/riscv.PageSize] + uint64(at%riscv.PageSize)
			j.spans = append(j.spans, Span{Address: address, Size: min(end-at, riscv.PageSize-at%riscv.PageSize), Write: write})
		}
		j.arrives = u.clock.Edge(from) + u.clock.Time(u.crossing)
		u.swapsQueued++
		offset += aligned(state.Size)
	}
}
