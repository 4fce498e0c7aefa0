package cpu

import (
	"slices"
	"sync"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Lessons keeps what finished cores have worked out, so that later ones with the same program and pipeline can
// replay from their first cycle. It changes no result. The zero value is ready, and many goroutines may share it.
//
// Deprecated: it is for the simulator's own sweeps.
type Lessons struct {
	mutex sync.Mutex
	kept  []keptLesson // the latest last
}

const lessonBytes = 256 * isa.MiB

type keptLesson struct {
	topic
	*engine.Lesson
}

// topic is all that a pipeline knows without asking, besides the code.
type topic struct {
	program  string
	core     Config
	l1i, l1d cacheTopic
}

type cacheTopic struct {
	line                isa.Bytes
	read, write, direct event.Cycles
	writesBack, flat    bool
}

func topicOf(c *cache.Cache) cacheTopic {
	direct, _ := c.FixedLatency(1<<isa.PhysicalBits - 1)
	_, flat := c.FlatLatency()
	return cacheTopic{c.Line(), c.ReadLatency(), c.WriteLatency(), direct, c.Config().WritePolicy == cache.WriteBack, flat}
}

func (c *Core) topic(program string) topic {
	t := topic{program, c.config, topicOf(c.engine.Machine().L1I), topicOf(c.engine.Machine().L1D)}
	t.core.Clock, t.core.Predictor = 0, predict.Config{Kind: t.core.Predictor.Kind}
	return t
}

// Give hands a lesson to a core that has not started, and reports whether there was one that fits. The program names
// the loaded code and the machine's memory map.
//
// The core looks at code sooner than it would have, even for a lesson that does not fit. So the driver must have the
// hart forget those looks, or else keep the run only if nothing but the hart edits what the core HasLookedAt.
func (l *Lessons) Give(c *Core, program string) bool {
	lesson := l.take(c.topic(program))
	return lesson != nil && c.engine.Learn(lesson)
}

func (l *Lessons) take(wanted topic) *engine.Lesson {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for i, kept := range slices.Backward(l.kept) {
		if kept.topic == wanted {
			l.kept = slices.Delete(l.kept, i, i+1)
			return kept.Lesson
		}
	}
	return nil
}

// Keep takes the lesson of a core that is between calls and will not run again. The oldest make room.
func (l *Lessons) Keep(c *Core, program string) {
	lesson := c.engine.Teach()
	if lesson == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.kept = append(l.kept, keptLesson{c.topic(program), lesson})
	var size isa.Bytes
	for i, kept := range slices.Backward(l.kept) {
		if size += kept.Size(); size > lessonBytes {
			l.kept = slices.Delete(l.kept, 0, i+1)
			return
		}
	}
}

// HasLookedAt reports whether the core's timing depends on the code in a range of addresses.
//
// Deprecated: it is for the simulator's own sweeps.
func (c *Core) HasLookedAt(start, end uint64) bool { return c.engine.HasLookedAt(start, end) }
