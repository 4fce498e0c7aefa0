package dram

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
)

type step struct {
	at      event.Picoseconds // after the scenario's start
	request Request
}

// lastAnswer plays the steps on a controller that writes at once and serves in order, and returns the time
// from the start to the answer of the last read.
func lastAnswer(t *testing.T, change func(*Config), steps []step) event.Picoseconds {
	const start = 1000 * ns
	config := Default()
	config.Controller.WriteLow, config.Controller.Scheduler = 0, "fcfs"
	change(&config)
	r := newRig(t, config)
	for _, s := range steps {
		r.send(start+s.at, s.request)
	}
	r.finish()
	return r.answers[len(r.answers)-1] - start
}

// Each figure is worked out by hand. A read of a closed bank takes tRCD + tCL + tBURST + 20 ns = 52.5 ns.
func TestEachTimingKeyMovesAnAnswerByItsOwnAmount(t *testing.T) {
	first := step{0, read(0, 0, 0, 0)}
	var (
		closed      = []step{first}
		hit         = []step{first, {100 * ns, read(0, 0, 0, 1)}}
		conflict    = []step{first, {100 * ns, read(0, 0, 1, 0)}}
		early       = []step{first, {0, read(0, 0, 1, 0)}}
		afterHit    = []step{first, {100 * ns, read(0, 0, 0, 1)}, {100 * ns, read(0, 0, 1, 0)}}
		twoBanks    = []step{first, {0, read(0, 1, 0, 0)}}
		twoRanks    = []step{first, {0, read(1, 0, 0, 0)}}
		fiveBanks   = []step{first, {0, read(0, 1, 0, 0)}, {0, read(0, 2, 0, 0)}, {0, read(0, 3, 0, 0)}, {0, read(0, 4, 0, 0)}}
		written     = []step{{0, write(0)}, {ns, read(0, 0, 0, 1)}}
		writtenAway = []step{{0, write(0)}, {ns, read(0, 0, 1, 0)}}
		turned      = []step{first, {ns, write(1)}, {2 * ns, read(0, 0, 0, 2)}}
		refreshing  = []step{{6800 * ns, read(0, 0, 0, 0)}} // the first refresh starts at 6786.25 ns
	)
	for _, c := range []struct {
		key           string
		steps         []step
		before, after event.Picoseconds
		change        func(*Config)
	}{
		{"tRCD", closed, 52500, 53500, func(c *Config) { c.Timing.RCD = new(event.Picoseconds(14750)) }},
		{"tCL", hit, 138750, 140000, func(c *Config) { c.Timing.CL = new(15 * ns) }},
		{"tBURST", closed, 52500, 53500, func(c *Config) { c.Timing.Burst = new(6 * ns) }},
		{"tCK", closed, 52500, 55500, func(c *Config) { c.Timing.CK = new(2 * ns) }},
		{"tRP", conflict, 166250, 167500, func(c *Config) { c.Timing.RP = new(15 * ns) }},
		{"tRAS", early, 35000 + 66250, 36000 + 66250, func(c *Config) { c.Timing.RAS = new(36 * ns) }},
		{"tRTP", afterHit, 107500 + 66250, 109000 + 66250, func(c *Config) { c.Timing.RTP = new(9 * ns) }},
		{"tRRD", twoBanks, 58500, 59500, func(c *Config) { c.Timing.RRD = new(7 * ns) }},
		{"tFAW", fiveBanks, 82500, 83500, func(c *Config) { c.Timing.FAW = new(31 * ns) }},
		{"tCS", twoRanks, 60000, 61500, func(c *Config) { c.Timing.CS = new(4 * ns) }},
		{"tWTR", written, 52500 + 26250, 52500 + 27750, func(c *Config) { c.Timing.WTR = new(9 * ns) }},
		{"tCWL", written, 52500 + 26250, 52500 + 22500, func(c *Config) { c.Timing.CWL = new(10 * ns) }},
		{"tWR", writtenAway, 47500 + 66250, 48500 + 66250, func(c *Config) { c.Timing.WR = new(16 * ns) }},
		{"tRTW", turned, 52500 + 7500 + 26250, 52500 + 9000 + 26250, func(c *Config) { c.Timing.RTW = new(4 * ns) }},
		{"tRFC", refreshing, 7046250 + 52500, 7086250 + 52500, func(c *Config) { c.Timing.RFC = new(300 * ns) }},
		{"tREFI", refreshing, 7046250 + 52500, 7036250 + 52500, func(c *Config) { c.Timing.REFI = new(7790 * ns) }},
		{"device", closed, 52500, 2*13125 + 7500 + 20000, func(c *Config) { c.Device = "DDR3-1066" }},
		{"frontend_latency", closed, 52500, 43500, func(c *Config) { c.Controller.FrontendLatency = ns }},
		{"backend_latency", closed, 52500, 44500, func(c *Config) { c.Controller.BackendLatency = 2 * ns }},
		{"page_policy", hit, 138750, 152500, func(c *Config) { c.Controller.PagePolicy = "close" }},
		{"max_row_accesses", hit, 138750, 152500, func(c *Config) { c.Controller.MaxRowAccesses = 1 }},
		{"mapping", hit, 138750, 152500, func(c *Config) { c.Geometry.Mapping = "RoCoRaBa" }},
		{"row_size", hit, 138750, 152500, func(c *Config) { c.Geometry.RowSize, c.Size = 64, 1<<30 }},
		{"ranks", twoRanks, 60000, 35000 + 66250, func(c *Config) { c.Geometry.Ranks = 1 }},
		{"banks", twoBanks, 58500, 60000, func(c *Config) { c.Geometry.Banks = 1 }},
		{"read_queue", twoBanks, 58500, 32500 + 52500, func(c *Config) { c.Controller.ReadQueue = 1 }},
		// With a slot a clock, the second ACT waits for the second clock, which shows once the data bus is fast.
		{"command_window", twoRanks, 60000, 1250 + 47600, func(c *Config) {
			c.Controller.CommandWindow, c.Timing.Burst, c.Timing.CS = 1250, new(event.Picoseconds(100)), new(0*ns)
		}},
	} {
		assert.Equal(t, c.before, lastAnswer(t, func(*Config) {}, c.steps), c.key)
		assert.Equal(t, c.after, lastAnswer(t, c.change, c.steps), c.key)
	}
}

func TestFRFCFSLetsARowHitOvertake(t *testing.T) {
	for scheduler, want := range map[string][]int32{"fcfs": {0, 1, 0}, "frfcfs": {0, 0, 1}} {
		config := Default()
		config.Controller.Scheduler = scheduler
		r := newRig(t, config)
		for _, request := range []Request{read(0, 0, 0, 0), read(0, 0, 1, 0), read(0, 0, 0, 1)} {
			r.send(100*ns, request)
		}
		r.finish()
		var rows []int32
		for _, c := range r.commands {
			if c.Command == device.RD {
				rows = append(rows, c.Place.Row)
			}
		}
		assert.Equal(t, want, rows, scheduler)
	}
}

func TestWritesDrainByTheirMarks(t *testing.T) {
	for _, c := range []struct {
		key           string
		reads, writes uint64
		want          string
		change        func(*Controller)
	}{
		{"at the low mark", 0, 5, "", func(*Controller) {}},
		{"over the low mark", 0, 6, "wwww", func(*Controller) {}},
		{"write_low_percent", 0, 5, "wwww", func(c *Controller) { c.WriteLow = 40 }},
		{"write_queue", 0, 6, "", func(c *Controller) { c.WriteQueue = 12 }},
		{"over the high mark", 5, 9, "rrrwwrrwwwww", func(*Controller) {}},
		{"write_high_percent", 5, 9, "rrrrrwwwwwww", func(c *Controller) { c.WriteHigh = 90 }},
		{"min_reads", 5, 9, "rwwrrrrwwwww", func(c *Controller) { c.MinReads = 1 }},
		{"min_writes", 5, 9, "rrrwwwrrwwwww", func(c *Controller) { c.MinWrites = 3 }},
	} {
		config := Default()
		config.Controller.WriteQueue, config.Controller.MinReads, config.Controller.MinWrites = 10, 3, 2
		c.change(&config.Controller)
		r := newRig(t, config)
		for i := range c.writes {
			r.send(100*ns, write(i))
		}
		for i := range c.reads {
			r.send(100*ns, read(0, 1, 0, i))
		}
		r.finish()
		assert.Equal(t, c.want, r.columns(), c.key)
	}
}
