package intrinsics

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/units"
)

type listed struct {
	units.Common
	instructions []units.Instruction
}

func (l *listed) Build(h *units.Hardware) { h.Add(l.instructions...) }

func unitOf(instructions ...units.Instruction) *listed {
	for i := range instructions {
		instructions[i].Execute, instructions[i].Time = func(*units.Call) {}, func(units.Plan) {}
	}
	return &listed{units.Common{Enabled: true, Opcode: units.Custom1}, instructions}
}

// randomCall returns an instruction, a call of it, and the word that must come of that, with ? for a register's bit.
func randomCall(random *rand.Rand, name string) (in units.Instruction, arguments []string, word string) {
	encoding := make([]byte, 25)
	for i := range encoding {
		encoding[i] = "01i"[random.IntN(3)]
	}
	for _, r := range registers {
		if random.IntN(2) == 0 || r.field == units.Rs3 && len(arguments) == 3 {
			continue
		}
		copy(encoding[27-r.shift:], strings.Repeat(map[string]string{"rd": "d", "rs1": "s", "rs2": "t", "rs3": "r"}[r.name], 5))
		switch also := random.IntN(4) == 0; {
		case r.field == units.Rd && !also:
			in.Writes |= r.field
		case r.field == units.Rd:
			in.Reads, in.Writes, arguments = in.Reads|r.field, in.Writes|r.field, append(arguments, "x[0]")
		case r.field == units.Rs1 && also:
			in.Reads, in.Writes, arguments = in.Reads|r.field, in.Writes|r.field, append(arguments, "&x[1]")
		default:
			in.Reads, arguments = in.Reads|r.field, append(arguments, "x")
		}
	}
	in.Name, in.Encoding = name, string(encoding)
	imm := ""
	word = strings.Map(func(letter rune) rune {
		switch letter {
		case '0', '1':
			return letter
		case 'i':
			imm += fmt.Sprint(random.IntN(2))
			return rune(imm[len(imm)-1])
		}
		return '?'
	}, in.Encoding)
	if imm != "" {
		arguments = append(arguments, "0b"+imm)
	}
	return in, arguments, word + "0101011"
}

var compilers = [][]string{
	{"riscv64-unknown-elf-gcc", "-O0", "-march=rv64g", "-mabi=lp64"},
	{"riscv64-unknown-elf-gcc", "-O2", "-march=rv32i", "-mabi=ilp32", "-xc++"},
	{"clang", "-O2", "--target=riscv64-unknown-elf", "-march=rv64g"},
	{"clang", "-O0", "--target=riscv32-unknown-elf", "-march=rv32i"},
}

func compile(t *testing.T, compiler []string, source string) (object, output string, err error) {
	object = filepath.Join(t.TempDir(), "calls.o")
	args := append([]string{"-xc", "-c", "-Wall", "-Wextra", "-Werror", "-Wno-unused-parameter", "-o", object}, append(compiler[1:], "-")...)
	command := testenv.Command(t, testenv.Tool(t, compiler[0]), args...)
	command.Stdin = strings.NewReader(strings.ReplaceAll(source, "#pragma once", ""))
	printed, err := command.CombinedOutput()
	return object, string(printed), err
}

func TestAssemblersMakeTheWordsOfRandomEncodings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var source strings.Builder
	var want []string
	for i := range 200 {
		in, arguments, word := randomCall(random, fmt.Sprint("op.", i))
		header, err := Header(map[string]units.Unit{"my-unit": unitOf(in)}, 64)
		require.NoError(t, err)
		fmt.Fprintf(&source, "%s\nvoid f%d(long *x) { (void)my_unit_op_%[2]d(%s); }\n", header, i, strings.Join(arguments, ", "))
		want = append(want, word)
	}
	for _, compiler := range compilers {
		object, output, err := compile(t, compiler, source.String())
		require.NoError(t, err, "%v\n%s", compiler, output)
		file, err := elf.Open(object)
		require.NoError(t, err)
		text, _ := file.Section(".text").Data()
		require.NoError(t, file.Close())
		var got []string
		for ; len(text) > 0; text = text[4:] {
			if word := binary.LittleEndian.Uint32(text); word&0x7f == 0x2b {
				got = append(got, fmt.Sprintf("%032b", word))
			}
		}
		require.Len(t, got, len(want))
		for i := range want {
			assert.Regexp(t, strings.ReplaceAll(want[i], "?", "."), got[i], compiler)
		}
	}
}

func TestAnImmediateThatDoesNotFitIsACompileError(t *testing.T) {
	header, err := Header(map[string]units.Unit{"u": unitOf(units.Instruction{Name: "go", Encoding: "0000 iii 00000 00000 000 00000"})}, 64)
	require.NoError(t, err)
	for _, compiler := range compilers {
		_, output, err := compile(t, compiler, string(header)+"void f(void) { u_go(8); }")
		assert.Error(t, err)
		assert.Contains(t, output, "the imm of u_go has 3 bits")
	}
}

func TestTwoInstructionsMayNotShareAName(t *testing.T) {
	_, err := Header(map[string]units.Unit{"u": unitOf(
		units.Instruction{Name: "a.b", Encoding: "0000000 00000 00000 000 00000"},
		units.Instruction{Name: "a_b", Encoding: "0000000 00000 00000 001 00000"},
	)}, 64)
	assert.EqualError(t, err, "a.b of units.u and a_b of units.u would both be u_a_b in C; rename one")
}
