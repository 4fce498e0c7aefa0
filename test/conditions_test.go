package test

import (
	"bytes"
	"debug/elf"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func TestCodeBytesIsTheSizeOfTheFunctionsThatRan(t *testing.T) {
	job := conditionsJob(t, "walk", "sweep")
	file, err := elf.NewFile(bytes.NewReader(job.ELF))
	require.NoError(t, err)
	symbols, err := file.Symbols()
	require.NoError(t, err)
	size := func(name string) uint64 {
		return symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == name })].Size
	}
	_, record := succeed(t, job, "walks")
	assert.Equal(t, size("walk"), record.Regions[0].CodeBytes)
	assert.Equal(t, size("walk")+size("sweep"), record.CodeBytes)
}

func TestAProgramThatTimesWhatWasNotTimedIsWarned(t *testing.T) {
	warnings := func(job cyclesweep.Job, name string) string {
		_, record := succeed(t, job, name)
		return strings.Join(record.Warnings, "\n")
	}
	job := conditionsJob(t, "spin")
	assert.Contains(t, warnings(job, "rdcycle"), "--fast-forward off")
	assert.Contains(t, warnings(job, "clock"), "--fast-forward off")
	assert.Empty(t, warnings(job, "seed"), "one reading times nothing")
	assert.Empty(t, warnings(conditionsJob(t, "main"), "rdcycle"), "both readings are in the region")
	job.FastForward = cyclesweep.FastForwardOff
	assert.Empty(t, warnings(job, "rdcycle"))
	job.Machine = newMachine(t, "minor", "offload.c.symbol=clock", "offload.c.latency=1")
	assert.Contains(t, warnings(job, "clock"), "offload.c lets no time pass")
}

func TestGem5sOperationsComeAfterTheirDelay(t *testing.T) {
	for _, preset := range unitPresets {
		for name, c := range map[string]struct{ periods, exit int }{
			"exit": {1, 0}, "misses": {1, 0}, "asleep": {1, 7}, "dump": {1, 0}, "quiesce": {1, 0}, "period": {4, 0},
		} {
			job := conditionsJob(t)
			var stats strings.Builder
			job.Machine, job.Outputs.Stats = newMachine(t, preset, "core.clock=1GHz"), &stats
			_, record := run(t, job, name, "100000")
			assert.InEpsilon(t, 100_000*c.periods, int(record.Cycles), 0.02, "%s on %s", name, preset)
			assert.Equal(t, c.exit, record.ExitStatus, name)
			assert.Empty(t, record.Warnings)
			if name == "period" {
				assert.Equal(t, 4+1, strings.Count(stats.String(), "Begin Simulation"), "and one on exit")
			}
			job.NoShortcuts = true
			_, plain := run(t, job, name, "100000")
			assert.Equal(t, plain, record, "%s on %s", name, preset)
		}
	}
}

func TestAWordThatIsNoUnitsAndNoMarkersIsIllegal(t *testing.T) {
	const rd, rs1, funct3, undefined = 1 << 7, 1 << 15, 1 << 12, 0x05<<25 | 0x7b
	for _, word := range []uint32{0x7b | rd, m5Exit | rs1, workBegin | funct3, undefined, splitadd | 0x7f<<25} {
		_, record := run(t, wordsJob(t, word))
		assert.Equal(t, 132, record.ExitStatus, "%#08x", word)
		assert.Contains(t, record.Reason, "illegal instruction")
	}
}

func TestAUnitThatCannotMeetTimingIsMarked(t *testing.T) {
	const keccak, stated = "units.keccak.", "physical={delay: 2.1ns, source: a test}"
	for _, c := range []struct {
		workload string
		settings []string
		misses   bool
	}{
		{"sha3-shatr", []string{keccak + stated, keccak + "unroll=4"}, true},
		{"sha3-shatr", []string{keccak + stated, keccak + "round.latency=2"}, true},
		{"sha3-shatr", []string{keccak + stated, keccak + "round.latency=3"}, false},
		{"sha3-shatr", []string{keccak + stated, "core.clock=400MHz"}, false},
		{"sha3-shatr", []string{keccak + stated, keccak + "placement=coprocessor", keccak + "coprocessor.clock=400MHz"}, false},
		{"sha3-shatr", []string{keccak + stated, "core.clock=400MHz", keccak + "placement=coprocessor"}, true},
		{"aes-engine", []string{"units.aeskey." + stated}, true},
		{"sha256-engine", nil, false}, // its clock is its delay
		{"sha256-splitadd", []string{"units.splitadd." + stated}, true},
		{"sha256-splitadd", []string{"units.splitadd." + stated, "units.splitadd.add.latency=3"}, false},
	} {
		_, record := succeed(t, workloadJob(t, c.workload, c.settings...))
		require.Len(t, record.Hardware, 1)
		assert.Equal(t, c.misses, record.Hardware[0].MissesTiming, c)
		assert.Equal(t, c.misses, strings.Contains(strings.Join(record.Warnings, ""), "does not meet timing: its delay of 2.1 ns needs 3 cycles"), c)
	}
}

// faulty is a unit whose one instruction panics.
type faulty struct {
	units.Common `yaml:",inline"`
	In           string `yaml:"in"`
}

func init() { units.Register("faulty", func() units.Unit { return new(faulty) }) }

func (f *faulty) Build(h *units.Hardware) {
	reach := func(place string) {
		if place == f.In {
			panic("in " + place)
		}
	}
	h.Add(units.Instruction{
		Name: "boom", Encoding: "000000000000 00000 000 00000",
		Execute: func(*units.Call) { reach("Execute") }, Time: func(units.Plan) { reach("Time") },
	})
}

func TestAUnitsPanicBeginsWithThePCAndTheInstruction(t *testing.T) {
	for _, place := range []string{"Execute", "Time"} {
		job := wordsJob(t, nop, nop, shatr, nop, nop)
		job.Machine.Units = map[string]units.Unit{"faulty": &faulty{*job.Machine.Units["keccak"].Settings(), place}}
		record, err := cyclesweep.Run(t.Context(), job)
		want := "at pc 0x10008, the instruction boom (0x0000000b) of units.faulty panicked: in " + place
		assert.Equal(t, results.Error, record.Status)
		assert.Equal(t, want, record.Reason)
		assert.ErrorContains(t, err, "words: "+want+"\ngoroutine")
	}
}

func TestAClosedPipeOfTheHostVoidsTheRun(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	defer writer.Close()
	for _, preset := range []string{"minor", "ibex"} {
		workload, _ := workloads.Lookup("sha3-shatr")
		job := cyclesweep.Job{Machine: newMachine(t, preset), Program: workload.Name, Stdout: writer}
		job.ELF, _ = workload.ELFFor(job.Machine.Core.ISA)
		record, err := cyclesweep.Run(t.Context(), job)
		assert.ErrorContains(t, err, "the host failed on the program's standard output")
		assert.Equal(t, results.Error, record.Status)
	}
}
