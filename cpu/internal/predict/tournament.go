package predict

import "math/bits"

const (
	tagMask    = 1<<16 - 1
	pathLength = 3
	// pathHistory is how much of the global history goes into the index of an indirect target.
	pathHistory = 1<<13 - 1
)

// tournament is gem5's default predictor. Histories change at prediction and are repaired after a wrong path;
// counters train later. Tables are indexed by 4-byte word, so two compressed branches may share entries.
type tournament struct {
	history        uint32
	localHistories []uint32
	local          []counter
	global         []globalEntry
	targets        []target
	targetTagShift uint8
	stack          []uint64 // circular: overflow loses the oldest
	top            int
	indirect       indirectTargets
}

// target is empty while it is zero.
type target struct {
	address uint64
	tag     uint64
}

func newTournament(c TournamentConfig) tournament {
	setBits := bits.Len(uint(c.IndirectSets)) - 1
	return tournament{
		localHistories: make([]uint32, c.LocalHistories),
		local:          make([]counter, c.LocalCounters),
		global:         make([]globalEntry, c.GlobalCounters),
		targets:        make([]target, c.Targets),
		targetTagShift: uint8(bits.Len(uint(c.Targets)) + 1),
		stack:          make([]uint64, c.ReturnStack),
		indirect:       indirectTargets{sets: make([][2]target, c.IndirectSets), pathShift: setBits / pathLength, random: newLibcRandom()},
	}
}

// predict works in bits, not booleans: a branch on what it finds would be as hard on the host as on the guest.
func (t *tournament) predict(made *prediction, end uint64, stats *Stats) uint64 {
	pc, seen := made.pc, t.history
	e := entry(t.targets, pc>>2)
	known, taken := e.address, bit(e.tag == t.targetTag(pc))
	stats.TargetHits += uint64(taken)
	made.global = seen
	if made.kind&Conditional != 0 {
		history := entry(t.localHistories, pc>>2)
		made.local, made.vote = *history, poll(*entry(t.global, uint64(seen)), *entry(t.local, uint64(*history)), taken)
		taken = made.vote.taken()
		*history = *history<<1 | uint32(taken)
	} else {
		known = t.predictJump(made, end, known*uint64(taken))
		taken = bit(known != 0)
		made.vote = vote(0).went(taken)
	}
	t.history = seen<<1 | uint32(taken)
	return FallThrough + (known-FallThrough)*uint64(taken)
}

func (t *tournament) targetTag(pc uint64) uint64 { return pc>>(t.targetTagShift&63)&tagMask + 1 }

// predictJump prefers the return stack or the indirect table to what the target buffer knows.
func (t *tournament) predictJump(made *prediction, end, known uint64) uint64 {
	switch {
	case made.kind&Call != 0:
		t.moveTop(1)
		t.stack[t.top] = end
	case made.kind&Return != 0:
		made.popped = t.stack[t.top]
		t.moveTop(-1)
		if made.popped != 0 {
			known = made.popped
		}
	}
	if usesPath(made) {
		if found := t.indirect.find(made); found != 0 {
			known = found
		}
		if known != 0 {
			end = known
		}
		t.indirect.push(end)
	}
	return known
}

func (t *tournament) moveTop(by int) {
	switch t.top += by; t.top {
	case -1:
		t.top = len(t.stack) - 1
	case len(t.stack):
		t.top = 0
	}
}

func (t *tournament) undo(made *prediction) {
	t.history = made.global
	switch {
	case made.kind&Conditional != 0:
		*entry(t.localHistories, made.pc>>2) = made.local
	case made.kind&Call != 0:
		t.moveTop(-1)
	case made.kind&Return != 0:
		t.moveTop(1)
		t.stack[t.top] = made.popped
	}
	if usesPath(made) {
		t.indirect.last--
	}
}

func (t *tournament) correct(made *prediction, next uint64) {
	t.history = made.global<<1 | uint32(made.vote.taken())
	if made.kind&Conditional != 0 {
		*entry(t.localHistories, made.pc>>2) = made.local<<1 | uint32(made.vote.taken())
	}
	switch {
	case made.vote.taken() == 0:
	case made.kind&Indirect == 0:
		*entry(t.targets, made.pc>>2) = target{address: next, tag: t.targetTag(made.pc)}
	case usesPath(made):
		t.indirect.last--
		t.indirect.learn(made, next)
		t.indirect.push(next)
	}
}

func (t *tournament) train(made *prediction) {
	global, local := entry(t.global, uint64(made.global)), entry(t.local, uint64(made.local))
	*global, *local = rules.global[uint8(made.vote)|uint8(*global)], rules.local[uint8(made.vote)|uint8(*local)]
}
