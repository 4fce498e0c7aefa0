// Package parallel spreads numbered pieces of work over the host's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each is [Limited] to one worker for each core.
func Each(count int, do func(i int) error) error { return Limited(runtime.GOMAXPROCS(0), count, do) }

// Limited calls do for 0 to count-1, with so many at a time, and stops at an error. Calls start in order and each that
// starts finishes, so the error that it returns, that of the lowest number, is the same for any number of workers.
func Limited(workers, count int, do func(i int) error) error {
	var (
		group  sync.WaitGroup
		next   atomic.Int64
		mutex  sync.Mutex
		first  error
		failed = count
	)
	take := func() int { return int(next.Add(1)) - 1 }
	for range min(workers, count) {
		group.Go(func() {
			for i := take(); i < count; i = take() {
				if err := do(i); err != nil {
					next.Store(int64(count))
					mutex.Lock()
					if i < failed {
						failed, first = i, err
					}
					mutex.Unlock()
				}
			}
		})
	}
	group.Wait()
	return first
}
