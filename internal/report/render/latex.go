package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// LaTeX returns a table for \input: a float that shrinks to the width of the page or, if it is too long for one, a longtable.
func LaTeX(table doc.Table) string {
	const mostFloatRows = 45
	var alignments string
	header := make([]string, len(table.Header))
	for c, title := range table.Header {
		alignment := "l"
		if numeric(table, c) {
			alignment = "r"
		}
		alignments, header[c] = alignments+alignment, stackedHeader(title, alignment)
	}
	var body strings.Builder
	for _, row := range table.Rows {
		cells := make([]string, len(header))
		for c := range cells {
			cells[c] = escapeLaTeX(cellAt(row, c).Text)
		}
		body.WriteString(strings.Join(cells, " & ") + ` \\` + "\n")
	}
	layout := floatLayout
	if len(table.Rows) > mostFloatRows {
		layout = longLayout
	}
	return fmt.Sprintf(layout, escapeLaTeX(table.Caption), table.Name, alignments, strings.Join(header, " & "), body.String())
}

const floatLayout = `%% Needs \usepackage{booktabs,graphicx}.
\begin{table*}
\centering
\caption{%s}
\label{tab:%s}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%s}
\toprule
%s \\
\midrule
%s\bottomrule
\end{tabular}}
\end{table*}
`

const longLayout = `%% Needs \usepackage{booktabs,longtable}.
{\scriptsize\setlength{\tabcolsep}{3pt}
\begin{longtable}{%[3]s}
\caption{%[1]s}\label{tab:%[2]s} \\
\toprule
%[4]s \\
\midrule
\endfirsthead
\toprule
%[4]s \\
\midrule
\endhead
%[5]s\bottomrule
\end{longtable}}
`

// stackedHeader breaks a long heading after spaces and dots, so that it does not widen a column of short numbers.
func stackedHeader(title, alignment string) string {
	const widest = 14
	lines := []string{""}
	for word := range strings.SplitAfterSeq(title, " ") {
		for piece := range strings.SplitAfterSeq(word, ".") {
			if last := lines[len(lines)-1]; last != "" && utf8.RuneCountInString(last+strings.TrimSpace(piece)) > widest {
				lines = append(lines, "")
			}
			lines[len(lines)-1] += piece
		}
	}
	if len(lines) == 1 {
		return escapeLaTeX(title)
	}
	for i, line := range lines {
		lines[i] = escapeLaTeX(strings.TrimSpace(line))
	}
	return `\shortstack[` + alignment + `]{` + strings.Join(lines, `\\`) + `}`
}

// latexSpelling covers the characters that TeX acts on, and those of our own reports that pdflatex lacks.
// A bracket or star is braced because it would be read as an argument of the \\ before it.
var latexSpelling = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'[': `{[}`, ']': `{]}`, '*': `{*}`, '`': `\textasciigrave{}`,
	'×': `$\times$`, '±': `$\pm$`, 'µ': `$\mu$`, '²': `$^2$`, '·': `$\cdot$`, '−': `$-$`, '–': `--`, '—': `---`, '†': `\dag{}`, '…': `\dots{}`,
	'≤': `$\le$`, '≥': `$\ge$`, '≈': `$\approx$`, '→': `$\to$`,
	'θ': `$\theta$`, 'ρ': `$\rho$`, 'π': `$\pi$`, 'χ': `$\chi$`, 'ι': `$\iota$`, utf8.RuneError: `?`,
}

func escapeLaTeX(text string) string {
	var out strings.Builder
	previous := rune(0)
	for _, r := range doc.Printable(text) {
		if r == '-' && previous == '-' {
			out.WriteString("{}") // two hyphens are not a dash
		}
		if spelling, special := latexSpelling[r]; special {
			out.WriteString(spelling)
		} else {
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}
