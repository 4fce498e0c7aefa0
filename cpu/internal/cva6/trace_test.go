package cva6_test

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
)

type commit struct {
	pc            uint64
	issued, ended event.Cycles
}

type commits []commit

func (*commits) Charge(*cpu.Site, cpu.Cause, event.Cycles) {}

func (c *commits) Leave(p engine.Passage) {
	if p.Committed {
		*c = append(*c, commit{p.Site.PC, p.Issued, p.Left})
	}
}

// Each line of a trace is an instruction's pc and the cycles in which the RTL issued and committed it, counted
// from the commit of the first rdcycle.
func TestEveryInstructionIssuesAndCommitsWhenTheRTLDoes(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt.gz")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, path := range files {
		name := strings.TrimSuffix(filepath.Base(path), ".txt.gz")
		t.Run(name, func(t *testing.T) {
			var ours commits
			r := newRig(t).load(t, name)
			r.observer = &ours
			start := r.run(t).start
			ours = ours[slices.IndexFunc(ours, func(c commit) bool { return c.ended == start }):]

			file, err := os.Open(path)
			require.NoError(t, err)
			defer file.Close()
			text, err := gzip.NewReader(file)
			require.NoError(t, err)
			n := 0
			for lines := bufio.NewScanner(text); lines.Scan(); n++ {
				c := ours[n]
				require.Equal(t, lines.Text(), fmt.Sprintf("%x %d %d", c.pc, c.issued-start, c.ended-start), "instruction %d", n)
			}
			require.Greater(t, n, 1000)
		})
	}
}
