package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// LaTeX returns a table for \input, as a float one or two columns wide. A long one goes on in further floats,
// since a longtable cannot stand on a page of two columns.
func LaTeX(table doc.Table) string {
	const mostRows, columnWidth = 50, 235 // points
	var alignments string
	var header []string
	rows, width := make([][]string, len(table.Rows)), 0.0
	for c, title := range table.Header {
		alignment := "l"
		if numeric(table, c) {
			alignment = "r"
		}
		heading, headingWidth := stackedHeader(title, alignment)
		textWidth, noteWidth := widths(table, c)
		for r, row := range table.Rows {
			cell := cellAt(row, c)
			rows[r] = append(rows[r], escapeLaTeX(cell.Text))
			if noteWidth > 0 { // in a column of their own, so that the digits line up
				rows[r] = append(rows[r], `{\scriptsize `+escapeLaTeX(cell.Note)+`}`)
			}
		}
		if noteWidth > 0 {
			alignment, heading = alignment+`@{\,}l`, `\multicolumn{2}{c}{`+heading+`}`
		}
		alignments, header = alignments+alignment, append(header, heading)
		width += 8 + 4*float64(max(headingWidth, textWidth+noteWidth))
	}
	var out strings.Builder
	out.WriteString("% Needs \\usepackage{booktabs,graphicx}.\n")
	caption := `\caption{` + escapeLaTeX(table.Caption) + "}\n" + `\label{tab:` + table.Name + `}`
	for first := 0; first < max(1, len(rows)); first += mostRows {
		var body strings.Builder
		for r := first; r < min(first+mostRows, len(rows)); r++ {
			if r > first && startsGroup(rows, r) {
				body.WriteString("\\addlinespace\n")
			}
			body.WriteString(strings.Join(rows[r], " & ") + ` \\` + "\n")
		}
		fmt.Fprintf(&out, tableLayout, float("table", width > columnWidth), caption, alignments, strings.Join(header, " & "), body.String())
		caption = `{\tablename~\ref{tab:` + table.Name + `}, continued.\par}`
	}
	return out.String()
}

// startsGroup reports whether the first column changes at a row, after or before a run of one value.
func startsGroup(rows [][]string, r int) bool {
	same := func(a, b int) bool { return a >= 0 && b < len(rows) && rows[a][0] == rows[b][0] }
	return !same(r-1, r) && (same(r-2, r-1) || same(r, r+1))
}

func float(kind string, wide bool) string {
	if wide {
		return kind + "*"
	}
	return kind
}

const tableLayout = `\begin{%[1]s}[tp]
\centering
%[2]s
\smallskip\footnotesize\setlength{\tabcolsep}{4pt}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{@{}%[3]s@{}}
\toprule
%[4]s \\
\midrule
%[5]s\bottomrule
\end{tabular}}
\end{%[1]s}
`

// LaTeXFigure returns a float for \input, with a figure's PDF and its caption.
func LaTeXFigure(figure doc.Figure, wide bool) string {
	return fmt.Sprintf(figureLayout, float("figure", wide), figure.Name, escapeLaTeX(figure.Caption))
}

const figureLayout = `%% Needs \usepackage{graphicx}, and a \graphicspath that holds this folder.
\begin{%[1]s}[tp]
\centering
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\includegraphics{%[2]s.pdf}}
\caption{%[3]s}
\label{fig:%[2]s}
\end{%[1]s}
`

// stackedHeader breaks a long heading after spaces and dots, so that it does not widen a column of short numbers.
// It also returns its width in characters.
func stackedHeader(title, alignment string) (string, int) {
	const longest = 12
	lines := []string{""}
	for word := range strings.SplitAfterSeq(title, " ") {
		for piece := range strings.SplitAfterSeq(word, ".") {
			if last := lines[len(lines)-1]; last != "" && utf8.RuneCountInString(last+strings.TrimSpace(piece)) > longest {
				lines = append(lines, "")
			}
			lines[len(lines)-1] += piece
		}
	}
	width := widest(lines)
	if len(lines) == 1 {
		return escapeLaTeX(title), width
	}
	for i, line := range lines {
		lines[i] = escapeLaTeX(strings.TrimSpace(line))
	}
	return `\begin{tabular}[b]{@{}` + alignment + `@{}}` + strings.Join(lines, `\\`) + `\end{tabular}`, width
}

// latexSpelling covers the characters that TeX acts on, and those of our own reports that pdflatex lacks.
// A bracket or star is braced because it would be read as an argument of the \\ before it.
var latexSpelling = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'[': `{[}`, ']': `{]}`, '*': `{*}`, '`': `\textasciigrave{}`,
	'×': `$\times$`, '±': `$\pm$`, 'µ': `$\mu$`, '²': `$^2$`, '·': `$\cdot$`, '−': `$-$`, '–': `--`, '—': `---`, '†': `\dag{}`, '‡': `\ddag{}`, '…': `\dots{}`,
	'≤': `$\le$`, '≥': `$\ge$`, '≈': `$\approx$`, '→': `$\to$`,
	'α': `$\alpha$`, 'β': `$\beta$`, 'γ': `$\gamma$`, 'δ': `$\delta$`, 'ε': `$\epsilon$`, 'θ': `$\theta$`, 'ι': `$\iota$`, 'λ': `$\lambda$`, 'μ': `$\mu$`,
	'π': `$\pi$`, 'ρ': `$\rho$`, 'σ': `$\sigma$`, 'τ': `$\tau$`, 'χ': `$\chi$`, 'ω': `$\omega$`, 'Δ': `$\Delta$`, 'Σ': `$\Sigma$`, 'Ω': `$\Omega$`,
	'‘': "`", '’': `'`, '“': "``", '”': `''`, '"': `''`, utf8.RuneError: `?`,
}

func escapeLaTeX(text string) string {
	var out strings.Builder
	previous := rune(0)
	for _, r := range doc.Inked(text) {
		if r == '-' && previous == '-' {
			out.WriteString("{}") // two hyphens are not a dash
		}
		switch spelling, special := latexSpelling[r]; {
		case r == '"' && (previous == 0 || previous == ' '):
			out.WriteString("``")
		case special:
			out.WriteString(spelling)
		case r > unicode.MaxLatin1 && !unicode.Is(unicode.Latin, r): // it would stop pdflatex, and XeLaTeX and LuaLaTeX may have it
			out.WriteString(`{\ifdefined\Umathcode ` + string(r) + `\else?\fi}`)
		default:
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}
