package native

import "unsafe"

const hugePage = 2 << 20

// Grow moves a table that is read at random to one of a larger capacity. A big one gets huge pages where the host has
// them, since most of its reads would miss the host's TLB. The old one must hold no reference, and is not read again:
// its memory goes back at once.
func Grow[T any](table []T, capacity int) []T {
	grown := make([]T, len(table), capacity)
	preferHuge(wholeHugePages(grown))
	copy(grown, table)
	discard(wholeHugePages(table))
	return grown
}

func wholeHugePages[T any](table []T) []byte {
	all := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(table))), uintptr(cap(table))*unsafe.Sizeof(table[0]))
	skip := min(len(all), int(-uintptr(unsafe.Pointer(unsafe.SliceData(all)))%hugePage))
	return all[skip:][:(len(all)-skip)/hugePage*hugePage]
}
