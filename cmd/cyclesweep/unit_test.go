package main

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// unitLab is a lab with a cache of its own, whose PATH has only the tool and the programs that are named.
func unitLab(t *testing.T, programs ...string) lab {
	l, bin := newLab(t), t.TempDir()
	for _, program := range append(programs, "cyclesweep", "dirname") {
		require.NoError(t, os.Symlink(testenv.Tool(t, program), filepath.Join(bin, program)))
	}
	l.env = append(l.env, "PATH="+bin, "CYCLESWEEP_CACHE="+t.TempDir())
	return l
}

func (l lab) text(name string) string {
	data, err := os.ReadFile(filepath.Join(l.folder, name))
	require.NoError(l, err)
	return string(data)
}

func (l lab) edit(name, old, replacement string) {
	require.Contains(l, l.text(name), old)
	require.NoError(l, os.WriteFile(filepath.Join(l.folder, name), []byte(strings.Replace(l.text(name), old, replacement, 1)), 0o666))
}

// start types the first two of the three commands, and checks what the guest prints against Go's own CRC.
func (l lab) startUnit(language, tool string) {
	write := l.command("cyclesweep", "init", filepath.Join(l.folder, "my crc"), "--unit", language)
	write.Dir = testenv.Path(l, ".") // a build with -trimpath finds its checkout no other way
	l.succeed(write)
	header := l.text("my crc/units.h")
	l.succeed(l.command(testenv.Tool(l, "sh"), "my crc/build.sh"))
	assert.Equal(l, header, l.text("my crc/units.h"), "write the starter's units.h again")

	var message []byte
	for i := range uint32(1024) {
		message = binary.LittleEndian.AppendUint32(message, i*2654435761)
	}
	printed := l.succeed(l.command(tool, "run", "my crc/guest-unit.elf", "--machine", "my crc/machine.yaml"))
	assert.Contains(l, printed, fmt.Sprintf("%08x\n", crc32.ChecksumIEEE(message)))
}

func TestTheStarterInCReachesAReportWithoutGo(t *testing.T) {
	for _, programs := range [][]string{{"riscv64-unknown-elf-gcc"}, {"riscv64-linux-gnu-gcc"}, {"clang", "ld.lld"}} {
		t.Run(programs[0], func(t *testing.T) {
			l := unitLab(t, programs...)
			l.startUnit("c", "cyclesweep")
			assert.Contains(t, l.succeed(l.command("cyclesweep", "sweep", "my crc/experiment.yaml")), "break-even")

			l.edit("my crc/crc.c", "0xedb88320", "0xedb88321")
			printed, err := l.command("cyclesweep", "sweep", "my crc/experiment.yaml").CombinedOutput()
			assert.Error(t, err)
			assert.Contains(t, string(printed), "mismatch")
		})
	}
}

func TestTheStarterInVerilogReachesAParetoPlotWithoutGo(t *testing.T) {
	programs := []string{"riscv64-unknown-elf-gcc", "yosys"}
	for _, abc := range []string{"yosys-abc", "berkeley-abc"} { // Debian's Yosys looks for it on the PATH
		if _, err := exec.LookPath(abc); err == nil {
			programs = append(programs, abc)
		}
	}
	l := unitLab(t, programs...)
	l.startUnit("verilog", "cyclesweep")
	l.succeed(l.command("cyclesweep", "sweep", "my crc/experiment.yaml", "--axis", "units.crc.parameters.BITS=8,32"))
	assert.Regexp(t, `(?s)Pareto front.*Yosys \d.*before place and route`, l.text("out/crc-width/report.html"))
}

func TestTheStarterInGoBuildsAndIsTheManualsUnit(t *testing.T) {
	testenv.Tool(t, "go")
	testenv.Tool(t, "riscv64-unknown-elf-gcc")
	l := newLab(t)
	l.env = append(l.env, "GOPROXY=off") // it builds against this checkout
	tool := filepath.Join(l.folder, "my crc", "cyclesweep")
	l.startUnit("go", tool)
	assert.Contains(t, l.succeed(l.command(tool, "sweep", "my crc/experiment.yaml")), "break-even")

	root := lab{t, testenv.Path(t, "."), nil}
	assert.Contains(t, root.text("docs/units.md"), "```go\n"+l.text("my crc/main.go")+"```")
	assert.Contains(t, root.text("docs/units.md"), "```c\n"+root.text("cmd/internal/starter/c/crc.c")+"```")
}

func TestAModelIsCompiledOnceAndIsPartOfARunsKey(t *testing.T) {
	l := unitLab(t, "riscv64-unknown-elf-gcc")
	l.startUnit("c", "cyclesweep")
	for name, text := range map[string]string{
		"cc":            "#!/bin/sh\nif [ \"$1\" = --version ]; then echo gcc 1; else echo >> log; exec riscv64-unknown-elf-gcc \"$@\"; fi\n",
		"my crc/more.h": "static const int unused = N; // 1\n",
		"my crc/e.yaml": "machine: machine.yaml\nworkload: guest-unit.elf\nbaselines: [guest-software.elf]\nset: {units.crc.model: crc.c}\n" +
			"sweep: {units.crc.parameters.N: {from: 1, to: 2}, units.crc.instructions.update.latency: [1, 2, 3]}\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(l.folder, name), []byte(text), 0o777))
	}
	l.edit("my crc/crc.c", "#include", "#include \"more.h\"\n#include")
	l.env = append(l.env, "CYCLESWEEP_CC="+filepath.Join(l.folder, "cc"))
	sweep := func(flags ...string) *exec.Cmd {
		return l.command("cyclesweep", append([]string{"sweep", "my crc/e.yaml"}, flags...)...)
	}

	l.together(sweep("--shard", "0/3"), sweep("--shard", "1/3"), sweep("--shard", "2/3"))
	assert.Contains(t, l.succeed(sweep()), "0 runs simulated")
	assert.Len(t, l.text("log"), 2)
	l.edit("my crc/more.h", "// 1", "// 2")
	assert.Contains(t, l.succeed(sweep()), "6 runs simulated, 1 reused")
	l.edit("cc", "gcc 1", "gcc 2")
	assert.Contains(t, l.succeed(sweep()), "6 runs simulated, 1 reused")
	assert.Len(t, l.text("log"), 6)

	assert.Contains(t, l.succeed(sweep("--set", "units.crc.parameters.M=1")), "units.crc.parameters.M has no effect unless the model's source names M")
	before := l.files("out/e")
	require.NoError(t, os.RemoveAll(filepath.Join(l.folder, "my crc")))
	l.succeed(l.command("cyclesweep", "report", "out/e"))
	assert.Equal(t, before, l.files("out/e"))
}
