package cache

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// In the tests' machine, as in gem5, a miss is answered after these many cycles.
const (
	l2Hit         = 2 + 1 + 20 + 1 + 2
	memoryLatency = 50
	l2Miss        = 2 + 1 + 20 + 8 + memoryLatency + 2 + 20 + 1 + 2
)

// Addresses this far apart share a set.
const (
	l1Way = 8 << 10
	l2Way = 32 << 10
)

// gem5 returns the caches and buses of the minor preset.
func gem5() Config {
	level := func(size isa.Bytes, ways int, latency event.Cycles, mshrs, targets int) DataConfig {
		return DataConfig{
			LevelConfig: LevelConfig{
				Size: size, Ways: ways, Line: 64, Replacement: LRU, MSHRs: mshrs,
				TagLatency: latency, DataLatency: latency, ResponseLatency: latency,
			},
			Targets: targets, WritePolicy: WriteBack, WriteBuffers: 8,
		}
	}
	l1, l2 := level(32*isa.KiB, 4, 2, 4, 20), level(256*isa.KiB, 8, 20, 20, 12)
	return Config{
		L1I: l1.LevelConfig, L1D: l1, L2: &l2,
		L2Bus:     &BusConfig{RequestLatency: 1, ResponseLatency: 1, Width: 32},
		MemoryBus: &BusConfig{RequestLatency: 8, ResponseLatency: 2, Width: 16},
	}
}

// A rig plays the core. Its memory answers a whole line after memoryLatency.
type rig struct {
	*Hierarchy
	t       testing.TB
	queue   event.Queue
	clock   event.Clock
	memory  dram.Memory
	now     event.Cycles
	answers []event.Cycles // by the order of the accesses; zero until it comes
	room    bool
}

func newRig(t testing.TB, change func(*Config)) *rig {
	return newRigOn(t, dram.Config{Model: dram.Fixed, Latency: memoryLatency, BusWidth: 4 * isa.KiB}, change)
}

func newRigOn(t testing.TB, memory dram.Config, change func(*Config)) *rig {
	return newRigWith(t, event.Queue{}, memory, change)
}

func newRigWith(t testing.TB, queue event.Queue, memory dram.Config, change func(*Config)) *rig {
	config := gem5()
	if change != nil {
		change(&config)
	}
	require.NoError(t, config.Validate())
	require.NoError(t, config.L1D.Validate())
	r := &rig{t: t, queue: queue, clock: event.Clock{Period: event.Nanosecond}}
	r.memory = dram.New(memory, &r.queue, r.clock, 0)
	r.Hierarchy = New(config, &r.queue, r.clock, r.memory)
	return r
}

const retryToken = ^uint64(0)

func (r *rig) Handle(now event.Picoseconds, token uint64) {
	if token == retryToken {
		r.room = true
		return
	}
	if r.answers[token] != 0 {
		r.t.Fatalf("access %d was answered twice", token)
	}
	r.answers[token] = r.clock.Cycle(now)
}

func (r *rig) wait(n event.Cycles) {
	r.now += n
	r.queue.RunUntil(r.clock.Time(r.now))
}

// awaitAnswer waits as a stalled core does, until the very cycle in which the last access is answered.
func (r *rig) awaitAnswer() {
	answer := &r.answers[len(r.answers)-1]
	for *answer == 0 {
		require.True(r.t, r.queue.RunAhead(event.Never), "an access was never answered")
	}
	r.wait(max(0, *answer-r.now))
}

// offer offers an access, and again after each refusal.
func (r *rig) offer(to Port, request Request) {
	request.Reply, request.Token, request.Size = r, uint64(len(r.answers)), max(request.Size, 1)
	r.answers = append(r.answers, 0)
	for {
		at, outcome := to.Access(r.clock.Time(r.now), &request)
		if outcome == Hit {
			r.Handle(at, request.Token)
		}
		if outcome != Refused {
			return
		}
		r.room = false
		for to.AwaitRoom(r, retryToken); !r.room; r.wait(1) {
			if r.queue.Next() == event.Never {
				r.t.Fatal("a refusal was never followed by a retry")
			}
		}
	}
}

func (r *rig) settle() {
	for r.wait(100); r.queue.Next() != event.Never; {
		r.wait(100)
	}
}

// together offers accesses as fast as they are taken, and returns the cycles from the first offer to each answer.
func (r *rig) together(to Port, requests ...Request) (latencies []event.Cycles) {
	start, first := r.now, len(r.answers)
	for _, request := range requests {
		r.offer(to, request)
	}
	r.settle()
	for _, answer := range r.answers[first:] {
		latencies = append(latencies, answer-start)
	}
	return latencies
}

func (r *rig) read(address uint64) event.Cycles  { return r.together(r.L1D, load(address))[0] }
func (r *rig) write(address uint64) event.Cycles { return r.together(r.L1D, storeTo(address))[0] }

// inL2 brings lines into the L2 alone.
func (r *rig) inL2(addresses ...uint64) *rig {
	for _, address := range addresses {
		r.L2.Warm(address, false)
	}
	return r
}

func load(address uint64) Request    { return Request{Address: address} }
func storeTo(address uint64) Request { return Request{Address: address, Size: 8, Write: true} }

func (r *rig) onData(requests ...Request) []event.Cycles { return r.together(r.L1D, requests...) }
