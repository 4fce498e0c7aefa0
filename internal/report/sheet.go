package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// sheet is a CSV file being written. Its first error is kept until it is finished.
type sheet struct{ *csv.Writer }

func newSheet(file io.Writer) sheet { return sheet{csv.NewWriter(file)} }

func (s sheet) add(row []string) { _ = s.Write(row) }

func (s sheet) finish() error {
	s.Flush()
	return s.Error()
}

// asText keeps a spreadsheet from taking a name for a formula.
func asText(text string) string {
	if text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0 {
		return "'" + text
	}
	return text
}

func whole[N ~int64 | ~uint64](n N) string { return strconv.FormatUint(uint64(n), 10) }

// figuresIf gives plain decimals, or as many empty cells. Fractions keep twelve digits: the rest can differ between hosts.
func figuresIf(known bool, values ...float64) []string {
	cells := make([]string, len(values))
	if !known {
		return cells
	}
	for i, value := range values {
		if value < 1e12 {
			value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 12, 64), 64)
		}
		cells[i] = strconv.FormatFloat(value, 'f', -1, 64)
	}
	return cells
}
