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
	horizon int16 // the last cycle of the stretch being compiled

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
	unknown                  native.Address // where the comparisons end
	asks, leaves             native.Address // has Go answer; leaves with Go's answer
	other                    native.Link    // the last of the comparisons with the answer, if that is no constant
	otherFromGo              native.Link    // and of those with an answer that Go gave
	firstKnown, nKnown       uint32
	compared, comparedFromGo uint8
	fan                      uint32 // from 1, once it has too many answers to compare; for an end, its counter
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

const fanWays, mostCompared, mostComparedFromGo = 32, 2, 12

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
		c.path = append(c.path, hop{i, !s.holdsSignals(), s.answer})
	}
	slices.Reverse(c.path)
}

func (c *compiler) compilePath(end uint32) {
	if missing := len(c.world.memo.steps) - len(c.places); missing > 0 {
		c.places = extend(c.places, missing, MaxSteps)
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
	steps, i, last := c.world.memo.steps, c.path[first].step, first
	for last+1 < len(c.path) && c.path[last+1].asked && c.forms[steps[c.path[last].step].kind] != nil {
		last++
	}
	if waiting, ok := c.waiting[i]; ok {
		c.Land(waiting...)
		delete(c.waiting, i)
	} else if first > 0 && c.path[first-1].asked {
		before := c.path[first-1]
		n := &c.nodes[c.places[before.step].node]
		c.attach(n, before.answer)
		c.compileSequel(before)
		c.resume = 0
		c.askGo(before.step)
		c.attachToGo(n, before.answer)
	}
	c.places[i].entry, c.entries, c.horizon = uint32(c.Here()-c.origin), append(c.entries, i), steps[c.path[last].step].cycle
	c.leaveBy(i, unasked, c.ifDue())
}

// ifDue jumps if an event comes before the stretch is over.
func (c *compiler) ifDue() native.Link {
	return c.Branch(native.GreaterOrEqual, native.Reg(rLate), native.Const(-c.horizon))
}

// attachToGo is attach for when Go has answered.
func (c *compiler) attachToGo(n *node, answer uint64) {
	if n.otherFromGo == 0 || n.comparedFromGo == mostComparedFromGo {
		return
	}
	n.comparedFromGo++
	here := c.Here()
	defer c.In(c.In(native.Cold))
	c.Land(n.otherFromGo)
	c.Aim(c.Branch(native.Equal, Scratch[0], native.Const(answer)), here)
	n.otherFromGo = c.Jump()
	c.Aim(n.otherFromGo, n.leaves)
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
	c.nodes = append(reserve(c.nodes, 1, MaxSteps), node{firstKnown: uint32(len(c.known))})
	c.question = question{cycle: s.cycle, expected: h.answer, answers: c.answers[:0]}
	switch form := c.forms[s.kind]; {
	case s.kind == endStep:
		c.compileEnd(h.step, s)
		return false
	case form == nil:
		c.Leave()
	default:
		form(&s.operands, &c.Coder)
		c.compileSequel(h)
	}

	n := &c.nodes[len(c.nodes)-1]
	if c.In(native.Hot); c.resume != 0 {
		c.resume = c.Here() // past any sequel
	}
	c.In(native.Cold)
	for _, k := range c.answers {
		c.Land(k.link)
		c.Move(Scratch[0], native.Const(k.answer))
		c.leave(h.step, answered)
	}
	c.known, n.nKnown = append(c.known, c.answers...), uint32(len(c.answers))
	if n.other = c.other; c.sequels[s.kind] != nil {
		c.LeaveBy(n.other)
		c.askGo(h.step)
		n.unknown = n.asks
	} else if c.askGo(h.step); n.other != 0 {
		n.unknown = c.Here()
		c.leaveBy(h.step, answered, n.other)
	}
	c.In(native.Hot)
	return c.resume != 0
}

// askGo aims the jumps by which a form leaves at code that has Go answer.
func (c *compiler) askGo(i uint32) {
	n, s := &c.nodes[c.places[i].node], &c.world.memo.steps[i]
	if n.asks == 0 && len(c.leaving) > 0 {
		defer c.In(c.In(native.Cold))
		resume := c.Here()
		if c.resume == 0 {
			n.otherFromGo = c.Jump()
		} else {
			n.otherFromGo = c.Branch(native.NotEqual, Scratch[0], native.Const(c.expected))
			due := c.ifDue()
			c.Aim(c.Jump(), c.resume)
			c.Land(due)
		}
		n.leaves = c.Here()
		c.Aim(n.otherFromGo, n.leaves)
		c.leave(i, answered)
		n.asks = c.Here()
		c.Move(native.Reg(rQuestion), native.Const(int(s.cycle)<<8|int(s.kind)))
		c.Move(native.Reg(rOperands), native.Const(s.operands[0]))
		c.Move(native.Reg(rOperands+1), native.Const(s.operands[1]))
		c.Move(native.Reg(rResume), native.Const(resume-c.origin))
		c.leave(i, asking)
	}
	for _, link := range c.leaving {
		c.Aim(link, n.asks)
	}
	c.leaving = c.leaving[:0]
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
	c.Move(native.Reg(rExit), native.Const(exit(i)*exits+how))
	c.Return()
}
