package native

// Eager has every compiler take code that is far too cold to be worth it. Only tests set it, between runs.
var Eager bool

// Patience returns how many times something must happen before it is compiled or committed: usually so many.
func Patience[T ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64](usually T) T {
	if Eager {
		return min(usually, 3)
	}
	return usually
}
