package dram

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

func TestFixedMemorySharesOneReadChannel(t *testing.T) {
	for _, c := range []struct {
		latency       event.Cycles
		width         isa.Bytes
		first, second event.Picoseconds
	}{{20, 8, 121 * ns, 123 * ns}, {5, 8, 106 * ns, 108 * ns}, {20, 16, 120 * ns, 121 * ns}} {
		memory := New(Config{Model: Fixed, Latency: c.latency, BusWidth: c.width}, nil, event.Clock{Period: ns}, 0)
		send := func(r Request) event.Picoseconds {
			at, outcome := memory.Send(100*ns, &r)
			assert.Equal(t, Answered, outcome)
			return at
		}
		assert.Equal(t, c.first, send(Request{Size: 16}))
		assert.Equal(t, event.Picoseconds(100+c.latency)*ns, send(Request{Size: 8, Write: true}))
		assert.Equal(t, c.second, send(Request{Size: 16}))
		assert.Equal(t, Stats{Reads: 2, Writes: 1, BytesRead: 32, BytesWritten: 8, ReadTime: uint64(c.first + c.second - 200*ns)}, memory.Stats())
	}
}

func TestTheWriteQueueMergesAndForwards(t *testing.T) {
	r := newRig(t, Default())
	assert.Equal(t, 113*ns, r.send(100*ns, Request{Address: 64, Size: 32, Write: true, BusDelay: 3 * ns}))
	r.send(100*ns, Request{Address: 72, Size: 8, Write: true})
	r.send(100*ns, Request{Address: 80, Size: 16})
	r.send(100*ns, Request{Address: 0, Size: 128, BusDelay: 2 * ns}) // the write covers too little of its second burst
	r.events.RunUntil(200 * ns)
	assert.Equal(t, []event.Picoseconds{110 * ns, 159500}, r.answers)
	assert.Equal(t, Stats{Reads: 2, Writes: 2, BytesRead: 144, BytesWritten: 40, ReadTime: 67500, DDR3: &DDR3Stats{
		ReadBursts: 3, WriteBursts: 2, ForwardedReads: 1, MergedWrites: 1, WriteQueueArea: 100_000, DeviceReads: 2,
		ReadRowHits: 1, Activates: 1, QueueTime: 13750 + 18750, AccessTime: 32500 + 37500, BusTime: 10000,
	}}, r.Stats())
}

func TestRefreshGoesOnWhileIdleAndCostsNoEvent(t *testing.T) {
	events := new(event.Queue)
	memory := New(Default(), events, event.Clock{}, 0)
	assert.Equal(t, event.Never, events.Next())
	const day = 86400 * event.Second
	events.RunUntil(day)
	assert.Equal(t, uint64(2*(day/7786250)), memory.Stats().DDR3.Refreshes)
}

// A watched controller books every refresh, and an unwatched one skips those of an idle stretch.
func TestSkippingIdleRefreshesChangesNothing(t *testing.T) {
	rapid.Check(t, func(draw *rapid.T) {
		config := Default()
		// At the shorter interval, a refresh that starts late makes the next ones late too.
		interval := rapid.SampledFrom([]event.Picoseconds{7800 * ns, 276 * ns}).Draw(draw, "tREFI")
		config.Timing.REFI = &interval
		period := int64(newController(config, nil, 0).period)
		plain, skipping := newRig(t, config), newRig(t, config)
		skipping.channel.Watch = nil
		var at event.Picoseconds
		for range 40 {
			at += event.Picoseconds(rapid.Int64Range(0, 5).Draw(draw, "periods")*period + rapid.Int64Range(0, 400_000).Draw(draw, "gap"))
			request := read(rapid.Uint64Range(0, 1).Draw(draw, "rank"), 0, rapid.Uint64Range(0, 1).Draw(draw, "row"), 0)
			plain.send(at, request)
			skipping.send(at, request)
			skipping.Stats()
		}
		plain.finish()
		skipping.finish()
		require.Equal(draw, plain.answers, skipping.answers)
		require.Equal(draw, plain.Stats(), skipping.Stats())
	})
}

func TestTheSeedDrawsTheRefreshPhase(t *testing.T) {
	phases := map[event.Picoseconds]bool{}
	for seed := range uint64(20) {
		due := newController(Default(), nil, seed).due
		assert.Equal(t, due, newController(Default(), nil, seed).due)
		assert.Equal(t, seed == 0, due == 7786250)
		assert.True(t, 0 < due && due <= 7786250)
		phases[due] = true
	}
	assert.Len(t, phases, 20)
}

func TestMappingIsOneToOne(t *testing.T) {
	for _, mapping := range []string{"RoRaBaCo", "RoCoRaBa"} {
		for _, g := range []Geometry{{Ranks: 2, Banks: 8, RowSize: 8192}, {Ranks: 3, Banks: 5, RowSize: 192}} {
			config := Default()
			g.Mapping = mapping
			config.Geometry, config.Size = g, 7*g.stripe()
			require.NoError(t, config.Validate())
			layout, seen := config.layout(), map[device.Place]bool{}
			for address := uint64(0); address < uint64(config.Size); address += 64 {
				p := layout.Place(address)
				require.True(t, int(p.Rank) < g.Ranks && int(p.Bank) < g.Banks && p.Row < 7 && isa.Bytes(p.Column)*64 < g.RowSize)
				seen[p] = true
			}
			assert.Len(t, seen, int(config.Size/64))
		}
	}
	config := Default()
	layout := config.layout()
	assert.Equal(t, device.Place{Rank: 1, Bank: 7, Row: 65535, Column: 127}, layout.Place(8<<30-1))
}

func TestContradictoryKeysAreErrors(t *testing.T) {
	for message, change := range map[string]func(*Config){
		"geometry.rows: 32768 rows hold 4294967296 bytes": func(c *Config) { c.Geometry.Rows = new(32768) },
		"size: 8589934592 bytes is not a whole number":    func(c *Config) { c.Geometry.Ranks = 3 },
		"size: it makes":                func(c *Config) { c.Geometry.RowSize, c.Geometry.Banks = 64, 1 },
		"geometry.row_size:":            func(c *Config) { c.Geometry.RowSize = 100 },
		"controller.write_low_percent:": func(c *Config) { c.Controller.WriteLow = 85 },
		"controller.command_window:":    func(c *Config) { c.Controller.CommandWindow = ns },
		"timing.tREFI:":                 func(c *Config) { c.Timing.REFI = new(270 * ns) },
		"device:":                       func(c *Config) { c.Device = "DDR4" },
	} {
		config := Default()
		change(&config)
		assert.ErrorContains(t, config.Validate(), message)
	}
}

func TestARequestAllocatesNothing(t *testing.T) {
	r := newRig(t, Default())
	r.channel.Watch = nil
	var address uint64
	burstOfTraffic := func() {
		r.answers = r.answers[:0]
		for i := range 1000 {
			address += 0x12340
			r.send(0, Request{Address: address, Size: 64, Write: i%3 == 0})
		}
	}
	burstOfTraffic()
	assert.Zero(t, testing.AllocsPerRun(3, burstOfTraffic))
}
