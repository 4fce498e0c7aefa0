// Package engine drives a pipeline along a hart's trace, and replays what the pipeline has worked out before.
// It knows no pipeline.
//
// A Pipeline is a state machine. Its only inputs are the answers to its Questions (does this load hit, where is
// this branch predicted to go) and the Signals that bring late replies. So from a state that it has been in, it
// asks the same questions in the same cycles for as long as it gets the same answers.
//
// The engine cuts the run into segments, which mostly end where a branch commits. For each state, the memo keeps a tree
// of steps: a question, the answer that it had, and what followed. Take this loop, in state S:
//
//	loop: ld   a0, 0(a0)
//	      bnez a0, loop
//
// On the first pass the pipeline ticks through six cycles, and the memo records the top row:
//
//	S ── cycle 1: load? ─ hit ── cycle 3: branch? ─ taken ── end: 6 cycles, 2 instructions, state S
//	                   └─ miss ─ cycle 3: branch? ─ taken ── wait for a signal ── end: state T
//
// On later passes nothing ticks. The engine puts each question to the real cache and trace, compares the answer,
// and at the end adds six cycles. When the load first misses, the engine restores the pipeline to S and ticks it,
// with the answers that it already has, to the end of the segment. That records the second row, so the next miss
// replays too.
//
// Where the host allows, the paths that are replayed most become native code: see native.go.
//
// With Wiring.Plain nothing is recorded, replayed or jumped over. Tests hold the two ways to the same results.
package engine
