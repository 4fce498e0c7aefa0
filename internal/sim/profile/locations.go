package profile

// place numbers a location. Zero is none.
type place int32

// location is an instruction within a chain of calls. There is one for each that has been met.
type location struct {
	pc     uint64
	caller context
	step   int32    // of its pc, in path.steps
	next   [2]place // what followed it lately, which spares most instructions a look-up
}

func (l *location) call() call { return call{l.caller, l.pc} }

// locations finds each by its call. It takes a third of the memory that a map would.
type locations struct {
	column[location]
	index []place // open addressing, at most half full
}

func newLocations() locations {
	l := locations{index: make([]place, 1<<10)}
	l.append(location{pc: 1}) // for place zero; no instruction is there
	return l
}

func (l *locations) get(at place) *location { return l.at(int32(at)) }

func (l *locations) home(key call) int {
	const goldenRatio = 0x9E3779B97F4A7C15
	return int((key.pc + uint64(key.caller)<<24) * goldenRatio >> 32 & uint64(len(l.index)-1))
}

func (l *locations) slot(key call) *place {
	for i := l.home(key); ; i++ {
		if slot := &l.index[i&(len(l.index)-1)]; *slot == 0 || l.get(*slot).call() == key {
			return slot
		}
	}
}

// find returns a call's location, new or not.
func (l *locations) find(key call) place {
	slot := l.slot(key)
	if *slot != 0 {
		return *slot
	}
	if *slot = place(l.append(location{pc: key.pc, caller: key.caller})); 2*int(l.length) > len(l.index) {
		l.index = make([]place, 2*len(l.index))
		for at := place(1); at < place(l.length); at++ {
			*l.slot(l.get(at).call()) = at
		}
	}
	return place(l.length - 1)
}
