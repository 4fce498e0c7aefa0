package sweep

import (
	"errors"
	"strconv"

	"github.com/cyclesweep/cyclesweep/internal/report"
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
	l := &layout{}
	known, numbers := map[store.Key]*brief{}, map[shared]int{}
	for i, planned := range p.Settings {
		byRole := make([][]int, len(planned.Runs))
		for role, requests := range planned.Runs {
			for seed, r := range requests {
				found, err := l.find(in, r, known)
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
					l.details = append(l.details, pointDetail{role: role, result: found})
				}
				if role > 0 {
					numbers[identity] = number
				}
				l.details[number].settings = append(l.details[number].settings, i)
				byRole[role] = append(byRole[role], number)
			}
		}
		l.settings = append(l.settings, report.Setting{Values: planned.Values, Workload: byRole[0], Baselines: byRole[1:]})
	}
	return l, nil
}

// find returns the result of a request, or nil. It remembers what it has read, and what it found missing, in known.
func (l *layout) find(in store.Store, r request, known map[store.Key]*brief) (*brief, error) {
	for _, key := range r.Keys {
		if _, asked := known[key]; !asked {
			found, err := loadResult(in, key)
			known[key] = nil
			switch {
			case errors.Is(err, store.ErrDamaged):
				l.damaged++
			case err != nil:
				return nil, err
			case found != nil:
				known[key] = new(found.brief)
			}
		}
		if known[key] != nil {
			return known[key], nil
		}
	}
	return nil, nil
}
