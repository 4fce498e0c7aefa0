package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func goal() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestASmallHeapGetsRoomAndALargeOneOnlyDoubles(t *testing.T) {
	t.Setenv("GOGC", "")
	Allow(64 << 20)
	assert.InDelta(t, 66<<20, goal(), 8<<20)

	large := make([]byte, 128<<20)
	assert.Eventually(t, func() bool {
		runtime.GC()
		return goal() < 300<<20
	}, time.Minute, 10*time.Millisecond)
	runtime.KeepAlive(large)
}
