package sim

import (
	"reflect"
	"slices"
)

// counters reads every component's running counts. A counter keeps the number that it got when first seen.
type counters struct {
	names   []string
	numbers map[string]int // of the units' counters, which appear as units are used; the others come first
	last    []uint64
}

// eachStats visits the Stats struct of every component that has one.
func (s *system) eachStats(visit func(prefix string, stats any)) {
	visit("predictor", s.core.Stats())
	visit("l1i", s.caches.L1I.Stats().LevelStats)
	visit("l1d", s.caches.L1D.Stats())
	if s.caches.L2 != nil {
		visit("l2", s.caches.L2.Stats())
	}
	visit("memory", s.dram.Stats())
	visit("os", &s.kernel.stats)
	for _, o := range s.offloads {
		visit(o.prefix, &o.offloadStats)
	}
}

// changes returns how much each counter has grown since the last call.
func (c *counters) changes(s *system) []uint64 {
	if c.numbers == nil {
		c.numbers = map[string]int{}
		s.eachStats(func(prefix string, stats any) { c.names = appendNames(c.names, prefix, reflect.ValueOf(stats)) })
	}
	now := make([]uint64, 0, len(c.names))
	s.eachStats(func(_ string, stats any) { now = appendValues(now, reflect.ValueOf(stats)) })
	now = now[:len(c.names)]
	s.units.Counters(func(name, _ string, value uint64) {
		if _, known := c.numbers[name]; !known {
			c.numbers[name], c.names, now = len(c.names), append(c.names, name), append(now, 0)
		}
		now[c.numbers[name]] = value
	})

	changes := slices.Clone(now)
	for i, before := range c.last {
		changes[i] -= before
	}
	c.last = now
	return changes
}

// appendNames lists the counters of a Stats struct by their stat tags. A nil pointer to one has none.
func appendNames(names []string, name string, v reflect.Value) []string {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Uint64:
		return append(names, name)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.Anonymous {
				names = appendNames(names, name, v.Field(i))
			} else {
				names = appendNames(names, name+"."+field.Tag.Get("stat"), v.Field(i))
			}
		}
	}
	return names
}

// appendValues lists their values, in the same order.
func appendValues(values []uint64, v reflect.Value) []uint64 {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Uint64:
		return append(values, v.Uint())
	case reflect.Struct:
		for i := range v.NumField() {
			values = appendValues(values, v.Field(i))
		}
	}
	return values
}
