package figure

import (
	"io"
	"slices"
	"strings"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
)

// WritePDF writes the drawing as one page of its own size, with the letters that it uses embedded, as publishers require.
func (d *Drawing) WritePDF(w io.Writer) error {
	pdf := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: d.width, Ht: d.height}})
	// Fixed dates and a sorted catalogue give the same bytes on every run.
	epoch := time.Unix(0, 0).UTC()
	pdf.SetCreationDate(epoch)
	pdf.SetModificationDate(epoch)
	pdf.SetCatalogSort(true)
	pdf.SetProducer("cyclesweep", false)
	// fpdf pads the font's tables in place, so it gets a copy.
	pdf.AddUTF8FontFromBytes("LiberationSans", "", slices.Clone(liberationsansregular.TTF))
	pdf.SetAutoPageBreak(false, 0)
	pdf.AddPage()
	pdf.SetFont("LiberationSans", "", textSize)
	pdf.SetLineJoinStyle("round")
	for _, s := range d.shapes {
		s.draw(pdf)
	}
	for _, l := range d.labels {
		l.draw(pdf)
	}
	return pdf.Output(w)
}

func (s shape) draw(pdf *fpdf.Fpdf) {
	operator := "F"
	if s.width == 0 {
		pdf.SetFillColor(s.colour.rgb())
	} else {
		operator = "D"
		pdf.SetDrawColor(s.colour.rgb())
		pdf.SetLineWidth(s.width)
		pdf.SetDashPattern(s.dashes, 0)
	}
	pdf.MoveTo(s.points[0].x, s.points[0].y)
	for _, p := range s.points[1:] {
		pdf.LineTo(p.x, p.y)
	}
	pdf.DrawPath(operator)
}

func (l label) draw(pdf *fpdf.Fpdf) {
	text := strings.Map(func(r rune) rune {
		if glyph(r) == 0 {
			return '?'
		}
		return r
	}, l.text)
	pdf.SetFontSize(l.size)
	pdf.SetFillColor(l.colour.rgb())
	pdf.SetTextColor(l.colour.rgb())
	if l.turn != 0 {
		pdf.TransformBegin()
		defer pdf.TransformEnd()
		pdf.TransformRotate(l.turn, l.at.x, l.at.y)
	}
	pdf.Text(l.at.x-float64(l.align)*textWidth(text, l.size), l.at.y+l.baseline(), text)
}
