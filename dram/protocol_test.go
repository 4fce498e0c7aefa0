package dram

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// sheet is a column of the data sheet, typed again here so that the checker shares nothing with the scheduler.
type sheet struct{ ck, cl, cwl, ras, rrd, faw event.Picoseconds }

var sheets = map[string]sheet{
	"DDR3-1066": {1875, 13125, 13125, 37500, 7500, 37500},
	"DDR3-1333": {1500, 13500, 13500, 36000, 6000, 30000},
	"DDR3-1600": {1250, 13750, 13750, 35000, 6000, 30000},
	"DDR3-1866": {1071, 13910, 13910, 34000, 5000, 27000},
}

const longAgo = -event.Second

type bankHistory struct {
	open             bool
	row              int32
	act, pre, rd, wr event.Picoseconds
}

type rankHistory struct {
	banks       [8]bankHistory
	acts        []event.Picoseconds
	ref, rd, wr event.Picoseconds
}

// checker reads commands in order of time and, for each, looks back at what the chips last saw.
// The scheduler works the other way round, pushing times forward.
type checker struct {
	sheet
	window     event.Picoseconds
	ranks      [2]rankHistory
	inWindow   map[event.Picoseconds]event.Picoseconds
	violations map[string]string // the first of each kind
	command    device.Issued
	bursts     []dataBurst
}

// dataBurst is the time for which a RD or WR drives the data bus.
type dataBurst struct {
	from event.Picoseconds
	by   device.Issued
}

// watchDataBus demands that one burst has ended before the next begins, with two clocks between different drivers.
func (k *checker) watchDataBus() {
	slices.SortStableFunc(k.bursts, func(a, b dataBurst) int { return cmp.Compare(a.from, b.from) })
	for i := 1; i < len(k.bursts); i++ {
		first, second := k.bursts[i-1].by, k.bursts[i].by
		gap := k.bursts[i].from - k.bursts[i-1].from - 4*k.ck
		k.command = second
		k.demand("data bus", gap >= 0)
		if first.Place.Rank != second.Place.Rank {
			k.demand(fmt.Sprintf("tCS from %v to %v", first.Command, second.Command), gap >= 2*k.ck)
		} else if first.Command == device.RD && second.Command == device.WR {
			k.demand("tRTW", gap >= 2*k.ck)
		}
	}
}

func check(commands []device.Issued, s sheet, window event.Picoseconds) map[string]string {
	k := checker{sheet: s, window: window, inWindow: map[event.Picoseconds]event.Picoseconds{}, violations: map[string]string{}}
	for i := range k.ranks {
		k.ranks[i] = rankHistory{rd: longAgo, wr: longAgo, ref: longAgo, acts: slices.Repeat([]event.Picoseconds{longAgo}, 4)}
		for j := range k.ranks[i].banks {
			k.ranks[i].banks[j] = bankHistory{act: longAgo, pre: longAgo, rd: longAgo, wr: longAgo}
		}
	}
	slices.SortStableFunc(commands, func(a, b device.Issued) int { return cmp.Compare(a.At, b.At) })
	for _, k.command = range commands {
		k.step()
	}
	k.watchDataBus()
	return k.violations
}

func (k *checker) demand(name string, holds bool) {
	if !holds && k.violations[name] == "" {
		k.violations[name] = fmt.Sprintf("%+v", k.command)
	}
}

func (k *checker) since(name string, earlier, least event.Picoseconds) {
	k.demand(name, k.command.At-earlier >= least)
}

func (k *checker) step() {
	const tWR, tWTR, tRTP, tRFC, tREFI = 15000, 7500, 7500, 260_000, 7_800_000
	burst := 4 * k.ck
	now, place := k.command.At, k.command.Place
	rank := &k.ranks[place.Rank]
	bank := &rank.banks[place.Bank]

	k.since("tRFC", rank.ref, tRFC)
	k.demand("tREFI", now-max(0, rank.ref) < tREFI+500*event.Nanosecond)
	if !k.command.Implied {
		k.inWindow[now/k.window] += k.ck
		k.demand("command bus", k.inWindow[now/k.window] <= k.window)
		delete(k.inWindow, now/k.window-1)
	}
	switch k.command.Command {
	case device.ACT:
		k.demand("ACT to an open bank", !bank.open)
		k.since("tRP", bank.pre, k.cl)
		k.since("tRRD", rank.acts[3], k.rrd)
		k.since("tFAW", rank.acts[0], k.faw)
		bank.open, bank.row, bank.act, rank.acts = true, place.Row, now, append(rank.acts[1:], now)
	case device.PRE:
		k.demand("PRE to a closed bank", bank.open)
		k.since("tRAS", bank.act, k.ras)
		k.since("tRTP", bank.rd, tRTP)
		k.since("tWR", bank.wr+k.cwl+burst, tWR)
		bank.open, bank.pre = false, now
	case device.REF:
		for _, b := range rank.banks {
			k.demand("REF with a row open", !b.open)
			k.since("tRP before REF", b.pre, k.cl)
		}
		rank.ref = now
	case device.RD, device.WR:
		k.demand("access to a row that is not open", bank.open && bank.row == place.Row)
		k.since("tRCD", bank.act, k.cl)
		if k.command.Command == device.RD {
			k.since("tBURST of RD", rank.rd, burst)
			k.since("tWTR", rank.wr+k.cwl+burst, tWTR)
			k.bursts = append(k.bursts, dataBurst{now + k.cl, k.command})
			bank.rd, rank.rd = now, now
		} else {
			k.since("tBURST of WR", rank.wr, burst)
			k.bursts = append(k.bursts, dataBurst{now + k.cwl, k.command})
			bank.wr, rank.wr = now, now
		}
	}
}

// randomTraffic sends phases of differing pace, locality, size and share of writes, and requires that every
// read is answered. It returns the commands.
func randomTraffic(t *testing.T, r *rig, requests int, seed uint64) []device.Issued {
	random := rand.New(rand.NewPCG(seed, 1))
	reads := 0
	for sent := 0; sent < requests; {
		gap := []int64{1, 8000, 30000, 400_000}[random.IntN(4)]
		span := []uint64{4 << 10, 256 << 10, 1 << 20, 8 << 30}[random.IntN(4)]
		writes, size := random.IntN(5), []isa.Bytes{64, 64, 16, 256}[random.IntN(4)]
		for end := sent + 200; sent < end; sent++ {
			request := Request{Address: random.Uint64N(span) &^ uint64(size-1), Size: size, Write: random.IntN(4) < writes}
			r.send(r.events.Now()+event.Picoseconds(random.Int64N(gap)), request)
			if !request.Write {
				reads++
			}
		}
	}
	r.finish()
	require.Equal(t, reads, len(r.answers), "reads answered")
	return r.commands
}

func TestAMillionRandomRequestsBreakNoRule(t *testing.T) {
	r := newRig(t, Default())
	assert.Empty(t, check(randomTraffic(t, r, 1_000_000, 1), sheets["DDR3-1600"], r.CommandWindow))
}

func TestNoGradeOrPolicyBreaksARule(t *testing.T) {
	for grade, s := range sheets {
		for i, policy := range []string{"open", "open_adaptive", "close", "close_adaptive"} {
			config := Default()
			config.Device, config.Controller.PagePolicy = grade, policy
			config.Geometry.Mapping = []string{"RoRaBaCo", "RoCoRaBa"}[i%2]
			config.Controller.Scheduler = []string{"frfcfs", "fcfs"}[i/3]
			config.Controller.ReadQueue, config.Controller.WriteQueue = 2+10*i, 3+20*i
			config.Controller.CommandWindow = s.ck << i
			s.cwl = s.cl + []event.Picoseconds{0, -4, -1, 7}[i]*s.ck
			config.Timing.CWL = &s.cwl
			r := newRig(t, config)
			assert.Empty(t, check(randomTraffic(t, r, 5000, 2), s, r.CommandWindow), "%s, %s", grade, policy)
		}
	}
}

func TestTheCheckerMissesNoRuleThatIsTakenOut(t *testing.T) {
	config := Default()
	rules := config.timing().Rules()
	for i, rule := range rules {
		r := newRig(t, config)
		r.connect(slices.Delete(slices.Clone(rules), i, i+1))
		r.watch()
		assert.Contains(t, check(randomTraffic(t, r, 10_000, 3), sheets[config.Device], r.CommandWindow), rule.Name)
	}

	config.Controller.CommandWindow = 1250
	r := newRig(t, config)
	r.channel.Bus.Slots = 100
	assert.Contains(t, check(randomTraffic(t, r, 10_000, 3), sheets[config.Device], r.CommandWindow), "command bus")
}
