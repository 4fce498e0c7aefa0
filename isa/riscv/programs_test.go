package riscv_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/isa"
)

func TestReferenceProgramsPrintWhatTheRTLPrinted(t *testing.T) {
	file, err := os.Open(testenv.Path(t, "test/testdata/reference/cva6.csv"))
	require.NoError(t, err)
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	column := func(row []string, name string) string { return row[slices.Index(rows[0], name)] }
	done := map[string]bool{}
	for _, row := range rows[1:] {
		if name := column(row, "program"); !done[name] {
			done[name] = true
			g := loadELF(t, testenv.Program(t, name))
			g.finish(t, fullBatches)
			assert.Contains(t, g.output.String(), fmt.Sprintf("instret=%s result=%s\n", column(row, "instructions"), column(row, "result")), name)
		}
	}
	assert.Greater(t, len(done), 30)
}

func TestTheSizeOfBatchesChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"quicksort", "call_indirect", "sha3_unrolled", "decimal"} {
		whole := loadELF(t, testenv.Program(t, name))
		whole.finish(t, fullBatches)
		for _, largest := range []int{1, 7, 600} {
			pieces := loadELF(t, testenv.Program(t, name))
			pieces.finish(t, func() int { return 1 + random.IntN(largest) })
			assert.Equal(t, whole.retired, pieces.retired, name)
			assert.Equal(t, whole.State, pieces.State, name)
			assert.True(t, *whole.trace == *pieces.trace, name)
		}
	}
}

// A timing model has only the shapes and the trace, and must arrive wherever the hart does.
func TestTheTraceAndTheShapesFollowTheProgram(t *testing.T) {
	for _, name := range []string{"quicksort", "call_indirect", "divide", "large_code"} {
		g := loadELF(t, testenv.Program(t, name))
		pc, read, followed := g.PC, uint64(0), uint64(0)
		g.finish(t, func() int {
			for ; followed < g.retired; followed++ {
				shape, word := g.Shape(pc), g.trace.Words[read%isa.TraceWords]
				pc += uint64(shape.Size)
				switch shape.Class {
				case isa.Jump:
					pc = shape.Target
				case isa.Branch, isa.JumpIndirect:
					pc = word
				}
				if shape.Class.Traced() {
					read++
				}
			}
			require.Equal(t, g.PC, pc, name)
			require.Equal(t, g.trace.Written, read, name)
			return 999
		})
	}
}

func TestNothingAllocatesOnceTheCodeIsDecoded(t *testing.T) {
	g := loadELF(t, testenv.Program(t, "long_quicksort"))
	for range 3 { // past the two counter reads, and once through the kernel
		g.Run(1_000_000)
	}
	assert.Zero(t, testing.AllocsPerRun(100, func() { require.True(t, g.Run(isa.MaxBatch).Retired == isa.MaxBatch) }))
}

func BenchmarkLongPrograms(b *testing.B) {
	for _, name := range []string{"long_hashtable", "long_quicksort", "long_sha3_unrolled", "long_table_cipher"} {
		b.Run(name, func(b *testing.B) {
			var retired uint64
			for b.Loop() {
				g := loadELF(b, testenv.Program(b, name))
				g.finish(b, fullBatches)
				retired += g.retired
			}
			b.ReportMetric(float64(retired)/b.Elapsed().Seconds()/1e6, "MIPS")
		})
	}
}
