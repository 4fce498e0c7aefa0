package report

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
)

func TestEveryShapeGivesTheSameSoundFilesTwice(t *testing.T) {
	for name, sweep := range shapes() {
		t.Run(name, func(t *testing.T) {
			first := writeReport(t, sweep)
			files, again := first.files(), writeReport(t, sweep).files()
			require.Equal(t, sortedKeys(files), sortedKeys(again))
			for name, content := range files {
				assert.True(t, content == again[name], "%s differs", name)
				if filepath.Ext(name) != ".pdf" {
					for _, stray := range []string{"NaN", "Inf", "%!", first.folder} {
						assert.False(t, strings.Contains(content, stray), "%s holds %s", name, stray)
					}
				}
				if filepath.Ext(name) == ".svg" {
					assert.NotEmpty(t, svgTexts(t, content))
					assert.Contains(t, files, strings.TrimSuffix(name, "svg")+"pdf")
				}
			}
			for line := range strings.Lines(first.Chart(60)) {
				assert.LessOrEqual(t, len([]rune(line)), 61)
			}
		})
	}
}

// svgTexts parses a figure strictly, and returns the text in it.
func svgTexts(t *testing.T, svg string) []string {
	var texts []string
	decoder := xml.NewDecoder(strings.NewReader(svg))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		require.NoError(t, err)
		switch token := token.(type) {
		case xml.StartElement:
			require.Contains(t, []string{"svg", "rect", "path", "text", "title"}, token.Name.Local)
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
}

func TestEachShapeGetsItsKindOfFigure(t *testing.T) {
	for figure, sweep := range map[string]*Sweep{
		"speed-up-round-latency": oneAxis(), "heat": withPresets(), "speed-up": noAxis(), "cycles-memory-latency": noBaseline(),
		"cycle-stack-sign": severalRegions(), "instruction-mix": categorical(), "pareto": withHardware(),
	} {
		w := writeReport(t, sweep)
		assert.FileExists(t, filepath.Join(w.folder, "figures", figure+".svg"))
		assert.Contains(t, w.file("report.html"), "figures/"+figure+".pdf")
	}
}

func TestHostileNamesStayText(t *testing.T) {
	w := writeReport(t, hostile())
	var baselines []string
	for _, row := range w.table("summary.csv")[:5] {
		baselines = append(baselines, row["baseline"])
		assert.Equal(t, "1", row["'=key"])
	}
	assert.Equal(t, []string{"<script>", "'=1+1", "a,b", "50%_x", "$(id)"}, baselines)
	assert.Subset(t, svgTexts(t, w.file("figures/instruction-mix.svg")), hostileNames[:6])
	assert.NotContains(t, w.file("report.html"), "<script>")
	assert.NotContains(t, w.Summary+w.Chart(80), "\x1b")
	for name := range w.files() {
		assert.Regexp(t, `^((figures|tables)/)?[a-z0-9.-]+$`, name)
	}
}

func TestAPDFReaderFindsTheNames(t *testing.T) {
	reader := testenv.Tool(t, "pdftotext")
	text, err := testenv.Command(t, reader, filepath.Join(writeReport(t, hostile()).folder, "figures/instruction-mix.pdf"), "-").CombinedOutput()
	require.NoError(t, err)
	assert.NotContains(t, string(text), "Error")
	for _, name := range append([]string{"θ→π ??", "share of instructions"}, hostileNames[:6]...) {
		assert.Contains(t, string(text), name)
	}
}

func TestAShellReadsTheCommandBackWordForWord(t *testing.T) {
	words := append([]string{"it's", "", "a=b,c", "~", "*"}, hostileNames[:5]...)
	out, err := testenv.Command(t, testenv.Tool(t, "sh"), "-c", `printf '%s\0' `+ShellLine(words...)).Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Join(words, "\x00")+"\x00", string(out))
}

func TestALargeSweepIsReadOnceAndStaysReadable(t *testing.T) {
	sweep := large(100)
	var loads atomic.Int64
	load := sweep.Load
	sweep.Load = func(i int) (*results.Run, error) {
		loads.Add(1)
		return load(i)
	}
	w := writeReport(t, sweep)
	assert.Less(t, int(loads.Load()), len(sweep.Points)+100)
	assert.Equal(t, 20_001, strings.Count(w.file("summary.csv"), "\n"))
	assert.Less(t, strings.Count(w.Summary, "\n"), 200)
	assert.Less(t, len(w.file("report.html")), 1<<20)
}

func TestANewReportRemovesOnlyItsOwnOldFiles(t *testing.T) {
	w := writeReport(t, withFailures())
	killed := filepath.Join(w.folder, stagePrefix+"1")
	require.NoError(t, os.Mkdir(killed, 0o777))
	for _, name := range []string{filepath.Join(killed, "points.csv"), filepath.Join(w.folder, "figures/mine.svg")} {
		require.NoError(t, os.WriteFile(name, []byte("x"), 0o666))
	}
	_, err := Write(w.folder, noAxis())
	require.NoError(t, err)
	assert.ElementsMatch(t, append(sortedKeys(writeReport(t, noAxis()).files()), "figures/mine.svg"), sortedKeys(w.files()))
}

func TestAFailureLeavesTheLastReportWhole(t *testing.T) {
	w := writeReport(t, oneAxis())
	before := w.files()
	sweep := withPresets()
	sweep.Load = func(int) (*results.Run, error) { return nil, io.ErrUnexpectedEOF }
	_, err := Write(w.folder, sweep)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.Equal(t, before, w.files())
}

func TestSeveralWritersShareAFolder(t *testing.T) {
	w := writeReport(t, noAxis())
	alone := w.files()
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			_, err := Write(w.folder, noAxis())
			assert.NoError(t, err)
		})
	}
	writers.Wait()
	assert.Equal(t, alone, w.files())
}

func BenchmarkWrite(b *testing.B) {
	for _, sweep := range []*Sweep{withPresets(), large(10), large(100)} {
		b.Run(fmt.Sprint(len(sweep.Settings), " settings"), func(b *testing.B) {
			for b.Loop() {
				writeReport(b, sweep)
			}
		})
	}
}
