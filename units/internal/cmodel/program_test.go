package cmodel

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/workloads"
)

// FuzzLoad gives Load damaged files, as a prebuilt model may be.
func FuzzLoad(f *testing.F) {
	workload, found := workloads.Lookup("sha3-shatr")
	require.True(f, found)
	f.Add(workload.ELF())
	f.Fuzz(func(t *testing.T, executable []byte) {
		program, err := Load(executable)
		if err != nil {
			return
		}
		for _, name := range program.Names() {
			_, err := program.Function(name, nil)
			require.NotErrorIs(t, err, ErrNoFunction)
		}
		machine, err := program.Start()
		require.NoError(t, err)
		machine.Save()()
	})
}
