//go:build !linux

package verilog

// limitMemory does nothing: only Linux can limit another process.
func limitMemory(int, uint64) {}
