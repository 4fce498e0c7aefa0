package config

import (
	"cmp"
	"slices"
)

// A Dependent is a key that other values can leave with no effect on any program. That earns only a warning,
// since the machine has the part that it describes.
type Dependent struct {
	Key, Origin string
	Condition   string // when it has an effect
	Inert       bool
}

// Warning says what an Inert key needs.
func (d Dependent) Warning() string { return d.Key + " has no effect unless " + d.Condition }

// Dependents returns those that the user set. One at its default is passed over, since `show` writes every key.
func (d *Description[M]) Dependents() (found []Dependent) {
	machine := For[M]()
	has := func(key string) bool { return machine.valueAt(d.tree, key) != nil }
	is := func(key string, values ...string) bool {
		value := machine.valueAt(d.tree, key)
		return value != nil && slices.Contains(values, value.Text)
	}
	check := func(key string, inert bool, condition string) {
		if given := d.Given(key); given != nil && has(key) {
			if field, _ := machine.Lookup(key); !field.IsDefault(given) {
				found = append(found, Dependent{key, given.At.String(), condition, inert})
			}
		}
	}
	for _, key := range d.undone {
		if machine.valueAt(d.tree, key.Key) == key.by {
			found = append(found, key.Dependent)
		}
	}
	for _, level := range []string{"l1i", "l1d", "l2"} {
		check(level+".replacement", is(level+".ways", "1"), level+".ways is 2 or more")
		// A prefetch needs an MSHR for the miss that starts it, one for itself, and one that it leaves free.
		check(level+".prefetcher", is(level+".mshrs", "1", "2"), level+".mshrs is 3 or more")
	}
	check("l1i.mshrs", !has("l1i.prefetcher"), "l1i has a prefetcher")

	writesBack := is("l1d.write_policy", "write_back")
	oneMiss := is("core.pipeline", "cva6") && !writesBack && !has("l1d.prefetcher")
	for _, key := range []string{"l1d.mshrs", "l1d.targets"} {
		check(key, oneMiss, "l1d writes back or has a prefetcher, since cva6 has one miss at a time")
	}
	check("core.cva6.writes_in_flight", writesBack, "l1d.write_policy is write_through")

	check("memory.timing.tCS", is("memory.geometry.ranks", "1"), "memory.geometry.ranks is 2 or more")
	check("memory.controller.max_row_accesses", is("memory.controller.page_policy", "close"), "memory.controller.page_policy can leave a row open")
	check("os.context_switch.trap_latency", is("os.context_switch.unit_state", "eager"), "os.context_switch.unit_state is lazy")
	for _, offload := range cmp.Or(d.tree.Get("offload"), &Node{}).Children {
		own := "offload." + offload.Key + "."
		touches := has(own+"reads") || has(own+"writes")
		check(own+"transfer.bytes_per_cycle", !touches && is(own+"transfer.bytes", "0B"), own+"transfer.bytes, reads or writes is given")
		check(own+"placement", !touches, own+"reads or writes is given")
	}
	return append(found, d.modelDependents()...)
}
