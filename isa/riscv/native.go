package riscv

import (
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
)

// This file decides what runs as native code, and when; compile.go makes it. Native code does only the common case of
// an op, as the fast loop does. Anything else leaves before the op has had any effect, and the fast loop goes on there.

// thresholds say when compiling pays.
type thresholds struct {
	warmUp int    // instructions that only the fast loop runs, at the start and after the code has changed
	hot    uint16 // visits to a block, or to an exit, before it is compiled
	commit int    // visits to code that waits for a Commit, which costs about as much
	bytes  int    // of code, after which it starts again
}

func worthwhile() thresholds {
	return thresholds{warmUp: native.Patience(100_000), hot: native.Patience[uint16](24), commit: native.Patience(400), bytes: 32 << 20}
}

const (
	// blockBytes is more than the longest block takes in either section.
	blockBytes = 256 * maxBlock
	// shortBatch is how many instructions Run must have retired to return early, rather than split a compiled block.
	shortBatch    = isa.MaxBatch / 2
	recentEntries = 1 << 13
)

// compiler is the state of native code for one hart.
type compiler struct {
	wanted  bool
	when    thresholds
	detail  TraceDetail // that native code writes
	limited bool        // by NeedTrace
	retired int         // since the code last changed
	// held is kept from the fast loop's budget while blocks are compiled, so that it returns at every jump.
	held int

	code          *native.Code
	commits       int
	waited        int // visits to what the next commit brings
	entries       map[uint64]*entry
	tables        *entryTables
	exits         []exit // past unknownTargetExit
	unknownTarget uint64 // the last pc that an indirect jump did not find in the table

	paused jumpTarget // the block that last lacked credit, where the next Run probably starts
	block  block      // the one being compiled
}

// entry is a place at which the hart has started to run a block.
type entry struct {
	pc       uint64
	address  native.Address // once it is compiled
	commit   int            // after which it may run
	waiting  []native.Link  // jumps that go here by way of Go
	isTarget bool           // of the jump table
	visits   uint16
	length   uint8 // the furthest that a visit has run, and then what is compiled
}

type jumpTarget struct {
	pc      uint64
	address native.Address
}

// entryTables are in front of compiler.entries.
type entryTables struct {
	recent [recentEntries]*entry
	jumps  native.JumpTable
}

// UseNative has Run compile hot blocks to the host's machine code, where it can. No result changes.
// Turning it off again frees the code.
func (h *Hart) UseNative(on bool) {
	h.compiler.code.Free()
	h.compiler = compiler{wanted: on, when: worthwhile(), detail: WholeTrace}
}

// TraceDetail is how much of a trace is read. Its words are counted in any case.
type TraceDetail uint8

// The levels of detail, each of which includes those before it.
const (
	NoWords   TraceDetail = iota
	WordsOnly             // without their Bases
	WholeTrace
)

// NeedTrace lets native code leave out of the trace what the next Runs do not need. It compiles anew for more detail
// than it has ever been asked for, and never goes back to less. Until the first call it leaves out nothing.
func (h *Hart) NeedTrace(detail TraceDetail) {
	if c := &h.compiler; !c.limited || detail > c.detail {
		c.detail, c.limited = detail, true
		c.forget()
	}
}

// forget drops all that was compiled.
func (c *compiler) forget() { c.retired, c.held = 0, 0 }

// wake reports whether blocks are being compiled, and starts that if it is time to.
func (c *compiler) wake(h *Hart) bool {
	if c.held == 0 && c.wanted && c.retired >= c.when.warmUp {
		c.start(h)
	}
	return c.held != 0
}

func (c *compiler) start(h *Hart) {
	if c.code == nil {
		if c.code = native.New(c.when.bytes); c.code == nil {
			c.wanted = false
			return
		}
		c.entries, c.tables = map[uint64]*entry{}, new(entryTables)
	}
	c.code.Reset()
	clear(c.entries)
	c.paused = jumpTarget{}
	clear(c.tables.recent[:])
	c.exits, c.waited, c.held = append(c.exits[:0], exit{}, exit{}), 0, 1<<40
	c.block.begin(h)
}

func (c *compiler) entry(pc uint64) *entry {
	slot := &c.tables.recent[pc/2%recentEntries]
	if e := *slot; e != nil && e.pc == pc {
		return e
	}
	e := c.entries[pc]
	if e == nil {
		e = &entry{pc: pc}
		c.entries[pc] = e
	}
	*slot = e
	return e
}

// dispatch is advance, by native code if the op has some.
func (h *Hart) dispatch(from *op, budget int) (*op, int) {
	c := &h.compiler
	// An op that is no instruction shares its pc with one that is. So does the op behind a breakpoint.
	if c.held == 0 || from.left == 0 || len(h.breakpoints) > 0 && budget == h.budget && h.breakpoints[from.pc] {
		return h.advance(from, budget, budget == h.budget)
	}
	switch e := c.entry(from.pc); {
	case e.address == 0:
		next, remaining := h.advance(from, budget, budget == h.budget)
		if e.visits < c.when.hot {
			e.length = max(e.length, uint8(min(budget-remaining, int(from.left))))
			if e.visits++; e.visits == c.when.hot && c.hasRoom() {
				c.block.compileEntry(e, from)
			}
		}
		return next, remaining
	case e.commit > c.commits:
		c.wait()
	case e.pc == c.unknownTarget && !e.isTarget:
		if c.hasRoom() {
			c.block.addTarget(e)
		}
	case int(e.length) > budget && h.budget-budget >= shortBatch:
		h.budget -= budget
		return nil, 0
	default:
		if int(e.length) <= h.credit(budget) {
			return h.runNative(e.address, budget)
		}
	}
	return h.advance(from, budget, budget == h.budget)
}

// credit keeps native code from the end of the trace's ring: an instruction leaves at most a word.
func (h *Hart) credit(budget int) int {
	return min(budget, int(isa.TraceWords-h.trace.Written%isa.TraceWords))
}

// resumeNative starts a Run where the last one paused, if it can, which spares looking that up.
func (h *Hart) resumeNative(budget int) (*op, int) {
	if paused := h.compiler.paused; paused.address != 0 && paused.pc == h.PC {
		return h.runNative(paused.address, budget)
	}
	return nil, budget
}

// hasRoom starts again from nothing if another block might not fit.
func (c *compiler) hasRoom() bool {
	if c.code.Room() < blockBytes {
		c.forget()
	}
	return c.held != 0
}

// wait counts a visit that the next commit would have spared.
func (c *compiler) wait() {
	if c.waited++; c.waited < c.when.commit {
		return
	}
	c.waited = 0
	if c.commits++; c.tables.jumps.Commit() != nil {
		c.wanted, c.held = false, 0
	}
}

// runNative is advance, from a compiled block.
func (h *Hart) runNative(from native.Address, remaining int) (*op, int) {
	c, x := &h.compiler, &h.X
	r := native.Registers{rHart: native.AddressOf(h), rTLB: native.AddressOf(h.memory.TLB)}
	copy(r[rGuests:], x[firstKept:])
	for credit := h.credit(remaining); ; {
		words := native.AddressOf(&h.trace.Words[h.trace.Written%isa.TraceWords])
		r[rTrace], r[rCredit] = words, uint64(credit)
		c.code.Run(from, &r)
		h.trace.Written += (r[rTrace] - words) / uint64(unsafe.Sizeof(h.trace.Words[0]))
		remaining -= credit - int(r[rCredit])
		// Most instructions leave no word, so there may be more credit now.
		if from, credit = native.Address(^r[rExit]), h.credit(remaining); int64(r[rExit]) >= 0 || credit <= int(r[rCredit]) {
			break
		}
	}
	copy(x[firstKept:], r[rGuests:])
	if int64(r[rExit]) < 0 {
		h.PC, c.paused = r[rNextPC], jumpTarget{r[rNextPC], from}
		if remaining == int(r[rCredit]) && h.budget-remaining >= shortBatch {
			h.budget, remaining = h.budget-remaining, 0
		}
		return nil, remaining
	}
	if r[rExit] <= unknownTargetExit {
		if h.PC = r[rNextPC]; r[rExit] == unknownTargetExit {
			c.unknownTarget = h.PC
		}
		return nil, remaining
	}

	taken := &c.exits[r[rExit]]
	p := taken.op
	h.PC, h.trace.Written, remaining = p.pc, h.trace.Written+uint64(taken.words), remaining+int(taken.unspent)
	switch {
	case taken.kind == always:
	case taken.visits == c.when.hot:
		c.wait()
	default:
		if taken.visits++; taken.visits == c.when.hot && c.hasRoom() {
			c.block.grow(*taken)
		}
	}
	return h.advance(p, remaining, false)
}
