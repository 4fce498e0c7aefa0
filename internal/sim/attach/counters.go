package attach

// Counters visits the running value of every statistic, named as in units.keccak.rounds, in a fixed order.
// A unit that has executed nothing has none.
func (s *Set) Counters(visit func(name, help string, value uint64)) {
	for _, u := range s.units {
		if u.used() {
			u.counters(func(name, help string, value uint64) { visit("units."+u.name+"."+name, help, value) })
		}
	}
}

func (u *unit) counters(visit func(name, help string, value uint64)) {
	var names []string
	totals := map[string]uint64{}
	add := func(name string, value uint64) {
		if _, seen := totals[name]; !seen {
			names = append(names, name)
		}
		totals[name] += value
	}
	flush := func(prefix, help string) {
		for _, name := range names {
			visit(prefix+name, help, totals[name])
		}
		names = nil
		clear(totals)
	}

	for _, in := range u.instructions {
		add(in.Name, in.count)
	}
	flush("instructions.", "times that the instruction was executed")
	for _, c := range u.Counters {
		visit(c.Name, c.Help, c.Value)
	}
	for resource, time := range u.waited {
		add(u.Pools[resource].Name, uint64(time))
	}
	flush("wait_ps.", "picoseconds for which the unit's next instruction waited for the resource")

	visit("busy_ps", "picoseconds in which the unit computed or moved data", uint64(u.busy.total))
	visit("compute_ps", "picoseconds in which the unit computed", uint64(u.compute.total))
	if u.background {
		visit("dma_bytes", "bytes that its DMA read or wrote", uint64(u.mover.moved))
	}
	if u.device != nil {
		visit("register_accesses", "loads from and stores to the device's registers", u.device.accesses)
	}
	if len(u.States) > 0 {
		visit("state_saves", "times that a thread's state was saved", u.saves)
		visit("state_restores", "times that a thread's state was restored", u.loads)
	}
}
