package verilog_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/units/internal/verilog"
)

var update = flag.Bool("update", false, "synthesise the circuits whose stored figures are stale")

func liberty(t testing.TB) string {
	const path = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib"
	testenv.Tool(t, "yosys")
	if _, err := os.Stat(path); err != nil {
		testenv.Missing(t, "qflow-tech-osu018 is not installed")
	}
	return path
}

// Each stored figure has a fingerprint of the Verilog and the script that gave it.
func TestTheStudiesFiguresAreCurrent(t *testing.T) {
	path := testenv.Path(t, "internal/studies/synthesised/figures.csv")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	require.NoError(t, err)

	for _, c := range []circuit{splitadd, aeskey, keccak} {
		source, err := os.ReadFile(c.design("").Sources[0])
		require.NoError(t, err)
		source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
		for _, name := range c.targets {
			target := verilog.Target{FPGA: name}
			if name == "cells" {
				target = verilog.Target{Liberty: name}
			}
			fingerprint := fmt.Sprintf("%.8x", sha256.Sum256(append([]byte(target.Script()), source...)))
			for _, value := range c.values {
				key := []string{c.unit, value, name}
				same := func(row []string) bool { return slices.Equal(row[:len(key)], key) }
				if at := slices.IndexFunc(rows, same); at >= 0 && rows[at][len(rows[at])-1] == fingerprint {
					continue
				}
				require.True(t, *update, "%v is stale: run go test ./units/internal/verilog -run Figures -update -timeout 0", key)
				if name == "cells" {
					target.Liberty = liberty(t)
				}
				e, err := verilog.Synthesise(c.design(value), target)
				require.NoError(t, err)
				rows = append(slices.DeleteFunc(rows, same),
					append(key, fmt.Sprintf("%.0f", e.Area), e.AreaUnit, fmt.Sprint(int64(e.Delay)), fmt.Sprint(e.FlipFlops), e.Source, fingerprint))
				var table bytes.Buffer
				require.NoError(t, csv.NewWriter(&table).WriteAll(rows))
				require.NoError(t, os.WriteFile(path, table.Bytes(), 0o644)) // each takes minutes, so keep it at once
			}
		}
	}
}
