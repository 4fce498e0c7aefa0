//go:build mips || mips64 || ppc64 || s390x

package riscv

// Loads and stores use the host's own byte order, so a big-endian build must fail instead of computing wrongly.
var _ = cyclesweepNeedsALittleEndianHost
