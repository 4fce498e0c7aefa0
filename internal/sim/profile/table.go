package profile

// table is a map from calls, behind a direct-mapped cache that is several times as fast. Its zero value is empty.
type table[V any] struct {
	all    map[call]V
	recent [1 << 12]struct {
		key   call
		value V
	}
}

func (t *table[V]) slot(key call) uint64 {
	const odd = 613
	return (key.pc/2 + odd*uint64(key.caller)) % uint64(len(t.recent))
}

// get returns the zero value for a key that has none.
func (t *table[V]) get(key call) V {
	entry := &t.recent[t.slot(key)]
	if entry.key != key {
		entry.key, entry.value = key, t.all[key]
	}
	return entry.value
}

func (t *table[V]) put(key call, value V) {
	if t.all == nil {
		t.all = map[call]V{}
	}
	entry := &t.recent[t.slot(key)]
	t.all[key], entry.key, entry.value = value, key, value
}
