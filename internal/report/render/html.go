package render

import (
	"embed"
	"html/template"
	"io"
	"regexp"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

//go:embed page.html page.css sort.js
var assets embed.FS

// htmlBlock has one field set, since a template cannot switch on a type. Figures that follow each other share a block.
type htmlBlock struct {
	Paragraph doc.Paragraph
	List      doc.List
	Code      doc.Code
	Table     *htmlTable
	Figures   []htmlFigure
}

type htmlTable struct {
	doc.Table
	Numeric    []bool // by column
	NoteWidths []int
}

type htmlFigure struct {
	doc.Figure
	Number int
	SVG    template.HTML
}

type htmlSection struct {
	doc.Section
	Content []htmlBlock
}

// HTML writes the page as one file that needs no other, and no network.
func (p Page) HTML(w io.Writer) error {
	const longestUnbroken = 56
	keyPiece := regexp.MustCompile(`[^._]*[._]|[^._]+`) // a heading may break after each
	page, err := template.New("page.html").Funcs(template.FuncMap{
		"style": func() (template.CSS, error) {
			text, err := assets.ReadFile("page.css")
			return template.CSS(text), err
		},
		"script": func() (template.JS, error) {
			text, err := assets.ReadFile("sort.js")
			return template.JS(text), err
		},
		"cell":      cellAt,
		"keyPieces": func(text string) []string { return keyPiece.FindAllString(text, -1) },
		"long":      func(text string) bool { return len(text) > longestUnbroken },
	}).ParseFS(assets, "page.html")
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Page
		Content []htmlSection
	}{p, p.htmlSections()})
}

func (p Page) htmlSections() []htmlSection {
	sections := make([]htmlSection, len(p.Sections))
	figures := 0
	for i, section := range p.Sections {
		var content []htmlBlock
		for _, block := range section.Blocks {
			switch block := block.(type) {
			case doc.Paragraph:
				content = append(content, htmlBlock{Paragraph: block})
			case doc.List:
				content = append(content, htmlBlock{List: block})
			case doc.Code:
				content = append(content, htmlBlock{Code: block})
			case doc.Table:
				table := &htmlTable{Table: block}
				for c := range block.Header {
					_, noteWidth := widths(block, c)
					table.Numeric, table.NoteWidths = append(table.Numeric, numeric(block, c)), append(table.NoteWidths, noteWidth)
				}
				content = append(content, htmlBlock{Table: table})
			case doc.Figure:
				if len(content) == 0 || content[len(content)-1].Figures == nil {
					content = append(content, htmlBlock{})
				}
				figures++
				last := &content[len(content)-1]
				last.Figures = append(last.Figures, htmlFigure{block, figures, template.HTML(p.Drawings[block.Name])})
			}
		}
		sections[i] = htmlSection{section, content}
	}
	return sections
}
