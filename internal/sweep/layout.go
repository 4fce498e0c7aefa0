package sweep

import (
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/parallel"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
)

// A layout numbers the points of a plan. Settings whose baseline has one result share one point.
type layout struct {
	settings []report.Setting
	points   []report.Point
	details  []pointDetail // for each of points
	damaged  int
}

type pointDetail struct {
	role     int
	settings []int  // those that it serves
	result   *brief // nil if it has not been run
}

func (p *plan) layOut(in store.Store) (*layout, error) {
	type shared struct {
		role int
		key  store.Key
	}
	shelf := shelf{store: in}
	if err := shelf.fill(p); err != nil {
		return nil, err
	}
	l, numbers := &layout{damaged: int(shelf.damaged.Load())}, map[shared]int{}
	for i, planned := range p.Settings {
		byRole := make([][]int, len(planned.Runs))
		for role, requests := range planned.Runs {
			for seed, r := range requests {
				found, err := shelf.find(r)
				if err != nil {
					return nil, err
				}
				// Until it has run, a baseline is taken to use no unit.
				identity := shared{role, r.family()}
				if found != nil {
					identity.key = found.Key
				}
				number, exists := numbers[identity]
				if !exists {
					number = len(l.points)
					l.points = append(l.points, report.Point{ID: strconv.Itoa(number), Workload: r.Workload, Seed: uint64(seed)})
					if found != nil {
						l.points[number].Output = store.OutputFile(found.Output)
					}
					l.details = append(l.details, pointDetail{role: role, result: found})
				}
				if role > 0 {
					numbers[identity] = number
				}
				l.details[number].settings = append(l.details[number].settings, i)
				byRole[role] = append(byRole[role], number)
			}
		}
		l.settings = append(l.settings, report.Setting{Values: planned.Values, Workload: byRole[0], Baselines: byRole[1:], Bytes: planned.Bytes})
	}
	return l, nil
}

// A shelf reads each brief from the store once.
type shelf struct {
	store   store.Store
	readers sync.Map // of store.Key to func() (*brief, error)
	damaged atomic.Int64
}

// fill reads all that a plan needs, on every core.
func (s *shelf) fill(p *plan) error {
	return parallel.Each(len(p.Settings), func(i int) error {
		for _, r := range slices.Concat(p.Settings[i].Runs...) {
			if _, err := s.find(r); err != nil {
				return err
			}
		}
		return nil
	})
}

// find returns the result of a request, or nil.
func (s *shelf) find(r request) (*brief, error) {
	for _, key := range r.Keys {
		reader, known := s.readers.Load(key)
		if !known {
			reader, _ = s.readers.LoadOrStore(key, sync.OnceValues(func() (*brief, error) { return s.read(key) }))
		}
		if found, err := reader.(func() (*brief, error))(); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

func (s *shelf) read(key store.Key) (*brief, error) {
	found, err := loadResult(s.store, key)
	if errors.Is(err, store.ErrDamaged) {
		s.damaged.Add(1)
		return nil, nil
	} else if found == nil || err != nil {
		return nil, err
	}
	return new(found.brief), nil
}
