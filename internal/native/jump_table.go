package native

const jumpSlots = 1 << 13

// JumpTable takes a guest's indirect jumps to the code for their pcs. It is a hash table whose chains are code: each
// target compares the pc with its own, and passes any other on. So targets that share a slot do not evict each other.
type JumpTable struct {
	code            *Code
	pc              Operand
	slots, upcoming [jumpSlots]Address // now, and after the next Commit
	changed         []uint16
}

// Reset empties the table. Its jumps will hold their pc in a register, and go to an address if that is no target.
func (t *JumpTable) Reset(code *Code, pc Operand, unknown Address) {
	t.code, t.pc, t.changed = code, pc, t.changed[:0]
	for i := range t.slots {
		t.slots[i], t.upcoming[i] = unknown, unknown
	}
}

// Jump writes a jump to the pc. It spoils a register.
func (t *JumpTable) Jump(spare Operand) {
	t.code.Op32(And, spare, t.pc, Const(2*(jumpSlots-1)))
	t.code.Op32(ShiftLeft, spare, spare, Const(2)) // a slot for every two bytes
	t.code.Op(Add, spare, spare, Const(AddressOf(&t.slots)))
	t.code.JumpTo(At(spare, 0))
}

// Add makes the code that follows the target for a pc.
func (t *JumpTable) Add(pc uint64) {
	slot, here := uint16(pc/2%jumpSlots), t.code.Here()
	t.code.Aim(t.code.Branch(NotEqual, t.pc, Const(pc)), t.upcoming[slot])
	t.upcoming[slot], t.changed = here, append(t.changed, slot)
}

// Commit is the Code's, and puts the new targets into effect.
func (t *JumpTable) Commit() error {
	for _, slot := range t.changed {
		t.slots[slot] = t.upcoming[slot]
	}
	t.changed = t.changed[:0]
	return t.code.Commit()
}
