// Package device models the DDR3 chips of one channel: where an address lives, which rows are open, and when
// each command may next be given. It decides nothing; that is the controller's job.
package device

import "github.com/cyclesweep/cyclesweep/event"

// Timing holds a part's timings under their data sheet names, less the leading t.
type Timing struct {
	CK, Burst             event.Picoseconds
	RCD, CL, CWL, RP, RAS event.Picoseconds
	RRD, FAW              event.Picoseconds
	WR, WTR, RTP, RTW, CS event.Picoseconds
	RFC, REFI             event.Picoseconds
}

// ClocksPerBurst is how long eight beats take at two beats a clock.
const ClocksPerBurst = 4

// Grade returns the timings of Micron's MT41J512M8 (4 Gbit, x8, 1 KiB pages) in the named speed grade.
func Grade(name string) (Timing, bool) {
	var t Timing
	switch name {
	case "DDR3-1066": // MT41J512M8-187E, 7-7-7
		t = Timing{CK: 1875, CL: 13125, RAS: 37500, RRD: 7500, FAW: 37500}
	case "DDR3-1333": // MT41J512M8-15E, 9-9-9
		t = Timing{CK: 1500, CL: 13500, RAS: 36000, RRD: 6000, FAW: 30000}
	case "DDR3-1600": // MT41J512M8-125, 11-11-11, which is gem5's DDR3_1600_8x8
		t = Timing{CK: 1250, CL: 13750, RAS: 35000, RRD: 6000, FAW: 30000}
	case "DDR3-1866": // MT41J512M8-107, 13-13-13
		t = Timing{CK: 1071, CL: 13910, RAS: 34000, RRD: 5000, FAW: 27000}
	default:
		return Timing{}, false
	}
	t.RCD, t.RP, t.CWL = t.CL, t.CL, t.CL
	t.Burst, t.RTW, t.CS = ClocksPerBurst*t.CK, 2*t.CK, 2*t.CK
	t.WR, t.WTR, t.RTP = 15000, 7500, 7500
	t.RFC, t.REFI = 260*event.Nanosecond, 7800*event.Nanosecond
	return t, true
}

// Command is a DDR3 command.
type Command uint8

// The commands.
const (
	ACT Command = iota
	PRE
	RD
	WR
	REF
	commands
)

func (c Command) String() string { return [commands]string{"ACT", "PRE", "RD", "WR", "REF"}[c] }

type scope uint8

const (
	sameBank scope = iota
	sameRank
	otherRanks
	fourthLatest // the same rank, counted from its fourth latest ACT
	scopes
)

// A Rule reads "after this command, those wait so long, within this scope".
type Rule struct {
	Name  string
	after []Command
	next  []Command
	in    scope
	wait  event.Picoseconds
}

// Rules returns the spacing of commands.
func (t Timing) Rules() []Rule {
	var (
		act, pre, ref = []Command{ACT}, []Command{PRE}, []Command{REF}
		rd, wr, rdwr  = []Command{RD}, []Command{WR}, []Command{RD, WR}
	)
	return []Rule{
		{Name: "tRCD", after: act, next: rdwr, in: sameBank, wait: t.RCD},
		{Name: "tRAS", after: act, next: pre, in: sameBank, wait: t.RAS},
		{Name: "tRRD", after: act, next: act, in: sameRank, wait: t.RRD},
		{Name: "tFAW", after: act, next: act, in: fourthLatest, wait: t.FAW},
		{Name: "tRP", after: pre, next: act, in: sameBank, wait: t.RP},
		{Name: "tRP before REF", after: pre, next: ref, in: sameRank, wait: t.RP},
		{Name: "tRTP", after: rd, next: pre, in: sameBank, wait: t.RTP},
		{Name: "tWR", after: wr, next: pre, in: sameBank, wait: t.CWL + t.Burst + t.WR},
		{Name: "tBURST of RD", after: rd, next: rd, in: sameRank, wait: t.Burst},
		{Name: "tBURST of WR", after: wr, next: wr, in: sameRank, wait: t.Burst},
		{Name: "tRTW", after: rd, next: wr, in: sameRank, wait: t.turn(t.CL-t.CWL, t.RTW)},
		{Name: "tWTR", after: wr, next: rd, in: sameRank, wait: t.CWL + t.Burst + t.WTR},
		{Name: "tCS from RD to RD", after: rd, next: rd, in: otherRanks, wait: t.Burst + t.CS},
		{Name: "tCS from WR to WR", after: wr, next: wr, in: otherRanks, wait: t.Burst + t.CS},
		{Name: "tCS from RD to WR", after: rd, next: wr, in: otherRanks, wait: t.turn(t.CL-t.CWL, t.CS)},
		{Name: "tCS from WR to RD", after: wr, next: rd, in: otherRanks, wait: t.turn(t.CWL-t.CL, t.CS)},
		{Name: "tRFC", after: ref, next: []Command{ACT, REF}, in: sameRank, wait: t.RFC},
	}
}

// turn returns the spacing of two commands that leaves a gap between their data, when the data of the first lags
// its command by so much more than that of the second does.
func (t Timing) turn(moreLag, gap event.Picoseconds) event.Picoseconds {
	return t.Burst + max(0, moreLag+gap)
}

// TurnTo returns the least that a change of the data bus to RD or WR adds to the spacing of commands.
func (t Timing) TurnTo(column Command) event.Picoseconds {
	if column == WR {
		return t.turn(t.CL-t.CWL, min(t.RTW, t.CS)) - t.Burst
	}
	return min(t.WTR, t.turn(t.CWL-t.CL, t.CS)-t.Burst)
}
