// Package doc describes a report's text, tables and figures, whatever format they end up in.
// Every string is plain text: each renderer escapes it, and none reads markup in it.
package doc

// Section is a heading and what follows it.
type Section struct {
	Title  string
	Blocks []Block
	// Detail keeps the section out of summary.md: it appears in report.html alone.
	Detail bool
	// Alert sets the section off from the rest.
	Alert bool
}

// Block is a Paragraph, a List, a Code, a Table or a Figure.
type Block interface{ block() }

// Paragraph is running text.
type Paragraph string

// List has one bullet per item.
type List []string

// Code is shown as it stands, in a fixed-width font.
type Code string

// Table is a grid of cells under a header. Columns of numbers are right-aligned.
type Table struct {
	// Name, if set, also has the table written as tables/NAME.tex.
	Name    string
	Caption string
	Header  []string
	Rows    [][]Cell
	// Detail keeps the table out of summary.md.
	Detail bool
	Caches Caches // of a table with a name
}

// Caches is the condition under which a figure's or a table's times hold. The report adds it to the caption.
type Caches int

// The conditions.
const (
	Cold     Caches = iota // as the program itself left them
	Warm                   // as the same region has just left them
	Unstated               // nothing is timed, or the labels say which is which
)

// Cell is a table's text, and the number that it sorts by if it shows one. Make it with Text, Number, Count, Times or Percent.
type Cell struct {
	Text    string
	Value   float64
	Numeric bool
	Note    string // follows the text, such as the range of the seeds
}

// Figure is a chart with a caption. It is drawn in report.html, and written as figures/NAME.svg, .pdf and .tex.
type Figure struct {
	Name    string
	Caption string
	Heading string // written above the chart, to tell it from others like it
	Chart   Chart
	Caches  Caches
}

func (Paragraph) block() {}
func (List) block()      {}
func (Code) block()      {}
func (Table) block()     {}
func (Figure) block()    {}

// Chart is a Curves, a Multiples, a Bars or a HeatMap.
type Chart interface{ chart() }

// Scale is one axis of a chart.
type Scale struct {
	Label  string
	Log    bool
	Ticks  []Tick    // chosen from the data if there are none
	Covers []float64 // values to make room for besides the data, so that several charts can share a scale
}

// Tick is a labelled position on a Scale.
type Tick struct {
	At    float64
	Label string
	// Colour gives a level that of the Series which it belongs to. Zero is grey.
	Colour int
}

// Curves plots series of points against two numeric scales.
type Curves struct {
	X, Y   Scale
	Series []Series
	Levels []Tick // labelled horizontal lines, such as break-even or a published figure
}

// Multiples are small plots on the same two scales, with one legend. They fill rows of two.
type Multiples struct {
	X, Y   Scale
	Panels []Panel
}

// Panel is one plot of Multiples. A series has the same look in each panel that has its name.
type Panel struct {
	Heading string
	Series  []Series
	Levels  []Tick
}

// Series is one curve, or one cloud of points.
type Series struct {
	Name    string
	Points  []Point
	Scatter bool // leave the points unjoined
	Steps   bool // hold each value until the next point, since nothing lies between them
	// Series with the same Colour share one, and so do those with the same Stroke. Zero is the next unused one.
	Colour, Stroke int
}

// Point is a value and, unless Low equals High, its interval. A NaN leaves a gap in the curve.
type Point struct {
	X, Y      float64
	Low, High float64
	Label     string // written beside the point
}

// Bars has a row of horizontal bars for each category: one for each series, side by side or stacked.
type Bars struct {
	Value      Scale
	Categories []string
	Series     []BarSeries
	Stacked    bool
	Totals     []string // written after each stacked bar
	Levels     []Tick   // labelled lines across the bars
}

// BarSeries has one value for each category, NaN where there is none. Low and High are optional intervals.
type BarSeries struct {
	Name      string
	Values    []float64
	Low, High []float64
}

// HeatMap colours a grid of values, indexed [row][column], with the first row at the bottom. NaN is a gap.
type HeatMap struct {
	XLabel, YLabel, ValueLabel string
	Columns, Rows              []string
	Values                     [][]float64
	// Ratio colours by logarithm, with one hue above 1 and another below.
	Ratio  bool
	Covers []float64 // as in a Scale
}

func (Curves) chart()    {}
func (Multiples) chart() {}
func (Bars) chart()      {}
func (HeatMap) chart()   {}
