package cva6

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A group is one of the floating-point unit's blocks, in the order of their arbiter's inputs.
type group uint8

const (
	addGroup group = iota // multiplication too
	divideGroup
	compareGroup
	convertGroup
	groups
)

// A lane is a pipeline within a group. Only addition and comparison have one for each precision.
type lane struct {
	group     group
	precision uint8 // 1 for double
}

func laneOf(inst *engine.Inst) lane {
	l := lane{group: addGroup}
	switch {
	case inst.Class == isa.FloatDiv || inst.Class == isa.FloatSqrt:
		return lane{group: divideGroup}
	case inst.Flags&isa.Converts != 0:
		return lane{group: convertGroup}
	case inst.Class == isa.FloatMisc:
		l.group = compareGroup
	}
	if inst.Flags&isa.Single == 0 {
		l.precision = 1
	}
	return l
}

// A depth is how far an operation has gone into its lane.
type depth uint8

const (
	atInput         depth = iota // no other floating-point instruction issues while one is held here
	inFirstRegister              // where a division waits for the one before it
	deeper
)

// An arbiter is the pointer of a round-robin arbiter with up to four inputs.
type arbiter uint8

// grant chooses among a set of requests. Each level of its tree leans the way of one bit of the pointer.
func (a *arbiter) grant(requests uint8) uint8 {
	left := requests
	for _, favoured := range [...]uint8{0b0011 << (*a & 2), 0b0101 << (*a & 1)} {
		if left&favoured != 0 {
			left &= favoured
		}
	}
	if above := requests &^ (2<<*a - 1); above != 0 {
		requests = above
	}
	*a = arbiter(bits.TrailingZeros8(requests))
	return uint8(bits.TrailingZeros8(left))
}

// floatUnit is what the floating-point unit holds besides its operations, which stay in the scoreboard.
type floatUnit struct {
	amongGroups arbiter
	amongLanes  [groups]arbiter
}

// floatLatency returns the cycles that o takes if nothing is in its way.
func (p *Pipeline) floatLatency(o *operation) event.Cycles {
	l := &p.config.Latency
	byPrecision := func(double, single event.Cycles) event.Cycles {
		if o.inst.Flags&isa.Single != 0 {
			return single
		}
		return double
	}
	switch class := o.inst.Class; {
	case class == isa.FloatAdd:
		return byPrecision(l.FloatAdd, l.FloatAddSingle)
	case class == isa.FloatMul:
		return byPrecision(l.FloatMul, l.FloatMulSingle)
	case o.inst.Flags&isa.Converts != 0:
		return l.FloatConvert
	case class == isa.FloatMisc:
		return l.FloatMisc
	default:
		return l.Division(&o.inst.Shape, p.world.Value(o.word))
	}
}

// stepFloat writes back one result and moves the rest along their lanes. It reports whether another may issue.
func (p *Pipeline) stepFloat() (ready bool) {
	winner, found := p.arbitrate()
	var ahead [groups][2]*operation
	ready = true
	for i := range p.scoreboard {
		o := &p.scoreboard[i]
		if o.stage != floating {
			continue
		}
		l := laneOf(o.inst)
		switch before := ahead[l.group][l.precision]; {
		case found && l == winner && o.left == 1:
			o.finishIn(0)
			found = false
			continue
		case o.left > 1 && (before == nil || mayFollow(o, before, l.group)):
			o.left, o.depth = o.left-1, min(o.depth+1, deeper)
		case o.depth == atInput:
			ready = false
		}
		ahead[l.group][l.precision] = o
	}
	return ready
}

// mayFollow reports whether o can move up, given where the one before it in its lane has just moved to.
func mayFollow(o, before *operation, g group) bool {
	switch {
	case g != divideGroup || o.depth == deeper:
		return o.left-1 > before.left
	case o.depth == inFirstRegister:
		return before.left == 1 // it has left the divider for the output register
	default:
		return before.depth == deeper
	}
}

// arbitrate chooses among the lanes that have a result at their end.
func (p *Pipeline) arbitrate() (winner lane, found bool) {
	var asking uint8
	var lanes, occupied [groups]uint8
	for i := range p.scoreboard {
		if o := &p.scoreboard[i]; o.stage == floating {
			l := laneOf(o.inst)
			if o.left == 1 && occupied[l.group]>>l.precision&1 == 0 {
				asking |= 1 << l.group
				lanes[l.group] |= 1 << l.precision
			}
			occupied[l.group] |= 1 << l.precision
		}
	}
	if asking == 0 {
		return lane{}, false
	}
	g := group(p.amongGroups.grant(asking))
	return lane{g, p.amongLanes[g].grant(lanes[g])}, true
}
