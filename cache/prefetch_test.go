package cache

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

var fourAhead = PrefetchConfig{Degree: 4, Entries: 4, Confidence: 2}

// acrossAPage returns the addresses that a stride visits in one page.
func acrossAPage(stride int64) (addresses []uint64) {
	const page = 1 << 20
	for at := int64(0); at < 4096; at += max(stride, -stride) {
		if addresses = append(addresses, uint64(page+at)); stride < 0 {
			addresses[len(addresses)-1] = uint64(page + 4095 - at)
		}
	}
	return addresses
}

func TestAnyStrideIsPrefetchedAtEitherLevel(t *testing.T) {
	for _, stride := range []int64{8, 24, 64, 72, 96, 100, 128, 200, 333, -24, -96, -200} {
		first := newRig(t, func(c *Config) { c.L1D.Prefetcher = &fourAhead })
		second := newRig(t, func(c *Config) { c.L2.Prefetcher = &fourAhead })
		for _, address := range acrossAPage(stride) {
			first.onData(Request{Address: address, PC: 2})
			second.onData(Request{Address: address, PC: 2})
		}
		for _, stats := range []Stats{first.L1D.Stats(), second.L2.Stats()} {
			assert.EqualValues(t, 3, stats.Misses, "stride %d: one access to start, and two strides", stride)
			assert.Equal(t, stats.Prefetches, stats.UsefulPrefetches, "stride %d", stride)
		}
	}
}

func TestWarmingLeavesWhatTimedPrefetchesWould(t *testing.T) {
	for _, change := range []func(*Config){
		func(c *Config) { c.L1D.Prefetcher = &fourAhead },
		func(c *Config) { c.L2.Prefetcher = &fourAhead },
		func(c *Config) { c.L1D.Prefetcher, c.L2.Prefetcher = &fourAhead, &fourAhead },
	} {
		timed, warmed, addresses := newRig(t, change), newRig(t, change), acrossAPage(96)
		for _, address := range addresses[:6] {
			timed.onData(Request{Address: address, PC: 2})
			warmed.L1D.WarmFrom(2, address, false)
		}
		assert.Zero(t, warmed.L1D.Stats())
		assert.Zero(t, warmed.L2.Stats())
		for _, address := range addresses[6:20] {
			assert.Equal(t, timed.read(address), warmed.read(address))
		}
		assert.NotZero(t, warmed.L1D.Stats().InheritedPrefetches+warmed.L2.Stats().InheritedPrefetches)
	}
}

func TestAnIntervalOwnsOnlyThePrefetchesThatItAskedFor(t *testing.T) {
	r := newRig(t, func(c *Config) { c.L1D.Prefetcher = &PrefetchConfig{Degree: 1, Entries: 4, Confidence: 1} })
	for i, address := range []uint64{0, 64, 128, 192} {
		if i == 2 {
			r.EndInterval()
		}
		r.onData(Request{Address: address, PC: 2})
	}
	stats := r.L1D.Stats()
	assert.Equal(t, []uint64{3, 1, 1}, []uint64{stats.Prefetches, stats.InheritedPrefetches, stats.UsefulPrefetches})
}
