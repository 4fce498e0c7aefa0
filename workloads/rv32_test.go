package workloads_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func TestTheMachineChoosesTheBuild(t *testing.T) {
	const classAt, class32 = 4, 1
	for _, workload := range workloads.All() {
		wide, err := workload.ELFFor("rv64gc")
		require.NoError(t, err)
		assert.Equal(t, workload.ELF(), wide)

		switch narrow, err := workload.ELFFor("RV32IMC"); {
		case strings.HasPrefix(workload.Name, "avr-"):
			assert.Equal(t, wide, narrow, "running it names the machine to use")
		case strings.HasPrefix(workload.Name, "sha3-"):
			require.NoError(t, err)
			assert.EqualValues(t, class32, narrow[classAt], workload.Name)
		case err != nil:
			assert.Regexp(t, "^"+workload.Name+" has no RV32 build, .* minor or cva6, .*sha3-shatr", err.Error())
		}
	}
	_, err := workloads.Workload{Name: "threads-shatr"}.ELFFor("rv32imc")
	assert.Error(t, err, "threads need Linux")
}

func TestBothWidthsDrawTheSameMessage(t *testing.T) {
	var digests []string
	for _, seed := range []uint64{0, 7} {
		wide, narrow := newJob(t, "sha3-shatr", "minor"), newJob(t, "sha3-shatr", "ibex")
		wide.Seed, narrow.Seed = seed, seed
		want, _ := succeed(t, wide, "--bytes", "1100000") // more than the runtime's first arena
		got, _ := succeed(t, narrow, "--bytes", "1100000")
		assert.Equal(t, want, got)
		digests = append(digests, got)
	}
	assert.NotEqual(t, digests[0], digests[1])
}

func TestRV32GuestsAlsoRunOnQEMU(t *testing.T) {
	qemu := testenv.Tool(t, "qemu-riscv32")
	args := []string{"--algorithm", "shake128", "--hex", strings.Repeat("5a", 200), "--out-bytes", "200"}
	want, _ := run(t, "sha3-reference", nil, args...)
	for _, name := range []string{"sha3-reference", "sha3-optimized", "sha3-zbb", "sha3-zbkb"} {
		got, err := testenv.Command(t, qemu, append([]string{"-cpu", "rv32,zbkb=true", "elf/" + name + ".rv32.elf"}, args...)...).Output()
		require.NoError(t, err, name)
		assert.Equal(t, want+"\n", string(got), name)
	}
}
