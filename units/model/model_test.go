package model_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/formats/intrinsics"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/toolcache"
	"github.com/cyclesweep/cyclesweep/units/unitstest"
)

const (
	bareGCC  = "riscv64-unknown-elf-gcc"
	linuxGCC = "riscv64-linux-gnu-gcc"
	rType    = `"0000000 ttttt sssss 000 ddddd"`
)

func TestMain(m *testing.M) {
	cache, _ := os.MkdirTemp("", "cyclesweep-cache")
	defer os.RemoveAll(cache)
	os.Setenv(toolcache.FolderVariable, cache)
	m.Run()
}

// A desk is a user's folder.
type desk struct {
	testing.TB
	folder, preset string
}

// newDesk writes files, given as names and texts in turn.
func newDesk(t testing.TB, files ...string) desk {
	testenv.Tool(t, bareGCC)
	d := desk{t, t.TempDir(), "minor"}
	for i := 0; i < len(files); i += 2 {
		d.write(files[i], files[i+1])
	}
	return d
}

func (d desk) path(name string) string { return filepath.Join(d.folder, name) }

func (d desk) write(name, text string) {
	require.NoError(d, os.MkdirAll(filepath.Dir(d.path(name)), 0o777))
	require.NoError(d, os.WriteFile(d.path(name), []byte(text), 0o666))
}

// load reads a machine whose unit `mine` has those keys, which begin at line 6.
func (d desk) load(keys string, set ...string) (*configs.Machine, error) {
	d.write("m.yaml", "extends: "+d.preset+"\nunits:\n  keccak: {enabled: false}\n  mine: {\n    opcode: custom-0,\n"+keys+"}\n")
	return configs.LoadMachine(d.path("m.yaml"), set...)
}

func (d desk) machine(keys string, set ...string) *configs.Machine {
	d.Helper()
	machine, err := d.load(keys, set...)
	require.NoError(d, err)
	return machine
}

type bench struct {
	*unitstest.Bench
	t testing.TB
}

func (d desk) bench(keys string, set ...string) bench {
	d.Helper()
	b, err := unitstest.NewBench(d.machine(keys, set...).Units["mine"])
	require.NoError(d, err)
	return bench{b, d}
}

func (b bench) do(name string, operands units.Call) *unitstest.Result {
	b.t.Helper()
	result, err := b.Run(name, operands)
	require.NoError(b.t, err)
	return result
}

// build runs a compiler in the folder, and returns what it made.
func (d desk) build(compiler string, args ...string) []byte {
	d.Helper()
	command := testenv.Command(d, testenv.Tool(d, compiler), append(args, "-O2", "-static", "-o", "built.elf")...)
	command.Dir = d.folder
	output, err := command.CombinedOutput()
	require.NoError(d, err, "%s", output)
	built, err := os.ReadFile(d.path("built.elf"))
	require.NoError(d, err)
	return built
}

// guest compiles a program against the machine's intrinsics.
func (d desk) guest(machine *configs.Machine, source, compiler string, args ...string) []byte {
	d.Helper()
	header, err := intrinsics.Header(machine.Units, 64)
	require.NoError(d, err)
	d.write("guest.c", string(header)+source)
	return d.build(compiler, append([]string{"guest.c", "-w"}, args...)...)
}

func run(t testing.TB, machine *configs.Machine, program []byte, args ...string) (*results.Run, string) {
	t.Helper()
	var stdout bytes.Buffer
	record, err := cyclesweep.Run(t.Context(), cyclesweep.Job{Machine: *machine, Program: "guest", ELF: program, Args: args, Stdout: &stdout})
	require.NoError(t, err)
	return record, stdout.String()
}
