package sim

import (
	"encoding/binary"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// goroutineRegister is where a Go program keeps the address of the running goroutine.
const goroutineRegister = 27

// threadID is whichever number the platform gives a thread, other than zero.
type threadID uint64

// call is the outermost call of a watched function on one stack. It lasts until control comes back to its
// caller, so it takes in recursion, and whatever it reaches by a tail call.
type call struct {
	function *platform.Function
	thread   threadID   // parked, while a goroutine has none
	stack    stackPlace // on entry
	returnTo uint64
	hidden   uint64 // instructions that it has run untimed, as an offload
}

const parked threadID = 0

// stackPlace is where a stack pointer is, in terms that hold if the stack is moved.
type stackPlace struct {
	owner  uint64 // a thread, or a goroutine
	height int64  // greater for an outer frame
}

// calls follows watched functions with breakpoints at their entries and return addresses.
type calls struct {
	hart    *riscv.Hart
	memory  *riscv.Memory
	program *elffile.File
	thread  threadID // the running one

	watched   []watched
	found     map[*platform.Function]bool
	entries   map[uint64][]*platform.Function
	unwinders map[uint64]bool
	active    []call // the oldest first
	ended     call   // the one whose function's Leave is running
	isGo      bool
	// goScheduler is the function that gives the thread to the goroutine in a0.
	goScheduler uint64
	// unwoundFrom holds, for each thread that is in longjmp or throwing an exception, where that began.
	unwoundFrom map[threadID]stackPlace
}

// unwinders are the functions that leave their callers without returning.
var unwinders = []string{"__longjmp", "longjmp", "_Unwind_RaiseException", "_Unwind_Resume", "_Unwind_ForcedUnwind"}

func newCalls(hart *riscv.Hart, memory *riscv.Memory, program *elffile.File) *calls {
	return &calls{
		hart: hart, memory: memory, program: program, thread: 1, found: map[*platform.Function]bool{},
		entries: map[uint64][]*platform.Function{}, unwinders: map[uint64]bool{}, unwoundFrom: map[threadID]stackPlace{},
		isGo: slices.ContainsFunc(program.Symbols, func(symbol elffile.Symbol) bool { return symbol.Name == "runtime.newproc" }),
	}
}

// watchRuntime stops wherever the language's runtime may leave a call without returning.
func (c *calls) watchRuntime(symbols elffile.Symbols) {
	for _, symbol := range symbols {
		if slices.Contains(unwinders, symbol.Name) {
			c.unwinders[symbol.Address] = true
			c.hart.SetBreakpoint(symbol.Address)
		}
		if symbol.Name == "runtime.execute" {
			c.goScheduler = symbol.Address
			c.hart.SetBreakpoint(symbol.Address)
		}
	}
}

func (c *calls) place() stackPlace {
	sp := c.hart.Unsigned(c.hart.X[riscv.SP])
	if c.isGo {
		// Go moves a stack to grow it. The goroutine's second word is the top of its stack.
		var top [8]byte
		if g := c.hart.X[goroutineRegister]; c.memory.Read(g+8, top[:]) == nil {
			return stackPlace{g, int64(sp - binary.LittleEndian.Uint64(top[:]))}
		}
	}
	return stackPlace{uint64(c.thread), int64(sp)}
}

func (c *calls) atBreakpoint() {
	pc, here := c.hart.PC, c.place()
	// A recursive call returns to the same address as the outermost may, but lower on the stack.
	c.leaveAll(func(a call) bool {
		return a.returnTo == pc && a.stack.owner == here.owner && a.stack.height <= here.height
	})
	if c.isGo && pc == c.goScheduler {
		c.switchGoroutine(c.hart.X[riscv.A0])
	}

	for _, f := range c.entries[pc] {
		if i := slices.IndexFunc(c.active, func(a call) bool { return a.function == f && a.stack.owner == here.owner }); i >= 0 {
			c.active[i].thread = c.thread // Go's coroutines come back without the scheduler
		} else if f.Enter() {
			returnTo := c.hart.Unsigned(c.hart.X[riscv.RA])
			c.active = append(c.active, call{function: f, thread: c.thread, stack: here, returnTo: returnTo})
			c.hart.SetBreakpoint(returnTo)
		}
	}
	if c.unwinders[pc] && len(c.active) > 0 {
		c.unwoundFrom[c.thread] = here
	}
}

// current returns the call of a function that the running thread is inside, or nil.
func (c *calls) current(f *platform.Function) *call {
	for i := range c.active {
		if a := &c.active[i]; a.function == f && a.thread == c.thread {
			return a
		}
	}
	return nil
}

// switchGoroutine gives the thread to one goroutine's calls, and takes it from the others.
func (c *calls) switchGoroutine(to uint64) {
	for i := range c.active {
		if a := &c.active[i]; a.stack.owner == to {
			a.thread = c.thread
		} else if a.thread == c.thread {
			a.thread = parked
		}
	}
}

// leaveAll ends the calls that are over, the innermost first.
func (c *calls) leaveAll(over func(call) bool) {
	for i := len(c.active) - 1; i >= 0; i-- {
		if a := c.active[i]; over(a) {
			c.active, c.ended = slices.Delete(c.active, i, i+1), a
			a.function.Leave()
		}
	}
}

// unwinding reports whether the hart must go one instruction at a time, for followUnwinding to see where it lands.
func (c *calls) unwinding() bool {
	if len(c.unwoundFrom) == 0 {
		return false
	}
	_, ok := c.unwoundFrom[c.thread]
	return ok
}

// followUnwinding ends the calls whose frames longjmp or an exception has just thrown away.
func (c *calls) followUnwinding() {
	if !c.unwinding() {
		return
	}
	if here := c.place(); here.height > c.unwoundFrom[c.thread].height {
		delete(c.unwoundFrom, c.thread)
		c.leaveAll(func(a call) bool { return a.stack.owner == here.owner && a.stack.height <= here.height })
	}
}

func (c *calls) threadExited(id threadID) {
	delete(c.unwoundFrom, id)
	c.leaveAll(func(a call) bool { return a.thread == id })
}
