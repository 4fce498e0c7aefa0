package riscv

// CompileAtOnce is UseNative for programs too short to be worth it. A block is compiled after so many visits.
func (h *Hart) CompileAtOnce(visits uint16, bytes int) {
	h.UseNative(true)
	h.compiler.when = thresholds{hot: visits, commit: 3, bytes: 2*blockBytes + bytes}
}

// CompiledBlocks counts the blocks that have native code.
func (h *Hart) CompiledBlocks() (n int) {
	for _, e := range h.compiler.entries {
		if e.address != 0 {
			n++
		}
	}
	return n
}

// Registers returns the State, less what was written to x0.
func (h *Hart) Registers() State {
	state := h.State
	state.discard = 0
	return state
}
