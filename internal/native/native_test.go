package native

import (
	"encoding/binary"
	"io"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newCode(t testing.TB) *Code {
	c := New(1 << 20)
	if c == nil {
		t.Skip("this host has no native code")
	}
	t.Cleanup(c.Free)
	return c
}

// model is what the Assembler promises, in Go. One register points into its memory and another is a small index.
type model struct {
	*rand.Rand
	registers   Registers
	memory      [1024]byte
	start       uint64
	base, index Operand
}

func (m *model) number() uint64 {
	edges := []uint64{0, 1, 31, 32, 63, 64, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 1<<31 - 1, 1 << 31, 1<<32 - 1, 1 << 63}
	return []uint64{edges[m.IntN(len(edges))], -edges[m.IntN(len(edges))], m.Uint64(), m.Uint64() >> m.IntN(64)}[m.IntN(4)]
}

func (m *model) place() Operand {
	o := At(m.base, []int{0, 8, -128, 127, 128, -300}[m.IntN(6)]).As(Type(m.IntN(2) * m.IntN(7)))
	if m.IntN(2) == 0 {
		return o.Indexed(m.index, 1<<m.IntN(4))
	}
	return o
}

// operand is often one of the others, since that is where an Assembler goes wrong.
func (m *model) operand(others ...Operand) Operand {
	switch m.IntN(6) {
	case 0:
		return Const(m.number())
	case 1:
		return m.place()
	case 2:
		return others[m.IntN(len(others))]
	}
	return Reg(m.IntN(RegisterCount)).As(Type(m.IntN(2) * m.IntN(7)))
}

func (m *model) address(o Operand) uint64 {
	address := m.registers[o.regs.base] + uint64(o.value)
	if o.kind == indexedMemory {
		address += m.registers[o.regs.index] << o.regs.shift
	}
	return address
}

func (m *model) get(o Operand) uint64 {
	value := m.registers[o.regs.base]
	if o.kind == constant {
		return uint64(o.value)
	} else if o.inMemory() {
		value = binary.LittleEndian.Uint64(m.memory[m.address(o)-m.start:])
	}
	unused := 64 - 8*o.typ.Size()
	if o.typ.signed() {
		return uint64(int64(value) << unused >> unused)
	}
	return value << unused >> unused
}

func (m *model) set(o Operand, value uint64) {
	if o.kind == register {
		m.registers[o.regs.base] = value
	} else {
		copy(m.memory[m.address(o)-m.start:], binary.LittleEndian.AppendUint64(nil, value)[:o.typ.Size()])
	}
}

// result returns false for a division that is not allowed.
func result(op Op, width int, a, b uint64) (uint64, bool) {
	unused, count := 64-width, int(b%uint64(width))
	a, b = a<<unused>>unused, b<<unused>>unused
	sa, sb := int64(a)<<unused>>unused, int64(b)<<unused>>unused
	if op >= Div && op <= RemSigned && (b == 0 || sb == -1) {
		return 0, false
	}
	high := func(a, b *big.Int) uint64 {
		return a.Mul(a, b).Rsh(a, uint(width)).And(a, b.SetUint64(1<<64-1)).Uint64()
	}
	value := [ops]uint64{
		Add: a + b, Sub: a - b, And: a & b, Or: a | b, Xor: a ^ b, AndNot: a &^ b, Mul: a * b,
		ShiftLeft: a << count, ShiftRight: a >> count, ShiftRightSigned: uint64(sa >> count), RotateRight: a>>count | a<<(width-count),
		MulHigh: high(new(big.Int).SetUint64(a), new(big.Int).SetUint64(b)), MulHighSigned: high(big.NewInt(sa), big.NewInt(sb)),
		LeadingZeros: uint64(bits.LeadingZeros64(a) - unused), TrailingZeros: uint64(min(width, bits.TrailingZeros64(a))),
		CountOnes: uint64(bits.OnesCount64(a)), ReverseBytes: bits.ReverseBytes64(a) >> unused,
	}
	if b != 0 {
		value[Div], value[Rem], value[DivSigned], value[RemSigned] = a/b, a%b, uint64(sa/sb), uint64(sa%sb)
	}
	return value[op] << unused >> unused, true
}

func holds(c Condition, a, b uint64) bool {
	return [...]bool{a == b, int64(a) < int64(b), int64(a) > int64(b), a < b, a > b, a&b == 0}[c/2] == (c%2 == 0)
}

// step writes one random instruction, and does to the model what it should do.
func (m *model) step(c *Code) {
	to := []Operand{Reg(m.IntN(RegisterCount)), m.place(), m.base, m.index}[m.IntN(2)+m.IntN(2)*m.IntN(3)]
	a := m.operand(to)
	b, from := m.operand(to, a), m.operand(to, a)
	op, condition := Op(m.IntN(int(ops))), Condition(m.IntN(int(conditions)))
	truth := holds(condition, m.get(a), m.get(b))
	switch kind := m.IntN(10); {
	case kind == 0:
		c.Move(to, a)
		m.set(to, m.get(a))
	case kind == 1 && a.inMemory():
		c.LoadAddress(to, a)
		m.set(to, m.address(a))
	case kind == 2:
		c.Set(to, condition, a, b)
		m.set(to, map[bool]uint64{true: 1}[truth])
	case kind == 3 && to.IsRegister():
		c.MoveIf(to, from, condition, a, b)
		m.set(to, m.get(map[bool]Operand{true: from, false: to}[truth]))
	case kind == 4:
		skip := c.Branch(condition.Not(), a, b)
		c.Move(to, from)
		c.Land(skip)
		m.set(to, m.get(map[bool]Operand{true: from, false: to}[truth]))
	default:
		width := 32 << m.IntN(2)
		if value, allowed := result(op, width, m.get(a), m.get(b)); allowed && width == 32 && kind > 7 {
			c.OpWord(op, to, a, b)
			m.set(to, uint64(int32(value)))
		} else if allowed {
			map[int]func(Op, Operand, Operand, Operand){32: c.Op32, 64: c.Op}[width](op, to, a, b)
			m.set(to, value)
		}
	}
}

// randomCase returns a model and the memory that it stands for.
func randomCase(random *rand.Rand) (*model, *[1024]byte) {
	m, memory, order := &model{Rand: random}, new([1024]byte), random.Perm(RegisterCount)
	m.start, m.base, m.index = AddressOf(memory), Reg(order[0]), Reg(order[1])
	for i := range m.registers {
		m.registers[i] = m.number()
	}
	for i := 0; i < len(memory); i += 8 {
		binary.LittleEndian.PutUint64(m.memory[i:], m.number())
	}
	m.registers[order[0]], m.registers[order[1]], *memory = m.start+512, m.Uint64N(8), m.memory
	return m, memory
}

func TestRandomInstructionsDoWhatGoDoes(t *testing.T) {
	c, random := newCode(t), rand.New(rand.NewPCG(1, 2))
	for i := range 30_000 {
		m, memory := randomCase(random)
		registers := m.registers
		c.Reset()
		start := c.Here()
		m.step(c)
		c.Return()
		written := append([]byte(nil), c.current.staged...)
		require.NoError(t, c.Commit())
		c.Run(start, &registers)
		if registers != m.registers || *memory != m.memory {
			t.Fatalf("case %d, % x: registers are %x, not %x", i, written, registers, m.registers)
		}
	}
}

func TestALinkIsAimedAnewAtCommit(t *testing.T) {
	c := newCode(t)
	answer := func(s Section, value int) Address {
		defer c.In(c.In(s))
		start := c.Here()
		c.Move(Reg(0), Const(value))
		c.Return()
		return start
	}
	run := func(from Address) uint64 {
		var registers Registers
		c.Run(from, &registers)
		return registers[0]
	}
	one, start := answer(Cold, 1), c.Here()
	call := c.Call()
	c.Op(Add, Reg(0), Reg(0), Const(10))
	c.Return()
	c.Aim(call, one)
	indirect := c.Here()
	c.JumpTo(Const(one))
	require.NoError(t, c.Commit())
	assert.EqualValues(t, 11, run(start))
	assert.EqualValues(t, 1, run(indirect))

	c.Aim(call, answer(Hot, 2))
	assert.EqualValues(t, 11, run(start))
	require.NoError(t, c.Commit())
	assert.EqualValues(t, 12, run(start))
}

func TestCodeIsBounded(t *testing.T) {
	c := newCode(t)
	for c.Room() >= 0 {
		c.Return()
	}
	require.ErrorIs(t, c.Commit(), ErrFull)
	c.Reset()
	assert.Equal(t, 1<<19, c.Room())
}

func TestNoMemoryIsWritableAndExecutable(t *testing.T) {
	c := newCode(t)
	c.Return()
	require.NoError(t, c.Commit())
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Skip(err)
	}
	assert.NotContains(t, string(maps), " rwx")
	c.Free()
	after, err := os.ReadFile("/proc/self/maps")
	require.NoError(t, err)
	assert.Greater(t, strings.Count(string(maps), " r-xp "), strings.Count(string(after), " r-xp "), "Free unmaps it")
}

func TestTheCollectorAndTheProfilerLeaveRegistersAlone(t *testing.T) {
	const rounds = 100_000
	c := newCode(t)
	start := c.Here()
	for r := range RegisterCount {
		c.Op(Add, Reg(r), Reg(r), Const(r+1))
	}
	c.Aim(c.Branch(Less, Reg(0), Const(rounds)), start)
	c.Return()
	require.NoError(t, c.Commit())
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	collected := make(chan struct{})
	go func() {
		for begun := time.Now(); time.Since(begun) < 200*time.Millisecond; {
			runtime.GC()
		}
		close(collected)
	}()
	for {
		var registers Registers
		c.Run(start, &registers)
		for r, value := range registers {
			require.EqualValues(t, rounds*(r+1), value)
		}
		select {
		case <-collected:
			return
		default:
		}
	}
}

func BenchmarkRun(b *testing.B) {
	c := newCode(b)
	start := c.Here()
	c.Return()
	require.NoError(b, c.Commit())
	var registers Registers
	for b.Loop() {
		c.Run(start, &registers)
	}
}

func BenchmarkCommit(b *testing.B) {
	c := newCode(b)
	for b.Loop() {
		if c.Room() == 0 {
			c.Reset()
		}
		c.Return()
		require.NoError(b, c.Commit())
	}
}
