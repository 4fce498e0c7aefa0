package predict

// globalEntry is two counters: the direction, and above it the chooser, which trusts that direction when it is high.
type globalEntry uint8

// vote is what a branch's counters said and which way it went, in the bits above those of a globalEntry.
type vote uint8

const (
	wentTaken vote = 1 << (4 + iota)
	localTaken
	globalTaken
	polled // as only a conditional branch is
)

func (v vote) taken() direction { return direction(v / wentTaken & 1) }

func (v vote) went(taken direction) vote { return v&^wentTaken | vote(taken)*wentTaken }

// poll predicts a conditional branch, which cannot be taken unless it has a target.
func poll(global globalEntry, local counter, hasTarget direction) vote {
	return rules.votes[(uint8(global)<<3|uint8(local)<<1|uint8(hasTarget))%uint8(len(rules.votes))]
}

// ruleTables are the tournament's rules for every value of its counters, so that applying one takes no branch.
type ruleTables struct {
	votes  [1 << 7]vote        // see poll
	global [1 << 8]globalEntry // after training, by a vote and the entry
	local  [1 << 8]counter     // likewise
}

var rules = func() (r ruleTables) {
	for i := range r.votes {
		chooser, global, local, hasTarget := counter(i>>5), counter(i>>3&3), counter(i>>1&3), direction(i&1)
		trusted := local
		if chooser.high() != 0 {
			trusted = global
		}
		r.votes[i] = (polled | vote(local.high())*localTaken | vote(global.high())*globalTaken).went(trusted.high() & hasTarget)
	}
	for i := range r.global {
		v, chooser, global, local := vote(i), counter(i>>2&3), counter(i&3), counter(i&3)
		global.train(v.taken())
		if v&polled != 0 {
			local.train(v.taken())
		}
		if byLocal := bit(v&localTaken != 0); byLocal != bit(v&globalTaken != 0) {
			chooser.train(byLocal ^ v.taken())
		}
		r.global[i], r.local[i] = globalEntry(chooser<<2|global), local
	}
	return r
}()
