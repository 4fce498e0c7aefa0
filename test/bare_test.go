package test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
)

// compileBare builds a file of testdata/bare for one width. Unless the flags name a library, it is for virt.h.
func compileBare(t testing.TB, source string, xlen int, flags ...string) string {
	t.Helper()
	compiler := testenv.Tool(t, "riscv64-unknown-elf-gcc")
	name := fmt.Sprint(filepath.Base(source), xlen, strings.Join(flags, ""))
	abi := map[int]string{32: "-mabi=ilp32", 64: "-mabi=lp64"}[xlen]
	if strings.Contains(name, "picolibc") {
		if specs, _ := testenv.Command(t, compiler, "-print-file-name=picolibc.specs").Output(); !filepath.IsAbs(string(specs)) {
			testenv.Missing(t, "picolibc-riscv64-unknown-elf is not installed")
		}
		flags = append([]string{abi, fmt.Sprintf("-march=rv%dimac", xlen)}, flags...)
	} else {
		flags = append(flags, abi, fmt.Sprintf("-march=rv%dimac_zicsr", xlen), "-nostdlib", "-ffreestanding", "-Wl,--no-relax", "-T", "testdata/bare/virt.ld")
	}
	return build(t, name, func(output string) *exec.Cmd {
		return testenv.Command(t, compiler, append(flags, "-mcmodel=medany", "-O2", "-o", output, filepath.Join("testdata", "bare", source))...)
	})
}

// core is a preset, with the width that it is given.
type core struct {
	preset string
	xlen   int
}

// cores lists every RISC-V preset at its own width, and one of RV64's on RV32 too.
func cores(t testing.TB) []core {
	all := []core{{"cva6", 32}}
	for _, preset := range configs.Presets() {
		if isa := newMachine(t, preset).Core.ISA; strings.HasPrefix(isa, "rv32") {
			all = append(all, core{preset, 32})
		} else if isa != "" {
			all = append(all, core{preset, 64})
		}
	}
	return all
}

func (c core) job(t testing.TB, path string, settings ...string) cyclesweep.Job {
	job := newJob(t, path)
	job.Machine = newMachine(t, c.preset, append([]string{fmt.Sprintf("core.isa=rv%dimafd_zca_zcmp", c.xlen)}, settings...)...)
	return job
}

func eachCore(t *testing.T, test func(t *testing.T, c core)) {
	for _, c := range cores(t) {
		t.Run(fmt.Sprint(c.preset, "/rv", c.xlen), func(t *testing.T) { test(t, c) })
	}
}

// shown returns a value that virt.h's show has printed.
func shown(t testing.TB, output, label string) uint64 {
	match := regexp.MustCompile(`(?m)^` + label + `=(\w+)$`).FindStringSubmatch(output)
	require.NotNil(t, match, output)
	value, err := strconv.ParseUint(match[1], 16, 64)
	require.NoError(t, err)
	return value
}

func TestTrapsAndInterruptsAgreeWithQEMU(t *testing.T) {
	want := map[int]string{}
	for _, xlen := range []int{32, 64} {
		qemu := testenv.Command(t, testenv.Tool(t, fmt.Sprint("qemu-system-riscv", xlen)), "-M", "virt", "-bios", "none",
			"-cpu", fmt.Sprintf("rv%d,s=false,h=false", xlen), "-nodefaults", "-display", "none", "-serial", "stdio", "-kernel", compileBare(t, "traps.c", xlen))
		output, _ := qemu.Output()
		require.Equal(t, 42, qemu.ProcessState.ExitCode(), "%s", output)
		want[xlen] = string(output)
	}
	eachCore(t, func(t *testing.T, c core) {
		output, record := run(t, c.job(t, compileBare(t, "traps.c", c.xlen), "platform=bare"))
		assert.Equal(t, want[c.xlen], output)
		assert.Equal(t, 42, record.ExitStatus, record.Reason)
		assert.EqualValues(t, 5, record.Counters["bare.interrupts"])
		assert.Positive(t, record.CPIStack["idle"])
	})
}

func TestATimerInterruptsTheSameInstructionWithoutShortcuts(t *testing.T) {
	eachCore(t, func(t *testing.T, c core) {
		for _, way := range []func(*cyclesweep.Job){
			func(*cyclesweep.Job) {},
			func(job *cyclesweep.Job) { job.Regions = []cyclesweep.Region{{Name: "work", At: "work"}} },
			func(job *cyclesweep.Job) { job.Regions = []cyclesweep.Region{{Name: "tick", At: "show"}} },
		} {
			job := c.job(t, compileBare(t, "ticks.c", c.xlen, "-DFIRST=50"), "platform=bare", "core.clock=200MHz")
			way(&job)
			output, record := succeed(t, job)
			job.NoShortcuts = true
			plainOutput, plain := succeed(t, job)
			assert.Equal(t, plainOutput, output)
			assert.Equal(t, plain, record)
			assert.Greater(t, shown(t, output, "ticks"), uint64(15))
			// A tick is 20 cycles, and the first entry to the handler misses in every cache.
			assert.Less(t, shown(t, output, "latest"), uint64(15))
		}
	})
}

func TestATimerThatHasNotComeCostsNothing(t *testing.T) {
	eachCore(t, func(t *testing.T, c core) {
		path := compileBare(t, "ticks.c", c.xlen, "-DFIRST=2000")
		cycles := func(clock string) uint64 { // the clock decides how near the deadline is
			output, _ := succeed(t, c.job(t, path, "platform=bare", "memory.model=fixed", "core.clock="+clock))
			require.Zero(t, shown(t, output, "ticks"))
			return shown(t, output, "cycles")
		}
		far := cycles("100GHz")
		assert.Equal(t, far, cycles(fmt.Sprint((far+3000)/200+1, "MHz")))
	})
}

func TestPicolibcRunsBySemihosting(t *testing.T) {
	eachCore(t, func(t *testing.T, c core) {
		job := c.job(t, compileBare(t, "library.c", c.xlen, "--specs=picolibc.specs", "--oslib=semihost", "--crt0=semihost"))
		job.Stdin, job.Regions = strings.NewReader("x"), []cyclesweep.Region{{Name: "sum", At: "triangle"}}
		output, record := run(t, job, "one", "two")
		assert.Equal(t, "one,two,15 1.25 x\n[] confined ticking\n", output)
		assert.Equal(t, []any{results.Exit, 3, uint64(1)}, []any{record.Status, record.ExitStatus, record.Entries})

		job.Stdin, job.Folders = strings.NewReader("y"), []cyclesweep.Folder{{Host: t.TempDir(), Guest: "out", Writable: true}}
		job.Machine.Offload = map[string]configs.Offload{"sum": {Symbol: "triangle", Latency: 777, Transfer: configs.OffloadTransfer{BytesPerCycle: 8}}}
		output, record = run(t, job)
		assert.Equal(t, "15 1.25 y\n[itten] confined ticking\n", output)
		assert.EqualValues(t, 777, record.Cycles)
		assert.FileExists(t, filepath.Join(job.Folders[0].Host, "note"))
	})
}

func TestHTIFProxiesCalls(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "note"), []byte("read, "), 0o600))
	eachCore(t, func(t *testing.T, c core) {
		job := c.job(t, compileBare(t, "htif.c", c.xlen))
		job.Folders = []cyclesweep.Folder{{Host: folder, Guest: "in"}}
		output, record := run(t, job, "arg")
		assert.Equal(t, "read, arg!", output)
		assert.Equal(t, []any{results.Exit, 10}, []any{record.Status, record.ExitStatus}, record.Reason)
		assert.Contains(t, record.Warnings, "the program reported a failure through tohost, with the code 10")
	})
}

func TestAPushOrAPopTakesAsLongAsItsSteps(t *testing.T) {
	eachCore(t, func(t *testing.T, c core) {
		_, plain := succeed(t, c.job(t, compileBare(t, "steps.S", c.xlen, "-DPLAIN")))
		job := c.job(t, compileBare(t, "steps.S", c.xlen))
		_, packed := succeed(t, job)
		assert.Equal(t, plain.Instructions-500*18, packed.Instructions)
		assert.InDelta(t, 0.88, float64(packed.Cycles)/float64(plain.Cycles), 0.13, "it saves only fetches")
		assert.Greater(t, int(packed.Cycles), 500*16)

		var log, stacks bytes.Buffer
		job.Outputs = cyclesweep.Outputs{CommitLog: &log, Profile: &stacks}
		_, logged := succeed(t, job)
		assert.Equal(t, packed, logged)
		assert.Equal(t, 500*16, strings.Count(log.String(), " mem "))
		parsed, err := profile.Parse(&stacks)
		require.NoError(t, err)
		for _, sample := range parsed.Sample {
			assert.LessOrEqual(t, len(sample.Location), 2, "a pop returns")
		}

		for _, regions := range [][]cyclesweep.Region{nil, {{Name: "leaf", At: "leaf"}}} {
			job.Outputs, job.Regions, job.NoShortcuts = cyclesweep.Outputs{}, regions, false
			_, quick := succeed(t, job)
			job.NoShortcuts = true
			_, slow := succeed(t, job)
			assert.Equal(t, slow, quick)
		}
	})
}
