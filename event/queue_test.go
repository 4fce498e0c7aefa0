package event

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

type handlerFunc func(Picoseconds, uint64)

func (f handlerFunc) Handle(now Picoseconds, token uint64) { f(now, token) }

func TestEventsRunByTimeThenPriorityThenSequence(t *testing.T) {
	type scheduled struct {
		at       Picoseconds
		priority Priority
	}
	random := rand.New(rand.NewPCG(1, 2))
	var queue Queue
	var all, want, got = []scheduled{}, []uint64{}, []uint64{}
	for token := range uint64(500) {
		e := scheduled{Picoseconds(random.IntN(20)), Priority(random.IntN(4))}
		all, want = append(all, e), append(want, token)
		queue.Schedule(e.at, e.priority, handlerFunc(func(now Picoseconds, token uint64) {
			assert.Equal(t, all[token].at, now)
			got = append(got, token)
		}), token)
	}
	slices.SortStableFunc(want, func(a, b uint64) int {
		return cmp.Or(cmp.Compare(all[a].at, all[b].at), cmp.Compare(all[a].priority, all[b].priority))
	})
	queue.RunUntil(9)
	assert.Equal(t, Picoseconds(10), queue.Next())
	queue.RunUntil(100)
	assert.Equal(t, want, got)
	assert.Equal(t, Never, queue.Next())
	assert.Equal(t, Picoseconds(100), queue.Now())
}

func TestAnEventMayScheduleAnotherButNotInThePast(t *testing.T) {
	var queue Queue
	var times []Picoseconds
	var again handlerFunc
	again = func(now Picoseconds, _ uint64) {
		times = append(times, now)
		queue.Schedule(now+4, CorePriority, again, 0)
	}
	queue.Schedule(1, CorePriority, again, 0)
	queue.RunUntil(9)
	assert.Equal(t, []Picoseconds{1, 5, 9}, times)
	assert.Panics(t, func() { queue.Schedule(8, CorePriority, again, 0) })
}

func TestAClockRoundsItsPeriodAndWaitsForItsNextEdge(t *testing.T) {
	assert.Equal(t, Picoseconds(667), Hertz(1_500_000_000).Clock().Period)
	clock := Hertz(3_000_000_000).Clock()
	assert.Equal(t, Picoseconds(999), clock.Time(3))
	assert.Equal(t, Cycles(3), clock.Cycle(999))
	assert.Equal(t, Picoseconds(1332), clock.Edge(1000))
}

func TestReachStopsShortOfTheNextEventAndOfTheHorizon(t *testing.T) {
	for _, c := range []struct {
		next, horizon, to Picoseconds
		reached           bool
	}{{10, 20, 9, true}, {10, 20, 10, false}, {20, 10, 9, true}, {20, 10, 10, false}} {
		var queue Queue
		queue.Schedule(1, CachePriority, handlerFunc(func(Picoseconds, uint64) { assert.Equal(t, c.reached, queue.Reach(c.to), c) }), 0)
		queue.Schedule(c.next, CachePriority, nil, 0)
		assert.True(t, queue.RunAhead(c.horizon))
		assert.Equal(t, c.reached, queue.Now() == c.to, c)
		assert.False(t, queue.Reach(queue.Now()), "outside RunAhead")
	}
}
