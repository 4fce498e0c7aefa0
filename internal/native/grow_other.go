//go:build !linux

package native

func preferHuge([]byte) {}
func discard([]byte)    {}
