//go:build unix && !nonative

package native

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/arch/x86/x86asm"
)

// disassemble stops at a VEX prefix, whose general-purpose instructions x86asm does not know. Running them tests those.
func disassemble(t *testing.T, code []byte) string {
	var lines []string
	for len(code) > 0 && code[0] != 0xC4 {
		instruction, err := x86asm.Decode(code, 64)
		require.NoError(t, err, "% x", code)
		require.NotZero(t, instruction.Op, "% x", code)
		lines, code = append(lines, x86asm.IntelSyntax(instruction, 0, nil)), code[instruction.Len:]
	}
	return strings.Join(lines, "; ")
}

func TestTheDisassemblerReadsWhatWasMeant(t *testing.T) {
	rcx, rbx, rsi, rbp, r8, r13, r12 := Reg(0), Reg(1), Reg(2), Reg(4), Reg(5), Reg(11), Reg(12)
	c := newCode(t)
	for want, write := range map[string]func(){
		"xor ecx, ecx":                              func() { c.Move(rcx, Const(0)) },
		"mov r8d, 0x7":                              func() { c.Move(r8, Const(7)) },
		"mov rbx, 0x123456789a":                     func() { c.Move(rbx, Const(0x123456789a)) },
		"mov rcx, qword ptr [rbp]":                  func() { c.Move(rcx, At(rbp, 0)) },
		"movsx r8, word ptr [r12+0x80]":             func() { c.Move(r8, At(r12, 128).As(I16)) },
		"movzx ecx, sil":                            func() { c.Move(rcx, rsi.As(U8)) },
		"mov byte ptr [r13+8*r12-0x1], sil":         func() { c.Move(At(r13, -1).Indexed(r12, 8).As(U8), rsi) },
		"add qword ptr [rbx+0x8], 0x1":              func() { c.Op(Add, At(rbx, 8), At(rbx, 8), Const(1)) },
		"lea ecx, ptr [rbx+r8]":                     func() { c.Op32(Add, rcx, rbx, r8) },
		"xor rcx, qword ptr [rbx]":                  func() { c.Op(Xor, rcx, At(rbx, 0), rcx) },
		"mov rax, rbx; sub rax, rcx; mov rcx, rax":  func() { c.Op(Sub, rcx, rbx, rcx) },
		"sar r8d, 0x1f":                             func() { c.Op32(ShiftRightSigned, r8, r8, Const(63)) },
		"imul rcx, rbx, 0x18":                       func() { c.Op(Mul, rcx, rbx, Const(24)) },
		"mov rax, rbx; cqo; idiv rsi; mov rcx, rdx": func() { c.Op(RemSigned, rcx, rbx, rsi) },
		"cmp rbx, rsi; setb al; movzx ecx, al":      func() { c.Set(rcx, Below, rbx, rsi) },
		"test rbx, rbx; cmovl rcx, r8":              func() { c.MoveIf(rcx, r8, Less, rbx, Const(0)) },
		"cmp dword ptr [rbx], 0x5; jnz .+0x0":       func() { c.Branch(NotEqual, At(rbx, 0).As(U32), Const(5)) },
		"add dword ptr [rbx], -0x3; jle .+0x0":      func() { c.Count(At(rbx, 0).As(I32), -3, LessOrEqual) },
		"lea r8, ptr [rip+0x1]; ret":                func() { point := c.Point(r8); c.Return(); c.Land(point) },
		"jmp .+0x1; ret; ret":                       func() { far := c.Jump(); c.Return(); c.Follow(c.Jump()); c.Follow(far); c.Return() },
		"jmp qword ptr [rbx+8*rcx]":                 func() { c.JumpTo(At(rbx, 0).Indexed(rcx, 8)) },
		"call .+0x1; ret":                           func() { call := c.Call(); c.Return(); c.Land(call) },
	} {
		c.Reset()
		write()
		assert.Equal(t, want, disassemble(t, c.current.staged))
	}
}

func TestTheDisassemblerAcceptsRandomInstructions(t *testing.T) {
	c, random := newCode(t), rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		m, _ := randomCase(random)
		c.Reset()
		m.step(c)
		disassemble(t, c.current.staged)
	}
}
