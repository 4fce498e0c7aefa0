package verilog

import "golang.org/x/sys/unix"

// limitMemory has a process fail before it takes the host's memory. One that has already ended needs no limit.
func limitMemory(pid int, bytes uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil)
}
