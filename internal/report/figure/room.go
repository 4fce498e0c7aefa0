package figure

import "math"

type rectangle struct{ left, top, right, bottom float64 }

func (r rectangle) holds(p point) bool {
	return p.x >= r.left && p.x <= r.right && p.y >= r.top && p.y <= r.bottom
}

// room tracks where a plot has ink, so that labels can keep clear of it.
type room struct {
	bounds rectangle
	ink    []point
}

func (r *room) occupy(path []point, joined bool) {
	const spacing = 3
	r.ink = append(r.ink, path...)
	for i := 1; joined && i < len(path); i++ {
		from, to := path[i-1], path[i]
		steps := math.Hypot(to.x-from.x, to.y-from.y) / spacing
		for n := 1.0; n < steps; n++ {
			r.ink = append(r.ink, point{from.x + (to.x-from.x)*n/steps, from.y + (to.y-from.y)*n/steps})
		}
	}
}

// settle puts a label at whichever corner of one of the anchors hides the least ink.
func (r *room) settle(text string, anchors ...point) label {
	const offset = 5.5
	if text == "" {
		return label{}
	}
	width := textWidth(text, smallText)
	var best point
	fewest := math.MaxInt
	for _, anchor := range anchors {
		for _, corner := range []point{{-width - 2, -offset}, {3, offset + 1}, {3, -offset}, {-width - 2, offset + 1}} {
			at := point{max(r.bounds.left, min(anchor.x+corner.x, r.bounds.right-width)), anchor.y + corner.y}
			covered := rectangle{at.x - 1.5, at.y - offset + 0.5, at.x + width + 1.5, at.y + offset - 0.5}
			hidden := 0
			if at.y-smallText/2 < r.bounds.top || at.y+smallText/2 > r.bounds.bottom {
				hidden = len(r.ink) + 1
			}
			for _, p := range r.ink {
				if covered.holds(p) {
					hidden++
				}
			}
			if hidden < fewest {
				best, fewest = at, hidden
			}
		}
	}
	for _, edge := range []float64{-smallText / 3, smallText / 3} {
		r.occupy([]point{{best.x, best.y + edge}, {best.x + width, best.y + edge}}, true)
	}
	return label{text: text, at: best, size: smallText, colour: grey}
}
