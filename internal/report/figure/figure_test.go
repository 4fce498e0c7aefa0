package figure

import (
	"io"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

func TestTicksAreRound(t *testing.T) {
	linear, log := doc.Scale{}, doc.Scale{Log: true}
	assert.Equal(t, []string{"0", "2", "4", "6", "8", "10"}, newScale(linear, []float64{1.3, 9.2}).labels())
	assert.Equal(t, []string{"1.00", "1.02", "1.04", "1.06", "1.08"}, newScale(linear, []float64{1, 1.08}).labels())
	assert.Equal(t, []string{"0", "500k", "1M", "1.5M"}, newScale(linear, []float64{0, 1.4e6}).labels())
	assert.Equal(t, []string{"0.5", "1", "2", "5", "10", "20"}, newScale(log, []float64{0.6, 17}).labels())
}

func TestALogarithmicScaleHasAPlaceForZero(t *testing.T) {
	s := newScale(doc.Scale{Log: true, Ticks: []doc.Tick{{At: 0}, {At: 1}, {At: 2}, {At: 4}}}, nil)
	s.to = 30
	assert.InDeltaSlice(t, []float64{0, 10, 20, 30}, []float64{s.place(0), s.place(1), s.place(2), s.place(4)}, 1e-9)
}

func TestStackedBarsAreInProportion(t *testing.T) {
	series := []doc.BarSeries{{Values: []float64{1}}, {Values: []float64{3}}}
	d := New(doc.Figure{Chart: doc.Bars{Categories: []string{"a"}, Series: series, Stacked: true}})
	boxes := slices.DeleteFunc(d.shapes, func(s shape) bool { return s.tip == "" })
	require.Len(t, boxes, 2)
	first, second := boxes[0].points, boxes[1].points
	assert.InDelta(t, first[1].x, second[0].x, 1e-9)
	assert.InDelta(t, 3*(first[1].x-first[0].x), second[1].x-second[0].x, 1e-9)
}

func TestACurveDoesNotBridgeAGap(t *testing.T) {
	points := []doc.Point{{X: 1, Y: 1}, {X: 2, Y: 2}, {Y: math.NaN()}, {X: 4, Y: 4}, {X: 5, Y: 5}, {X: 6, Y: 6}}
	var lengths []int
	for _, s := range New(doc.Figure{Chart: doc.Curves{Series: []doc.Series{{Points: points}}}}).shapes {
		if s.colour == palette[0] && s.width > 0 {
			lengths = append(lengths, len(s.points))
		}
	}
	assert.Equal(t, []int{2, 3}, lengths)
}

func TestAHeatMapTellsLossesFromGains(t *testing.T) {
	shades := shading{least: 0.5, most: 8, ratio: true}
	red, _, blue := shades.colour(0.99).rgb()
	assert.Greater(t, red, blue)
	red, _, blue = shades.colour(1.01).rgb()
	assert.Greater(t, blue, red)
}

func TestAnyDataStaysOnThePage(t *testing.T) {
	odd := rapid.SampledFrom([]float64{0, 1, -1, 1 + 1e-12, 1e-9, 1e18, math.NaN(), math.Inf(1)})
	numbers := rapid.SliceOfN(rapid.OneOf(odd, rapid.Map(rapid.IntRange(-100, 1e6), func(n int) float64 { return float64(n) / 100 })), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		xs, ys, names := numbers.Draw(t, "xs"), numbers.Draw(t, "ys"), rapid.SliceOfN(rapid.String(), 1, 5).Draw(t, "names")
		scale := doc.Scale{Label: names[0], Log: rapid.Bool().Draw(t, "log")}
		curve := doc.Series{Name: names[0], Steps: scale.Log}
		for i := range min(len(xs), len(ys)) {
			curve.Points = append(curve.Points, doc.Point{X: xs[i], Y: ys[i], Low: xs[i], High: ys[0], Label: names[0]})
		}
		d := New(doc.Figure{Chart: rapid.SampledFrom([]doc.Chart{
			doc.Curves{X: scale, Y: scale, Series: []doc.Series{curve}},
			doc.Bars{Value: scale, Categories: names, Series: []doc.BarSeries{{Values: xs, Low: ys, High: xs}, {Values: ys}}, Stacked: len(xs) > 2},
			doc.HeatMap{Columns: names, Rows: names, Values: [][]float64{xs, ys}, Ratio: scale.Log},
		}).Draw(t, "chart")})
		page := rectangle{0, 0, d.width, d.height}
		for _, s := range d.shapes {
			for _, p := range s.points {
				require.True(t, page.holds(p), "%v is outside %v", p, page)
			}
		}
		require.NoError(t, d.WritePDF(io.Discard))
	})
}

func TestNoLabelLiesOnACurve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var panel doc.Panel
		for _, name := range []string{"a", "b", "c"} {
			series := doc.Series{Name: name}
			for x, y := range rapid.SliceOfN(rapid.Float64Range(0, 10), 5, 5).Draw(t, name) {
				series.Points = append(series.Points, doc.Point{X: float64(x), Y: y, Label: "point"})
			}
			panel.Series = append(panel.Series, series)
		}
		panel.Levels = []doc.Tick{{At: rapid.Float64Range(0, 10).Draw(t, "level"), Label: "published: 8.02×"}}
		d := New(doc.Figure{Chart: doc.Multiples{Panels: slices.Repeat([]doc.Panel{panel}, rapid.IntRange(1, 3).Draw(t, "panels"))}})
		require.InDelta(t, columnWidth, d.width, 1e-6)
		require.True(t, slices.ContainsFunc(d.labels, func(l label) bool { return l.text == panel.Levels[0].Label }), "a level is always named")
		var curves room
		for _, s := range d.shapes {
			if s.width == 1 {
				curves.occupy(s.points...)
			}
		}
		for _, l := range d.labels {
			width := textWidth(l.text, l.size)
			left := l.at.x - float64(l.align)*width
			box := rectangle{left, l.at.y - l.size/2, left + width, l.at.y + l.size/2}
			require.False(t, slices.ContainsFunc(curves.ink, box.holds), l.text)
		}
	})
}
