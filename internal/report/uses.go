package report

import "slices"

// use is the part that a point plays in the sweep.
type use struct {
	workload bool
	baseline string          // its name, if it is one
	values   []int           // for each axis, an index into its Values, or shared
	first    []int           // the same, in the first setting that it serves
	mixed    map[string]bool // the swept keys that differ among those settings
}

// shared stands for an axis across whose values one run serves.
const shared = -1

func findUses(s *Sweep) []use {
	uses := make([]use, len(s.Points))
	note := func(point int, setting *Setting) *use {
		u := &uses[point]
		if u.values == nil {
			u.values, u.first = slices.Clone(setting.Values), setting.Values
		}
		for axis, value := range setting.Values {
			if u.first[axis] != value {
				u.values[axis] = shared
				u.mix(s.Axes[axis], u.first[axis], value)
			}
		}
		return u
	}
	for i := range s.Settings {
		setting := &s.Settings[i]
		for _, point := range setting.Workload {
			note(point, setting).workload = true
		}
		for b, points := range setting.Baselines {
			for _, point := range points {
				u := note(point, setting)
				if u.baseline = s.Baselines[b]; b < len(s.Overrides) {
					u.omit(s.Overrides[b]...)
				}
			}
		}
	}
	return uses
}

// mix notes the keys in which two of an axis's values differ. Of keys that move together, some may not.
func (u *use) mix(axis Axis, one, other int) {
	for _, column := range axis.columns() {
		if column.Values[one] != column.Values[other] {
			u.omit(column.Key)
		}
	}
}

// omit notes keys that have no one value at the point.
func (u *use) omit(keys ...string) {
	for _, key := range keys {
		if u.mixed == nil {
			u.mixed = map[string]bool{}
		}
		u.mixed[key] = true
	}
}

func (u use) roles() []string {
	var roles []string
	if u.workload {
		roles = append(roles, "workload")
	}
	if u.baseline != "" {
		roles = append(roles, "baseline")
	}
	return roles
}
