package test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

// guests holds each guest once it has been built.
var guests struct {
	sync.Mutex
	folder string
}

func TestMain(m *testing.M) {
	var err error
	if guests.folder, err = os.MkdirTemp("", "guests"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(guests.folder)
	m.Run()
}

// build runs a compiler, unless its output is already there, and returns the output's path.
func build(t testing.TB, name string, command func(output string) *exec.Cmd) string {
	t.Helper()
	guests.Lock()
	defer guests.Unlock()
	path := filepath.Join(guests.folder, name)
	if _, err := os.Stat(path); err != nil {
		output, err := command(path).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	return path
}

// compile builds a file of testdata/guests with Debian's stock toolchain. The flags default to -static.
func compile(t testing.TB, source string, flags ...string) string {
	t.Helper()
	compiler := "riscv64-linux-gnu-gcc"
	if strings.HasSuffix(source, ".cpp") {
		compiler = "riscv64-linux-gnu-g++"
	}
	compiler = testenv.Tool(t, compiler)
	name := strings.TrimSuffix(source, filepath.Ext(source)) + strings.Join(flags, "")
	if flags == nil {
		flags = []string{"-static"}
	}
	return build(t, name, func(output string) *exec.Cmd {
		return testenv.Command(t, compiler, append(flags, "-O2", "-pthread", "-o", output, filepath.Join("testdata", "guests", source), "-lm")...)
	})
}

// compileGo runs "go build" or "go test -c" on a package, for RISC-V.
func compileGo(t testing.TB, pkg string, verb ...string) string {
	t.Helper()
	tool := testenv.Tool(t, "go")
	return build(t, filepath.Base(pkg), func(output string) *exec.Cmd {
		command := testenv.Command(t, tool, append(verb, "-buildvcs=false", "-o", output, pkg)...)
		command.Env = append(os.Environ(), "GOOS=linux", "GOARCH=riscv64", "CGO_ENABLED=0", "GOFLAGS=")
		return command
	})
}

func newMachine(t testing.TB, preset string, settings ...string) configs.Machine {
	t.Helper()
	machine, err := configs.LoadMachine(preset, settings...)
	require.NoError(t, err)
	return *machine
}

// newJob returns a job for an ELF file on the minor preset.
func newJob(t testing.TB, path string, settings ...string) cyclesweep.Job {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return cyclesweep.Job{Machine: newMachine(t, "minor", settings...), Program: path, ELF: data, InstructionLimit: 3e8}
}

// run runs a job that must not be an error, and returns what it printed.
func run(t testing.TB, job cyclesweep.Job, args ...string) (string, *results.Run) {
	t.Helper()
	var output bytes.Buffer
	job.Args, job.Stdout = args, &output
	record, err := cyclesweep.Run(t.Context(), job)
	require.NoError(t, err)
	return output.String(), record
}

// succeed is run for a guest that must exit with status 0.
func succeed(t testing.TB, job cyclesweep.Job, args ...string) (string, *results.Run) {
	t.Helper()
	output, record := run(t, job, args...)
	require.Equal(t, results.OK, record.Status, "%s\n%s", record.Reason, output)
	return output, record
}

// Instructions for programs that are written as words, and so need no compiler.
const (
	nop         = 0x00000013
	ecall       = 0x00000073
	beginMarker = 0x00004033
	endMarker   = 0x0010c033
	resetStats  = 0x8000007b
	dumpStats   = 0x8200007b
	dumpReset   = 0x8400007b
	workBegin   = 0xb400007b
	workEnd     = 0xb600007b
	m5Exit      = 0x4200007b
	m5Fail      = 0x4400007b

	a0, a1, a7 = 10, 11, 17
	textAt     = 0x10000
)

// li loads a register with a value that fits in 11 bits.
func li(register, value uint32) uint32 { return value<<20 | register<<7 | nop }

// assemble returns an executable that runs the words, and then exits with status 0.
func assemble(words ...uint32) []byte {
	const headerSize, segmentSize = 64, 56
	words = append(words, li(a0, 0), li(a7, 93), ecall)
	size := uint64(4 * len(words))
	file, _ := binary.Append(nil, binary.LittleEndian, struct {
		elf.Header64
		elf.Prog64
	}{
		elf.Header64{
			Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_RISCV), Version: 1,
			Entry: textAt, Phoff: headerSize, Ehsize: headerSize, Phentsize: segmentSize, Phnum: 1,
		},
		elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X), Off: headerSize + segmentSize, Vaddr: textAt, Filesz: size, Memsz: size},
	})
	file, _ = binary.Append(file, binary.LittleEndian, words)
	return file
}

func wordsJob(t testing.TB, words ...uint32) cyclesweep.Job {
	return cyclesweep.Job{Machine: newMachine(t, "minor"), Program: "words", ELF: assemble(words...)}
}

func workloadJob(t testing.TB, name string, settings ...string) cyclesweep.Job {
	t.Helper()
	workload, bundled := workloads.Lookup(name)
	require.True(t, bundled, name)
	return cyclesweep.Job{Machine: newMachine(t, "minor", settings...), Program: name, ELF: workload.ELF()}
}
