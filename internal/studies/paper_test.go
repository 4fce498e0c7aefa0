package studies

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

// typeset puts each table and figure of a report, untouched, into a paper of two columns. It returns the paper's text.
func typeset(t *testing.T, folder string) string {
	pdflatex, pdftotext := testenv.Tool(t, "pdflatex"), testenv.Tool(t, "pdftotext")
	paper := `\documentclass[twocolumn]{article}
\setlength{\textwidth}{7in}\setlength{\columnsep}{0.33in}\setlength{\textheight}{9in}\setlength{\oddsidemargin}{-0.25in}\setlength{\topmargin}{-0.5in}
\usepackage{booktabs,graphicx}\graphicspath{{figures/}}
\begin{document}\section{Evaluation}Its results follow.
`
	floats, err := filepath.Glob(filepath.Join(folder, "*", "*.tex"))
	require.NoError(t, err)
	for _, path := range floats {
		paper += fmt.Sprintf("\\input{%s/%s}\n", filepath.Base(filepath.Dir(path)), filepath.Base(path))
	}
	require.NoError(t, os.WriteFile(filepath.Join(folder, "paper.tex"), []byte(paper+`\end{document}`), 0o666))
	compile := testenv.Command(t, pdflatex, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex")
	compile.Dir = folder
	log, err := compile.CombinedOutput()
	require.NoError(t, err, string(log))
	assert.NotRegexp(t, "Overfull|Float too large", string(log))
	text, err := testenv.Command(t, pdftotext, filepath.Join(folder, "paper.pdf"), "-").Output()
	require.NoError(t, err)
	return strings.Join(strings.Fields(string(text)), " ")
}

func reportIn(t *testing.T, nameOrFile string) (folder, summary string) {
	folder = t.TempDir()
	s, err := sweep.New(t.Context(), nameOrFile, experiment.Flags{}, sweep.Options{Folder: folder})
	require.NoError(t, err)
	_, err = s.Run(t.Context(), sweep.Whole)
	require.NoError(t, err)
	outcome, err := s.Report()
	require.NoError(t, err)
	return folder, outcome.Summary
}

func experimentFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "e.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func TestTheMainJobGoesIntoAPaper(t *testing.T) {
	folder, summary := reportIn(t, "shatr-latency")
	assert.Regexp(t, `Findings\s+- sha3-shatr is .* as fast as sha3-zbb, .* cold caches and .* warm ones, and it stays above break-even up to round.latency=\d+ \(warm: \d+\)`, summary)
	text := typeset(t, folder)
	for _, want := range []string{"Cold caches.", "Warm caches.", "minor, cold caches", "cva6, warm caches", "over Zbb", "round latency (cycles)", "198,101"} {
		assert.Contains(t, text, want)
	}
}

func TestALongTableWithOddNamesGoesIntoAPaper(t *testing.T) {
	folder, summary := reportIn(t, experimentFile(t, `
title: "For a 👩\u200d🔬"
workload: sha3-shatr
args: [--bytes, 0]
labels: {sha3-shatr: "50% 👩\u200d🔬 漢 θ é_#", units.keccak.round.latency: "[a] & \\b"}
sweep: {units.keccak.round.latency: {from: 1, to: 60}}`))
	assert.Contains(t, summary, "# e: For a 👩\u200d🔬\n")
	assert.Contains(t, typeset(t, folder), "continued")
}

func TestASlowUnitIsLeftOutOfTheFindings(t *testing.T) {
	_, summary := reportIn(t, experimentFile(t, `
workload: sha3-shatr
baselines: [sha3-optimized]
set: {units.keccak.physical: {source: an example, area: 5, area_unit: kGE, delay: 0.6ns}}
sweep:
  design:
    - {name: one}
    - {name: four, units.keccak.unroll: 4, units.keccak.physical.area: 14, units.keccak.physical.delay: 2.1ns}`))
	assert.Contains(t, summary, "the hardware does not meet timing (design=four)")
	assert.Regexp(t, `\| four .*\| no: it does not meet timing`, summary)
	assert.Contains(t, summary, "The unit keccak ran in sha3-shatr.")
	assert.Regexp(t, `Warning: first-touch misses .* warm: true`, summary)
}

func TestAMismatchSuggestsWhatToIgnore(t *testing.T) {
	_, summary := reportIn(t, experimentFile(t, "workload: sha3-shatr\nargs: [--bytes, 1]\nbaselines: [{workload: sha3-optimized, args: [--bytes, 2]}]"))
	assert.Contains(t, summary, "check: {ignore: REGEXP}")
}
