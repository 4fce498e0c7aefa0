package engine

import (
	"math/bits"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/native"
)

// When the end of a segment gets hot, the path that leads there from its state is compiled, as far as it has not been.
// So the first path through a tree, which is likely to be the commonest, is straight code, and later ones hang off it.
//
// The code comes in stretches. One begins with an entry, which checks that no event is due before its last step, and
// runs to the end of the segment, to a question that only Go can answer, or to a cycle that brings signals.

// paths says what has been compiled.
type paths struct {
	origin  native.Address
	places  []place // by step
	nodes   []node  // from 1
	known   []knownExit
	waiting map[uint32][]native.Link // jumps that go to a step by way of Go
	ends    []uint32
	fans    []fanEnds
	path    []hop

	entries          []uint32 // the steps at which Go may enter
	committedEntries int
	newWays          []way // for the next commit
	staged           bool
}

type place struct {
	entry uint32 // from the origin, if a stretch begins here
	node  uint32
}

// node is a compiled step, with the jumps that it takes on an answer that it does not expect.
type node struct {
	unknown            native.Address // leaves with the answer
	other              native.Link    // the last of the comparisons with the answer, if that is no constant
	firstKnown, nKnown uint32
	compared           uint8
	fan                uint32 // from 1, once it has too many answers to compare; for an end, its counter
}

// knownExit is a jump that is taken only on one answer.
type knownExit struct {
	link   native.Link
	answer uint64
}

// A fan spreads the answers of a return or an indirect jump over chains of comparisons, by a hash.
type (
	fan     [fanWays]native.Address
	fanEnds [fanWays]native.Link
)

const fanWays, mostCompared = 32, 2

// way is the start of one of those chains.
type way struct {
	slot *native.Address
	to   native.Address
}

// hop is a step on a path. Unless it was asked, signals came first.
type hop struct {
	step   uint32
	asked  bool
	answer uint64
}

// findPath leaves in c.path the steps from a state to an end.
func (c *compiler) findPath(end uint32) {
	steps := c.world.memo.steps
	c.path = c.path[:0]
	for i := end; steps[i].kind != rootStep; i-- {
		s := &steps[i]
		if s.kind == otherAnswer || s.kind == otherSignals {
			i = as[runStart](&s.operands).parent
		}
		asked := !s.holdsSignals() && (s.kind == endStep || c.forms[steps[i].kind] != nil)
		c.path = append(c.path, hop{i, asked, s.answer})
	}
	slices.Reverse(c.path)
}

func (c *compiler) compilePath(end uint32) {
	if missing := len(c.world.memo.steps) - len(c.places); missing > 0 {
		c.places = append(c.places, make([]place, missing)...)
	}
	if c.places[end].node != 0 {
		return
	}
	c.findPath(end)
	c.staged = true
	running := false // the code so far runs on into what comes next
	for i, h := range c.path {
		if !h.asked || c.places[h.step].node != 0 {
			if running {
				c.goTo(h.step)
			}
			running = false
			continue
		}
		if !running {
			c.beginStretch(i)
		}
		running = c.compileStep(h)
	}
}

// beginStretch writes the entry to a hop of the path.
func (c *compiler) beginStretch(first int) {
	const worthEntering = 2 // steps before one that leaves
	i, last := c.path[first].step, first
	for last+1 < len(c.path) && c.path[last+1].asked {
		last++
	}
	if waiting, ok := c.waiting[i]; ok {
		c.Land(waiting...)
		delete(c.waiting, i)
	} else if first > 0 && c.path[first-1].asked {
		before := c.path[first-1]
		c.attach(&c.nodes[c.places[before.step].node], before.answer)
		c.compileSequel(before)
		c.leaveBy(before.step, unasked, c.leaving...)
	}
	c.places[i].entry = uint32(c.Here() - c.origin)
	if last+1 == len(c.path) || last+1-first >= worthEntering {
		c.entries = append(c.entries, i)
	}
	c.fetched = noLine
	c.leaving = append(c.leaving[:0], c.Branch(native.GreaterOrEqual, native.Reg(rLate), native.Const(-c.world.memo.steps[c.path[last].step].cycle)))
}

// attach makes one more answer of a compiled step lead to the next instruction.
func (c *compiler) attach(n *node, answer uint64) {
	if n.other != 0 {
		last := &n.other
		if n.compared == mostCompared && n.fan == 0 && len(c.fans) < maxFans {
			c.addFan(n)
		}
		if n.fan != 0 {
			index := (answer>>1 ^ answer>>6) % fanWays
			if last = &c.fans[n.fan-1][index]; *last == 0 {
				c.newWays = append(c.newWays, way{&c.tables.fans[n.fan-1][index], c.Here()})
			}
		}
		if *last != 0 {
			c.Land(*last)
		}
		*last = c.Branch(native.NotEqual, Scratch[0], native.Const(answer))
		c.Aim(*last, n.unknown)
		n.compared++
	}
	for _, k := range c.known[n.firstKnown:][:n.nKnown] {
		if k.answer == answer {
			c.Land(k.link)
		}
	}
}

func (c *compiler) addFan(n *node) {
	got, index, ways := Scratch[0], Scratch[1], &c.tables.fans[len(c.fans)]
	for i := range ways {
		ways[i] = n.unknown
	}
	c.fans = append(c.fans, fanEnds{})
	n.fan = uint32(len(c.fans))
	c.Land(n.other)
	c.Op32(native.ShiftRight, index, got, native.Const(bits.Len(fanWays-1)))
	c.Op32(native.Xor, index, index, got)
	c.Op32(native.And, index, index, native.Const((fanWays-1)<<1))
	c.JumpTo(At(&c.Coder, &ways[0]).Indexed(index, 4))
}

// compileStep reports whether the code runs on, with the hop's answer.
func (c *compiler) compileStep(h hop) bool {
	s := &c.world.memo.steps[h.step]
	c.places[h.step].node = uint32(len(c.nodes))
	c.nodes = append(c.nodes, node{firstKnown: uint32(len(c.known))})
	c.question = question{cycle: s.cycle, expected: h.answer, exits: c.exits[:0]}
	if s.kind == endStep {
		c.compileEnd(h.step, s)
	} else {
		c.forms[s.kind](&s.operands, &c.Coder)
		c.compileSequel(h)
	}

	n := &c.nodes[len(c.nodes)-1]
	c.leaveBy(h.step, unasked, c.leaving...)
	c.leaving = c.leaving[:0]
	c.In(native.Cold)
	for _, k := range c.exits {
		c.Land(k.link)
		c.Move(Scratch[0], native.Const(k.answer))
		c.leave(h.step, answered)
	}
	c.known, n.nKnown = append(c.known, c.exits...), uint32(len(c.exits))
	if n.other = c.other; n.other != 0 {
		n.unknown = c.Here()
		if c.sequels[s.kind] != nil {
			c.leaveBy(h.step, unasked, n.other)
		} else {
			c.leaveBy(h.step, answered, n.other)
		}
	}
	c.In(native.Hot)
	return c.resume != 0
}

func (c *compiler) compileSequel(h hop) {
	if s := &c.world.memo.steps[h.step]; c.sequels[s.kind] != nil {
		c.cycle = s.cycle
		c.sequels[s.kind](&s.operands, h.answer, &c.Coder)
	}
}

func (c *compiler) compileEnd(i uint32, s *step) {
	end, words := as[segmentEnd](&s.operands), native.Reg(rWords)
	c.nodes[len(c.nodes)-1].fan, c.ends = uint32(len(c.ends)), append(c.ends, i)
	*c.counter(i) = -1
	c.leaveBy(i, outOfCredit, c.Count(native.Reg(rCredit), -int32(end.instructions), native.LessOrEqual))
	c.leaveBy(i, uncounted, c.Count(At(&c.Coder, c.counter(i)), 1, native.Equal))
	c.Op(native.Add, native.Reg(rLate), native.Reg(rLate), native.Const(s.cycle))
	if end.words > 0 {
		c.Op(native.Add, words, words, native.Const(uint64(end.words)*wordBytes))
	}
	c.goTo(end.next)
}

func (c *compiler) counter(end uint32) *int32 {
	return &c.tables.replays[c.nodes[c.places[end].node].fan]
}

// goTo jumps to a step, by way of Go until a stretch begins there.
func (c *compiler) goTo(i uint32) {
	link := c.Jump()
	if entry := c.places[i].entry; entry != 0 {
		c.Aim(link, c.origin+native.Address(entry))
		return
	}
	if c.waiting == nil {
		c.waiting = map[uint32][]native.Link{}
	}
	c.waiting[i] = append(c.waiting[i], link)
	c.leaveBy(i, unasked, link)
}

// leaveBy aims links at a new way out.
func (c *compiler) leaveBy(i uint32, how exit, links ...native.Link) {
	if len(links) > 0 {
		defer c.In(c.In(native.Cold))
		c.Land(links...)
		c.leave(i, how)
	}
}

func (c *compiler) leave(i uint32, how exit) {
	c.Move(native.Reg(rExit), native.Const(exit(i)<<exitBits|how))
	c.Return()
}
