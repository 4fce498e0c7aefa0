package engine

import (
	"math"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/internal/native/hit"
	"github.com/cyclesweep/cyclesweep/isa"
)

// This file decides when the memo is replayed by native code, and runs that; compile.go makes it. Native code does only
// the common case of a step. For anything else it leaves, and replay goes on in Go until it comes to another entry.

const (
	hotEnd       = 64  // visits to the end of a segment before the way there is compiled
	warmUp       = 512 // times that ends must get hot before any is, so that a short run makes no code
	commitVisits = 8   // and then for a Commit to be worth its cost, which grows with the code
	codeBytes    = 48 << 20
	pathBytes    = 1 << 18 // more than any one path takes
)

// The registers of native code. Those below rFar are scratch.
const (
	rFar     = iota + len(Scratch) // see Coder.reach
	rTables                        // their address
	rLate                          // the start of the segment, less tables.due
	rCredit                        // instructions that may still issue
	rWords                         // the address of Word 0
	rFetches                       // the L1I's count of uses
	rUses                          // the L1D's

	// On leaving:
	rAnswer, rExit = 0, 1
	// And to ask Go:
	rQuestion = rAnswer // its cycle, above its kind
	rOperands = 2       // and the next
	rResume   = 4       // where the answer is taken
)

// exit says where native code left: the number of a step times exits, plus one of these.
type exit uint32

const (
	unasked exit = iota
	answered
	asking      // Go is to answer, and native code goes on. The step itself is seldom in the host's cache, so it is not read
	outOfCredit // this and the next are an end that has taken its credit and done nothing else
	uncounted

	exits = 8
)

// tables are the data of native code.
type tables struct {
	due event.Cycles
	// seam stands in for the trace near the end of its ring, with the words in a straight line.
	seam isa.Trace
}

// wordReach is how far from the start of its segment native code can read the trace.
const wordReach = 96

// compiler is the state of native code for one engine.
type compiler struct {
	Coder
	hot       uint16 // hotEnd, or more than visits ever gets to
	forms     [1 << 8]func(*operands, *Coder)
	sequels   [1 << 8]func(*operands, uint64, *Coder)
	preludes  []func(*Coder)
	registers native.Registers
	seamAt    uint64 // the words written when the seam was filled

	paths
	counting []uint32 // ends
	waited   int
}

func (c *compiler) init(w *World) {
	c.world, c.hot = w, native.Patience[uint16](hotEnd)
	if w.machine.NoNative {
		c.hot = math.MaxUint16
	}
}

// Prelude has write called before any step is compiled into new code, for the subroutines that steps share.
func (w *World) Prelude(write func(*Coder)) { w.compiler.preludes = append(w.compiler.preludes, write) }

// Close gives back the memory of native code, and makes no more.
func (w *World) Close() {
	c := &w.compiler
	c.drop()
	c.Free()
	c.Code, c.hot = nil, math.MaxUint16
}

// Entries returns the number of steps at which a replay goes into native code.
func (w *World) Entries() int { return w.compiler.committedEntries }

// visit follows each time that Go has replayed an end hot times more.
func (c *compiler) visit(s *step) {
	end := as[segmentEnd](&s.operands)
	if end.visits = 0; c.hot == math.MaxUint16 || end.next == 0 || c.world.auditor != nil {
		return
	}
	if c.waited++; c.Code == nil && c.waited < native.Patience(warmUp) || !c.hasRoom() {
		return
	}
	c.compilePath(c.world.memo.index(s))
	if !c.staged {
		c.waited = 0
	} else if c.waited >= native.Patience(commitVisits+len(c.nodes)/256) {
		c.commit()
	}
}

// hasRoom starts the code, or starts it again if another path might not fit. It reports false if there can be none.
func (c *compiler) hasRoom() bool {
	if c.Code == nil {
		if c.Code = native.New(codeBytes); c.Code == nil {
			c.world.Close()
			return false
		}
		m := &c.world.machine
		c.tables, c.waited = new(tables), 0
		c.l1i = hit.Port{Cache: m.L1I.Native(), Count: native.Reg(rFetches)}
		c.l1d = hit.Port{Cache: m.L1D.Native(), Count: native.Reg(rUses)}
		c.registers[rTables] = native.AddressOf(c.tables)
	}
	if c.Room() < pathBytes {
		c.drop()
	}
	if len(c.nodes) == 0 {
		c.Reset()
		c.nodes, c.origin = append(c.nodes, node{}), c.Here()-1 // so that no entry is at zero
		for _, write := range c.preludes {
			write(&c.Coder)
		}
	}
	return true
}

func (c *compiler) commit() {
	if c.Commit() != nil {
		c.world.Close()
		return
	}
	for _, i := range c.entries[c.committedEntries:] {
		c.world.memo.steps[i].entry = true
	}
	for _, way := range c.newWays {
		*way.start = way.to
	}
	c.committedEntries, c.newWays, c.staged, c.waited = len(c.entries), c.newWays[:0], false, 0
}

// drop forgets all native code. It must come before steps move or go.
func (c *compiler) drop() {
	c.handInCounts()
	for _, i := range c.entries {
		c.world.memo.steps[i].entry = false
	}
	c.paths = paths{places: c.places[:0], nodes: c.nodes[:0], known: c.known[:0], entries: c.entries[:0]}
}

// handInCounts adds the replays of native code to those that the memo has yet to charge.
func (c *compiler) handInCounts() {
	m := &c.world.memo
	for _, i := range c.counting {
		end, count := as[segmentEnd](&m.steps[i].operands), c.count(i)
		if end.replays == 0 && *count != 0 {
			m.uncharged = append(m.uncharged, i)
		}
		end.replays += uint32(*count)
		*count = -1
	}
	c.counting = c.counting[:0]
}

// run replays from an entry. It returns the step at which it left, and the answer if that step has had one.
func (c *compiler) run(s *step) (last *step, answer uint64, asked bool) {
	w, r := c.world, &c.registers
	m := &w.machine
	if w.start+event.Cycles(s.cycle) >= m.due || c.blocked() || w.auditor != nil {
		return s, 0, false
	}
	words, room := c.straightWords()
	credit := uint64(min(w.available-lookahead, room)) // an instruction has at most a word
	r[rCredit], r[rWords] = credit, words
	for from := c.origin + native.Address(c.places[w.memo.index(s)].entry); ; from = native.Address(r[rResume]) {
		c.tables.due, r[rLate], r[rFetches], r[rUses] = m.due, uint64(w.start-m.due), *c.l1i.Uses, *c.l1d.Uses
		c.Run(from, r)
		w.start, *c.l1i.Uses, *c.l1d.Uses = m.due+event.Cycles(r[rLate]), r[rFetches], r[rUses]
		m.origin, words = m.origin+Word((r[rWords]-words)/wordBytes), r[rWords]
		if exit(r[rExit])%exits != asking {
			break
		}
		a := &w.answerers[kind(r[rQuestion])]
		r[rAnswer] = a.answer((*operands)(r[rOperands:]), a.part, w.start+event.Cycles(r[rQuestion]>>8))
		if c.blocked() {
			break
		}
	}
	w.available -= int(credit - r[rCredit])
	i, how := uint32(exit(r[rExit])/exits), exit(r[rExit])%exits
	if s = &w.memo.steps[i]; how >= outOfCredit {
		w.available += int(as[segmentEnd](&s.operands).instructions)
		if how == uncounted {
			c.counting = append(c.counting, i)
		}
	}
	return s, r[rAnswer], how == answered || how == asking
}

// blocked reports whether a cache refuses even hits, which native code does not look for.
func (c *compiler) blocked() bool { return *c.l1d.Blocked || *c.l1i.Blocked }

const wordBytes = uint64(unsafe.Sizeof(isa.Trace{}.Words[0]))

// straightWords returns the address of Word 0, and how far that can move with all in reach of it in a straight line.
func (c *compiler) straightWords() (address uint64, room int) {
	const near = 2 * wordReach
	trace, seam := c.world.machine.Trace, &c.tables.seam
	at := int(c.world.machine.origin+wordReach) % isa.TraceWords
	if at >= near {
		return native.AddressOf(&trace.Words[at-wordReach]), isa.TraceWords - at
	}
	if c.seamAt != trace.Written {
		c.seamAt = trace.Written
		copy(seam.Words[copy(seam.Words[:], trace.Words[isa.TraceWords-near:]):], trace.Words[:near])
		copy(seam.Bases[copy(seam.Bases[:], trace.Bases[isa.TraceWords-near:]):], trace.Bases[:near])
	}
	return native.AddressOf(&seam.Words[wordReach+at]), near - at
}
