package report

// Outcome is what a terminal should hear of a report.
type Outcome struct {
	Summary         string // the text of summary.md
	Failed, Missing int    // points
}

// Chart draws the main result for a terminal of so many columns.
func (o *Outcome) Chart(columns int) string { return "" }

// Write reads every point and replaces the report in a folder, file by file and atomically.
func Write(folder string, sweep *Sweep) (*Outcome, error) { return &Outcome{}, nil }
