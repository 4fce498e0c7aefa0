package engine

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/native"
)

// When the end of a segment gets hot, the path that leads there from its state is compiled, as far as it has not been.
// So the first path through a tree, which is likely to be the commonest, is straight code, and later ones hang off it.
//
// The code comes in blocks. One begins with an entry, which checks that no event is due before its last step. It
// runs to the end of the segment, to a question that only Go can answer, or to a cycle that brings signals.

// paths says what has been compiled.
type paths struct {
	origin  native.Address
	places  []place // by step
	nodes   []node  // from 1
	known   []knownExit
	waiting map[uint32][]native.Link // jumps that go to a step by way of Go
	fans    []*fan
	counts  []*[countsAtOnce]int32 // of replays, for each end. One is -1 unless it is in compiler.counting
	ends    uint32
	path    []hop
	horizon int16 // the last cycle of the block being compiled

	entries          []uint32 // the steps at which Go may enter
	committedEntries int
	newWays          []way // for the next commit
	staged           bool
}

const countsAtOnce = 1024

type place struct {
	entry uint32 // from the origin, if a block begins here
	node  uint32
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
	running, checked := false, false // the code so far runs on into what comes next; and no event can be due there
	for i, h := range c.path {
		if !h.asked || c.places[h.step].node != 0 {
			if running {
				c.goTo(h.step)
			}
			running = false
			continue
		}
		if !running {
			c.join(i)
		}
		if !running || !checked {
			c.beginBlock(i)
		}
		running, checked = c.compileStep(h), c.hasForm(h)
	}
}

func (c *compiler) hasForm(h hop) bool { return c.forms[c.world.memo.steps[h.step].kind] != nil }

// join makes the older code that leads to a hop of the path come to the next instruction.
func (c *compiler) join(i int) {
	step := c.path[i].step
	if waiting, ok := c.waiting[step]; ok {
		for _, jump := range slices.Backward(waiting) {
			c.Follow(jump)
		}
		delete(c.waiting, step)
	} else if i > 0 && c.path[i-1].asked {
		before := c.path[i-1]
		c.attach(&c.nodes[c.places[before.step].node], before.answer)
		c.compileSequel(before)
	}
}

// beginBlock writes the entry to a hop of the path.
func (c *compiler) beginBlock(first int) {
	i, last := c.path[first].step, first
	for last+1 < len(c.path) && c.path[last+1].asked && c.hasForm(c.path[last]) {
		last++
	}
	c.horizon = c.world.memo.steps[c.path[last].step].cycle
	c.places[i].entry, c.entries = uint32(c.Here()-c.origin), append(c.entries, i)
	c.leaveBy(i, unasked, c.ifDue())
}

// ifDue jumps if an event comes before the block is over.
func (c *compiler) ifDue() native.Link {
	return c.Branch(native.GreaterOrEqual, native.Reg(rLate), native.Const(-c.horizon))
}

// compileStep reports whether the code runs on, with the hop's answer.
func (c *compiler) compileStep(h hop) bool {
	s := &c.world.memo.steps[h.step]
	c.places[h.step].node = uint32(len(c.nodes))
	c.nodes = append(reserve(c.nodes, 1, MaxSteps), node{})
	c.question = question{cycle: s.cycle, expected: h.answer, answers: c.answers[:0], leaving: c.leaving[:0]}
	switch form := c.forms[s.kind]; {
	case s.kind == endStep:
		c.compileEnd(h.step, s)
		return false
	case form == nil:
		c.askGo(h.step, s)
		c.Answer(Scratch[0])
	default:
		form(&s.operands, &c.Coder)
	}
	c.In(native.Cold)
	c.compileOtherAnswers(h.step, s)
	c.In(native.Hot)
	c.compileSequel(h)
	return c.resume != 0
}

// compileOtherAnswers writes the ways out of a step. Later paths aim them anew.
func (c *compiler) compileOtherAnswers(i uint32, s *step) {
	n, how := &c.nodes[len(c.nodes)-1], answered
	n.other[0], n.firstKnown, n.known = c.other, uint32(len(c.known)), uint8(len(c.answers))
	c.known = append(c.known, c.answers...)
	for _, k := range c.answers {
		c.Land(k.link)
		c.Move(Scratch[0], native.Const(k.answer))
		c.leave(i, answered)
	}
	if c.sequels[s.kind] != nil {
		how = unasked
		c.leaveBy(i, unasked, c.leaving...)
	} else if len(c.leaving) > 0 {
		c.Land(c.leaving...)
		c.askGo(i, s)
		if c.resume == 0 {
			n.other[1] = c.Jump()
		} else {
			n.other[1] = c.Branch(native.NotEqual, Scratch[0], native.Const(c.expected))
			due := c.ifDue()
			c.Aim(c.Jump(), c.resume)
			c.Land(due)
		}
	}
	n.unknown = c.Here()
	c.landChain(n.other)
	c.leave(i, how)
}

// askGo has Go answer a step, and runs on with the answer. Events may then be due that were not before.
func (c *compiler) askGo(i uint32, s *step) {
	c.Move(native.Reg(rQuestion), native.Const(int(s.cycle)<<8|int(s.kind)))
	c.Move(native.Reg(rOperands), native.Const(s.operands[0]))
	c.Move(native.Reg(rOperands+1), native.Const(s.operands[1]))
	resume := c.Point(native.Reg(rResume))
	c.leave(i, asking)
	c.Land(resume)
}

func (c *compiler) compileSequel(h hop) {
	if s := &c.world.memo.steps[h.step]; c.sequels[s.kind] != nil {
		c.sequels[s.kind](&s.operands, h.answer, &c.Coder)
	}
}

func (c *compiler) compileEnd(i uint32, s *step) {
	end := as[segmentEnd](&s.operands)
	if c.ends%countsAtOnce == 0 {
		c.counts = append(c.counts, new([countsAtOnce]int32))
	}
	c.nodes[len(c.nodes)-1].number = c.ends
	c.ends++
	*c.count(i) = -1
	c.leaveBy(i, outOfCredit, c.Count(native.Reg(rCredit), -int32(end.instructions), native.LessOrEqual))
	c.leaveBy(i, uncounted, c.Count(At(&c.Coder, c.count(i)), 1, native.Equal))
	c.Update(native.Add, native.Reg(rLate), native.Const(s.cycle))
	if end.words > 0 {
		c.Update(native.Add, native.Reg(rWords), native.Const(uint64(end.words)*wordBytes))
	}
	c.goTo(end.next)
}

func (c *compiler) count(end uint32) *int32 {
	number := c.nodes[c.places[end].node].number
	return &c.counts[number/countsAtOnce][number%countsAtOnce]
}

// goTo jumps to a step, by way of Go until a block begins there.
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
