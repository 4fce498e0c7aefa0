// Package native makes machine code for the host while a simulation runs, and runs it.
//
// A compiler writes through an Assembler, which hides the host's instruction set, into a Code. Native code is only
// ever a quicker way to what Go code also does: where New returns nil, its user goes on without.
//
// Go cannot interrupt native code, so it must return within about a millisecond. It may read and write whatever on
// the heap its user keeps alive, but must never store a pointer, since the collector would not hear of it.
package native

// Assembler writes instructions. Any Operand may stand anywhere, except that a result cannot go to a constant.
// A source is widened to 64 bits as its Type says, and a result in memory is cut to its Type. Nothing but the
// result changes: there are no flags.
type Assembler interface {
	// Move sets to = from.
	Move(to, from Operand)
	// LoadAddress sets to = the address of memory, which is not accessed.
	LoadAddress(to, memory Operand)
	// Op sets to = a op b.
	Op(op Op, to, a, b Operand)
	// Op32 is Op on the low halves of a and b. The upper half of the result is zero.
	Op32(op Op, to, a, b Operand)
	// OpWord is Op32, but fills the upper half of the result with its sign.
	OpWord(op Op, to, a, b Operand)
	// Float sets to = op(a, b, c), rounded to nearest. Its sources are in memory, and their bits are numbers of the
	// format. The upper half of a Single result is zero.
	Float(op FloatOp, format Format, to, a, b, c Operand)
	// Set sets to = 1 if the condition holds between a and b, and otherwise 0.
	Set(to Operand, c Condition, a, b Operand)
	// MoveIf sets a register to = from if the condition holds, without a branch. It reads from in any case.
	MoveIf(to, from Operand, c Condition, a, b Operand)

	// Branch jumps if the condition holds between a and b. Like Jump and Call, it must be aimed: see Code.Aim.
	Branch(c Condition, a, b Operand) Link
	// Count adds a constant to a counter, and jumps if the condition then holds between it and zero.
	// The counter is signed and does not overflow, and the condition is one of the first six.
	Count(counter Operand, by int32, c Condition) Link
	// Jump always jumps.
	Jump() Link
	// Point sets a register to the Address at which the link is aimed.
	Point(to Operand) Link
	// JumpTo jumps to the Address that an operand holds.
	JumpTo(address Operand)
	// Call jumps to a subroutine. Calls may nest MaxCalls deep.
	Call() Link
	// Return ends the latest Call, or else Code.Run.
	Return()
}

// MaxCalls is small because native code runs in the margin of a goroutine's stack.
const MaxCalls = 8

// Op is an operation on two integers.
type Op uint8

// The operations. A shift or a rotation takes its count modulo the width. A division must not be by zero or overflow.
const (
	Add Op = iota
	Sub
	And
	Or
	Xor
	AndNot // a &^ b
	Mul
	ShiftLeft
	ShiftRight
	ShiftRightSigned
	RotateRight
	MulHigh
	MulHighSigned
	Div
	DivSigned
	Rem
	RemSigned

	// These ignore b.
	LeadingZeros
	TrailingZeros
	CountOnes
	ReverseBytes

	ops
)

func (op Op) commutes() bool {
	return op == Add || op == And || op == Or || op == Xor || op == Mul
}

// FloatOp is an operation of IEEE 754.
type FloatOp uint8

// The operations. Each ignores the sources that it does not need.
const (
	FloatAdd FloatOp = iota
	FloatSub
	FloatMul
	FloatDiv
	FloatMulAdd    // a×b + c
	FloatMulSub    // a×b − c
	FloatNegMulAdd // −a×b + c
	FloatNegMulSub // −a×b − c
	FloatSqrt
	FloatFromOther // a is in the other format
	FloatFromInt   // a is a signed integer, and may be any Operand
	FloatToInt     // towards zero. A NaN, or what does not fit in 64 bits, gives the least or the greatest

	// These give 1 or 0.
	FloatEqual
	FloatLess
	FloatLessOrEqual
	FloatUnordered
)

// Format is the width of a floating-point number.
type Format uint8

// The formats.
const (
	Single Format = iota
	Double
)

// Condition compares two 64-bit integers.
type Condition uint8

// The conditions, each beside its opposite.
const (
	Equal Condition = iota
	NotEqual
	Less // signed
	GreaterOrEqual
	Greater
	LessOrEqual
	Below // unsigned
	AboveOrEqual
	Above
	BelowOrEqual
	NoBits // a&b == 0
	AnyBits

	conditions
)

// Not returns the opposite condition.
func (c Condition) Not() Condition { return c ^ 1 }
