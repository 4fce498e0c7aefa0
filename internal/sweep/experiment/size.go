package experiment

import "github.com/cyclesweep/cyclesweep/internal/config"

// maxPoints is the most runs of its workload that an experiment may ask for, before exclusions.
const maxPoints = 1_000_000

// countValues returns how many settings an entry of `sweep` makes, without making them, so that a refusal is quick.
// An entry that is wrong counts as one, and gets its message when it is read.
func countValues(key string, node *config.Node) float64 {
	switch {
	case node.Kind != config.Map || len(node.Children) == 0:
		return float64(max(1, len(node.Children)))
	case holdsKeys(key):
		product := 1.0
		for _, child := range node.Children {
			product *= countValues(key+"."+child.Key, child)
		}
		return product
	case !isRange(node):
		return countValues(node.Children[0].Key, node.Children[0])
	}
	r, err := readRange(key, node)
	if err != nil {
		return 1
	}
	return float64(r.size())
}

func (e *Experiment) checkSize(settings float64, at config.Place) error {
	if points := settings * float64(e.Seeds); points > maxPoints {
		return at.Errorf("sweep", "its axes and seeds make %.0f points, over the limit of %d; use fewer values, or `search`", points, maxPoints)
	}
	return nil
}
