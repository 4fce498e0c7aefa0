package elffile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

const inlinedSource = `volatile int port;
static inline __attribute__((always_inline)) void inner(int x) {
	port = x * 3;
}
static inline __attribute__((always_inline)) void middle(int x) {
	for (int i = 0; i < x; i++)
		inner(i);
}
void unused(void) { ` + "TEN TEN TEN TEN TEN TEN TEN TEN" + ` }
int main(void) {
	middle(port);
	return port;
}
`

func compileInlined(t testing.TB, command string) string {
	words, dir := strings.Fields(command), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.c"), []byte(inlinedSource), 0o600))
	build := testenv.Command(t, testenv.Tool(t, words[0]), append(words[1:], "-O2", "-std=gnu99", "-nostdlib", "-e", "main", "-ffunction-sections", "-Wl,--gc-sections",
		"-DTEN="+strings.Repeat("port++;", 10), "a.c", "-o", "a.elf")...)
	build.Dir = dir
	output, err := build.CombinedOutput()
	require.NoError(t, err, string(output))
	return filepath.Join(dir, "a.elf")
}

func parseFile(t testing.TB, path string) *File {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	file, err := Parse(data)
	require.NoError(t, err)
	return file
}

// stacks lists the distinct frames of main's instructions.
func stacks(t *testing.T, file *File, main string) (found []string) {
	entries, err := file.Symbols.Entries(main)
	require.NoError(t, err)
	symbol, _ := file.Symbols.At(entries[0])
	for offset := range symbol.Size {
		var stack []string
		for _, frame := range file.Frames(symbol.Address + offset) {
			stack = append(stack, fmt.Sprintf("%s %s:%d", frame.Function, filepath.Base(frame.File), frame.Line))
		}
		found = append(found, strings.Join(stack, ", "))
	}
	return slices.Compact(found)
}

func TestFramesGiveEachInlinedCall(t *testing.T) {
	for _, command := range []string{
		"riscv64-unknown-elf-gcc -gdwarf-5",
		"riscv64-unknown-elf-gcc -gdwarf-4 -gz -march=rv32imc -mabi=ilp32 -Wl,-Ttext=0x10",
		"riscv64-linux-gnu-gcc -g -fPIE -pie",
		"clang --target=riscv64-unknown-elf -g -fuse-ld=lld",
		"avr-gcc -gdwarf-2 -mmcu=atmega128 -Wl,--section-start=.text=0x10",
	} {
		t.Run(command, func(t *testing.T) {
			library, program := parseFile(t, compileInlined(t, command)), new(File)
			library.Move(1 << 32)
			program.Link(library)
			found := stacks(t, program, "main")
			assert.Contains(t, found, "inner a.c:3, middle a.c:7, main a.c:11")
			assert.Contains(t, found, "main a.c:12")
			assert.NotContains(t, strings.Join(found, "\n"), "a.c:9", "the line of a function that the linker left out")
		})
	}
}

func TestFramesOfAGoProgram(t *testing.T) {
	dir := t.TempDir()
	source := "package main\nvar port int\nfunc inner() {\nport *= 3\n}\nfunc main() {\ninner()\n}\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte(source), 0o600))
	build := testenv.Command(t, testenv.Tool(t, "go"), "build", "-o", "a.elf", "a.go")
	build.Dir, build.Env = dir, append(os.Environ(), "GOOS=linux", "GOARCH=riscv64")
	output, err := build.CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Contains(t, stacks(t, parseFile(t, filepath.Join(dir, "a.elf")), "main.main"), "main.inner a.go:4, main.main a.go:7")
}

func TestDamagedDebugInformationLeavesTheSymbol(t *testing.T) {
	path, random := compileInlined(t, "riscv64-unknown-elf-gcc -g"), rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		file := parseFile(t, path)
		section := file.section(".debug_" + []string{"line", "info", "abbrev", "rnglists"}[random.IntN(4)])
		for i, n := random.IntN(len(section)), random.IntN(6); n >= 0 && i < len(section); i, n = i+1, n-1 {
			section[i] = byte(random.Uint32())
		}
		frames := file.Frames(file.Entry + 16)
		require.Equal(t, "main", frames[len(frames)-1].Function)
	}
}

func TestStabsGiveLinesAndMayBeDamaged(t *testing.T) {
	path, random := compileInlined(t, "avr-gcc -gstabs -mmcu=atmega128 -Wl,--section-start=.text=0x10"), rand.New(rand.NewPCG(1, 2))
	found := stacks(t, parseFile(t, path), "main")
	assert.Subset(t, found, []string{"main a.c:3", "main a.c:12"})
	assert.NotContains(t, found, "main a.c:9", "the line of a function that the linker left out")
	for range 1000 {
		file := parseFile(t, path)
		for table, n := file.section(".stab"), random.IntN(20); n >= 0; n-- {
			table[random.IntN(len(table))] = byte(random.Uint32())
		}
		require.Equal(t, "main", file.Frames(file.Entry + 4)[0].Function)
	}
}
