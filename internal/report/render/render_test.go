package render

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

var hostileNames = []string{
	"<script>", "=1+1", "a,b", "50%_x", "$(id)", "a|b", "`c`", `\|`, "*e* _f_ ~~g~~", "[a](b)", "![a]", "# h #", "- i", "1. j", "2)", "---", "&amp;",
	"> q", "a < b", "```", "x\n\n# y", "snake_case_name", "\x1b[2J", "\xff",
}

// An independent Markdown parser must find the page's own structure, and each name as mere text.
func FuzzMarkdownKeepsNamesAsText(f *testing.F) {
	for _, name := range hostileNames {
		f.Add(name)
	}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	tag := regexp.MustCompile(`<(\w+)[^>]*>([^<]*)`)
	f.Fuzz(func(t *testing.T, name string) {
		want := strings.TrimSpace(doc.Printable(name))
		if want == "" {
			return
		}
		table := doc.Table{Header: []string{name}, Rows: [][]doc.Cell{{doc.Text(name)}}}
		page := Page{Title: name, Sections: []doc.Section{{Title: name, Blocks: []doc.Block{doc.Paragraph(name), doc.List{name}, table, doc.Code(name)}}}}
		var out bytes.Buffer
		require.NoError(t, parser.Convert([]byte(page.Markdown()), &out))
		var tags []string
		for _, match := range tag.FindAllStringSubmatch(out.String(), -1) {
			tags = append(tags, match[1])
			if slices.Contains([]string{"h1", "h2", "p", "li", "th", "td"}, match[1]) {
				assert.Equal(t, want, html.UnescapeString(match[2]), match[1])
			}
		}
		assert.Equal(t, strings.Fields("h1 h2 p ul li table thead tr th tbody tr td pre code"), tags)
	})
}

func TestMarkdownTablesLineUpInATerminal(t *testing.T) {
	table := doc.Table{Header: []string{"bytes_per_cycle", "gain"}, Rows: [][]doc.Cell{{doc.Text("θ"), doc.Times(8.02)}, {doc.Text("short row")}}}
	assert.Equal(t, `| bytes_per_cycle |  gain |
| --------------- | ----: |
| θ               | 8.02× |
| short row       |       |`, markdownTable(table))
}

func TestLaTeXKeepsNamesAsText(t *testing.T) {
	for name, want := range map[string]string{
		"<script>": `\textless{}script\textgreater{}`, "=1+1": "=1+1", "a,b": "a,b", "50%_x": `50\%\_x`, "$(id)": `\$(id)`,
		`\input{x}`: `\textbackslash{}input\{x\}`, "[1]&#^~": `{[}1{]}\&\#\textasciicircum{}\textasciitilde{}`,
		"--bytes": "-{}-bytes", "a\n\nb": "a  b", "8× ± θ": `8$\times$ $\pm$ $\theta$`,
	} {
		latex := LaTeX(doc.Table{Caption: name, Header: []string{name}, Rows: [][]doc.Cell{{doc.Text(name)}}})
		assert.Equal(t, 3, strings.Count(latex, want), latex)
	}
}

func TestALaTeXTableTakesTheRoomThatItNeeds(t *testing.T) {
	table := doc.Table{Header: []string{"units.keccak.round.latency"}, Rows: slices.Repeat([][]doc.Cell{{doc.Count(1)}}, 12)}
	assert.Contains(t, LaTeX(table), `units.\\keccak.\\round.\\latency`)
	assert.Equal(t, 1, strings.Count(LaTeX(table), `\begin{table}`))
	table.Rows = slices.Repeat(table.Rows, 10)
	assert.Equal(t, 3, strings.Count(LaTeX(table), `\begin{table}`))
	assert.Equal(t, 120, strings.Count(LaTeX(table), "\n1 \\\\"))
	table.Header = slices.Repeat(table.Header, 8)
	assert.Contains(t, LaTeX(table), `\begin{table*}`)
}

func TestTerminalBarsAreInProportion(t *testing.T) {
	chart := doc.Bars{
		Value: doc.Scale{Label: "Speed-up."}, Categories: []string{"latency=1", "latency=16", "latency=999"},
		Series: []doc.BarSeries{{Values: []float64{44, 3, 0.001}}}, Totals: []string{"44×", "3×", "0×"},
	}
	assert.Equal(t, `Speed-up.
latency=1   44× ███████████████████████
latency=16   3× █▋
latency=999  0× ▏
`, Terminal(chart, 40))
}
