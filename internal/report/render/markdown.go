package render

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// Markdown returns the page without its figures and details. It is laid out to be read in a terminal as well.
func (p Page) Markdown() string {
	parts := []string{"# " + escapeMarkdown(p.Title)}
	if p.Description != "" {
		parts = append(parts, markdownLine(p.Description))
	}
	for _, section := range p.Sections {
		var blocks []string
		for _, block := range section.Blocks {
			if text := markdownBlock(block); text != "" {
				blocks = append(blocks, text)
			}
		}
		if len(blocks) > 0 && !section.Detail {
			parts = append(append(parts, "## "+escapeMarkdown(section.Title)), blocks...)
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func markdownBlock(block doc.Block) string {
	switch block := block.(type) {
	case doc.Paragraph:
		return markdownLine(string(block))
	case doc.List:
		items := make([]string, len(block))
		for i, item := range block {
			items[i] = "- " + markdownLine(item)
		}
		return strings.Join(items, "\n")
	case doc.Code:
		lines := strings.Split(string(block), "\n")
		for i, line := range lines {
			lines[i] = doc.Printable(line)
		}
		fence := "```"
		for strings.Contains(string(block), fence) {
			fence += "`"
		}
		return fence + "\n" + strings.Join(lines, "\n") + "\n" + fence
	case doc.Table:
		if block.Detail {
			return ""
		}
		return strings.TrimLeft(markdownLine(block.Caption)+"\n\n"+markdownTable(block), "\n")
	}
	return ""
}

func markdownTable(table doc.Table) string {
	const widestPadding = 60 // one long cell should not stretch every row
	lines := make([]string, 2+len(table.Rows))
	for c, header := range table.Header {
		cells := []string{escapeMarkdown(header), ""}
		_, noteWidth := widths(table, c)
		for _, row := range table.Rows {
			cell := cellAt(row, c)
			if noteWidth > 0 { // so that the digits line up
				cell.Text += fmt.Sprintf(" %-*s", noteWidth, cell.Note)
			}
			cells = append(cells, escapeMarkdown(cell.Text))
		}
		width := 3
		for _, cell := range cells {
			width = min(max(width, utf8.RuneCountInString(cell)), widestPadding)
		}
		format := "| %-*s "
		cells[1] = strings.Repeat("-", width)
		if numeric(table, c) {
			format, cells[1] = "| %*s ", cells[1][1:]+":"
		}
		for i, cell := range cells {
			lines[i] += fmt.Sprintf(format, width, cell)
		}
	}
	return strings.Join(lines, "|\n") + "|"
}

// markdownLine also keeps the start of a text from being read as a list or a rule.
func markdownLine(text string) string {
	text = strings.TrimSpace(escapeMarkdown(text))
	if marker := regexp.MustCompile(`^(\d+[.)]( |$)|[-+=])`).FindString(text); marker != "" {
		at := len(strings.TrimSpace(marker)) - 1
		return text[:at] + `\` + text[at:]
	}
	return text
}

// escapeMarkdown escapes only what could be markup, so that a key such as bytes_per_cycle reads as it is typed.
func escapeMarkdown(text string) string {
	runes := []rune(doc.Printable(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case r == '<' && i+1 < len(runes) && runes[i+1] != ' ':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r == '&':
			out.WriteString("&amp;")
		case strings.ContainsRune("\\`*[]|~$#", r), r == '_' && (!inWord(i-1) || !inWord(i+1)):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
