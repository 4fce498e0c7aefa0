package test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// BenchmarkTiming is also where cmd/cyclesweep/default.pgo comes from. So it has programs that miss, that compute and
// that are over before much can be replayed, with native code and without.
func BenchmarkTiming(b *testing.B) {
	for _, preset := range []string{"minor", "cva6"} {
		jobs := []cyclesweep.Job{workloadJob(b, "mlkem-optimized"), workloadJob(b, "sha3-shatr")}
		for _, program := range []string{
			"long_hashtable", "long_quicksort", "long_sha3_unrolled", "long_table_cipher", "copy", "chase_128k", "large_code", "call_indirect",
		} {
			elf, err := os.ReadFile(testenv.Program(b, program))
			require.NoError(b, err)
			jobs = append(jobs, cyclesweep.Job{Program: program, ELF: elf})
		}
		for _, job := range jobs {
			for _, job.NoNative = range []bool{false, true} {
				job.Machine, job.InstructionLimit = newMachine(b, preset), 30_000_000
				b.Run(fmt.Sprintf("%s/%s/native=%t", preset, job.Program, !job.NoNative), func(b *testing.B) {
					var instructions uint64
					for b.Loop() {
						run, err := cyclesweep.Run(b.Context(), job)
						require.NoError(b, err)
						instructions += run.Instructions
					}
					b.ReportMetric(float64(instructions)/b.Elapsed().Seconds()/1e6, "MIPS")
				})
			}
		}
	}
}
