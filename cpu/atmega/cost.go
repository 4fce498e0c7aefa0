package atmega

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/avr"
)

// cost is a row of the data sheet's instruction set summary.
type cost struct {
	cycles        event.Cycles
	class         string // in the instruction mix
	cause         string // in the CPI stack, of every cycle but the first
	flash         uint64 // accesses: the instruction's words, those that it skips, and what LPM reads
	reads, writes uint64 // bytes of SRAM
}

// interruptEntry is charged as one more kind of instruction, which counts in no mix.
const interruptEntry = avr.Kinds

var costs = [avr.Kinds + 1]cost{
	avr.ALU:           {1, "int_alu", "base", 1, 0, 0},
	avr.WordALU:       {2, "int_alu", "base", 1, 0, 0},
	avr.Multiply:      {2, "int_mul", "multiply", 1, 0, 0},
	avr.NotTaken:      {1, "branch", "branch", 1, 0, 0},
	avr.Taken:         {2, "branch", "branch", 1, 0, 0},
	avr.SkippedShort:  {2, "branch", "branch", 2, 0, 0},
	avr.SkippedLong:   {3, "branch", "branch", 3, 0, 0},
	avr.JumpShort:     {2, "jump", "branch", 1, 0, 0},
	avr.JumpLong:      {3, "jump", "branch", 2, 0, 0},
	avr.CallShort:     {3, "jump", "branch", 1, 0, 2},
	avr.CallLong:      {4, "jump", "branch", 2, 0, 2},
	avr.Return:        {4, "jump", "branch", 1, 2, 0},
	avr.LoadProgram:   {3, "load", "load", 2, 0, 0},
	avr.StoreProgram:  {1, "system", "base", 1, 0, 0},
	avr.InOut:         {1, "io", "base", 1, 0, 0},
	avr.ChangeIOBit:   {2, "io", "store", 1, 0, 0},
	avr.Control:       {1, "system", "base", 1, 0, 0},
	avr.Load:          {2, "load", "load", 1, 1, 0},
	avr.LoadDirect:    {2, "load", "load", 2, 1, 0},
	avr.Store:         {2, "store", "store", 1, 0, 1},
	avr.StoreDirect:   {2, "store", "store", 2, 0, 1},
	avr.LoadIO:        {2, "io", "load", 1, 0, 0},
	avr.LoadDirectIO:  {2, "io", "load", 2, 0, 0},
	avr.StoreIO:       {2, "io", "store", 1, 0, 0},
	avr.StoreDirectIO: {2, "io", "store", 2, 0, 0},
	interruptEntry:    {4, "", "interrupt", 0, 0, 2},
}

// wakeUp is what an interrupt takes on top of its entry, when the core is asleep.
const wakeUp event.Cycles = 4

func (c cost) sramWait(config Config) event.Cycles {
	return event.Cycles(c.reads+c.writes) * config.SRAMWaitStates
}

func (c cost) flashWait(config Config) event.Cycles {
	return event.Cycles(c.flash) * config.FlashWaitStates
}

// Profile counts what the core does while the profile is among those of Core.Profiles.
type Profile struct {
	Sites [avr.FlashBytes / 2]Site // by the address of a word
	kinds [len(costs) + 1]uint64   // and then the cycles asleep
	// The first used of these are the words whose sites are not zero.
	words [avr.FlashBytes / 2]uint16
	used  int
}

const asleep = len(costs)

// charge adds some cycles, never none, to a site.
func (p *Profile) charge(word uint16, instructions uint64, cycles event.Cycles) {
	site := &p.Sites[word]
	if site.Cycles == 0 {
		p.words[uint16(p.used)] = word
		p.used++
	}
	site.Instructions += instructions
	site.Cycles += cycles
}

// Collect visits and clears every site that has cost something, and returns the running counts for Config.Totals.
func (p *Profile) Collect(visit func(word uint16, site Site)) (counts []uint64) {
	for _, word := range p.words[:p.used] {
		visit(word, p.Sites[word])
		p.Sites[word] = Site{}
	}
	p.used = 0
	return p.kinds[:]
}

// Site is what was spent on one instruction.
type Site struct {
	Instructions uint64
	Cycles       event.Cycles
}

// Totals are a profile added up.
type Totals struct {
	Causes                map[string]event.Cycles
	Mix                   map[string]uint64
	SRAMReads, SRAMWrites uint64 // bytes, return addresses included
	Interrupts            uint64
}

// Totals adds up the profile of a core with the given configuration.
//
// Deprecated: it is for the simulator, which gives these figures in a run's record.
func (p *Profile) Totals(config Config) Totals { return config.Totals(p.kinds[:]) }

// Totals adds up counts from Profile.Collect, or their gain over some time.
func (config Config) Totals(counts []uint64) Totals {
	var kinds [asleep + 1]uint64
	copy(kinds[:], counts)
	t := Totals{Causes: map[string]event.Cycles{}, Mix: map[string]uint64{}, Interrupts: kinds[interruptEntry]}
	charge := func(cause string, cycles event.Cycles) {
		if cause != "" {
			t.Causes[cause] += cycles
		}
	}
	charge("idle", event.Cycles(kinds[asleep]))
	for kind, count := range kinds[:asleep] {
		c, times := costs[kind], event.Cycles(count)
		if count > 0 && kind != interruptEntry {
			t.Mix[c.class] += count
			charge("base", times)
			c.cycles--
		}
		charge(c.cause, times*c.cycles)
		charge("sram_wait", times*c.sramWait(config))
		charge("flash_wait", times*c.flashWait(config))
		t.SRAMReads += count * c.reads
		t.SRAMWrites += count * c.writes
	}
	return t
}
