// Package heap keeps Go's collector from running all the time on a small heap, where a run leaves megabytes of garbage.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

	"github.com/cyclesweep/cyclesweep/isa"
)

var allowed atomic.Uint64

// Allow lets so much garbage gather between collections, from now on. Unlike a higher GOGC, it does not multiply
// a large heap. It does nothing if the user has set GOGC.
func Allow(garbage isa.Bytes) {
	if os.Getenv("GOGC") != "" {
		return
	}
	if allowed.Swap(uint64(garbage)) == 0 {
		afterEachCollection(pace)
	}
	pace()
}

func pace() {
	const leastHeap = 4 << 20 // the runtime paces a smaller heap as if it had this size
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*allowed.Load()/max(live[0].Value.Uint64(), leastHeap))))
}

func afterEachCollection(do func()) {
	runtime.AddCleanup(new(*int), func(do func()) {
		do()
		afterEachCollection(do)
	}, do)
}
