package experiment

import (
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// searchReach is how many times larger or smaller than the swept values a search goes, unless it is given bounds.
const searchReach = 4096

// A Search asks where along one axis a speed-up is reached. It is made once for each setting of the other axes.
type Search struct {
	Axis      int // an index into Axes
	Target    float64
	Where     Filter
	Role      int    // the baseline
	Region    string // empty if none is named
	Low, High float64
	Numbers   *config.Field // reads and writes the axis's values
}

// Try returns a choice that gives a plain axis a value which it may not list.
func (a *Axis) Try(value config.Value) (*Choice, error) {
	choice, err := choose(a.Key, &config.Node{Text: value.Text, At: a.at})
	return &choice, err
}

func (e *Experiment) readSearches() error {
	for _, written := range e.file.Search {
		at := written.Source.At
		i := e.axisOf(written.Axis)
		switch {
		case i < 0:
			return at.Errorf("search", "%s is not swept; %s", written.Axis, e.axisHint(written.Axis))
		case len(e.Roles) == 1:
			return at.Errorf("search", "a speed-up needs a baseline; add `baselines`")
		case e.Axes[i].group:
			return at.Errorf("search", "%s moves together with other keys, so it has no values between those listed; give it an axis of its own", written.Axis)
		}
		if err := e.checkNames(at, "search", text(written.Baseline), text(written.Region)); err != nil {
			return err
		}
		if e.Axes[i].pinned {
			continue
		}
		search, err := e.Axes[i].searchBounds(written)
		if err != nil {
			return err
		}
		search.Axis, search.Where = i, written.filter
		regions := e.Regions
		if written.Region != nil || len(regions) == 0 {
			regions = []string{text(written.Region)}
		}
		for _, search.Target = range written.Speedup {
			for search.Role = 1; search.Role < len(e.Roles); search.Role++ {
				if written.Baseline != nil && *written.Baseline != e.Roles[search.Role].Name {
					continue
				}
				for _, search.Region = range regions {
					e.Searches = append(e.Searches, search)
				}
			}
		}
	}
	return nil
}

func (a *Axis) searchBounds(written searchFile) (Search, error) {
	at := written.Source.At
	search := Search{Low: math.Inf(1), High: math.Inf(-1)}
	var values []string
	for _, choice := range a.Choices {
		if choice.Value.Numeric {
			values = append(values, choice.Value.Text)
			search.Low, search.High = min(search.Low, choice.Value.Number), max(search.High, choice.Value.Number)
		}
	}
	var numeric bool
	if search.Numbers, numeric = numericField(a.Key, values...); !numeric || len(values) == 0 {
		return search, at.Errorf("search", "%s holds no numbers; search an axis that does", a.Key)
	}
	// Nothing says which values a program's var or a model's parameter takes, so its search stays among those listed.
	if field, _ := fieldOf(a.Key); !strings.HasPrefix(a.Key, varsPrefix) && !field.Untyped() {
		least, greatest := search.Numbers.Bounds()
		search.Low, search.High = max(least, math.Floor(search.Low/searchReach)), min(greatest, max(1, search.High)*searchReach)
	}
	for _, bound := range []struct {
		key    string
		given  *string
		number *float64
	}{{"from", written.From, &search.Low}, {"to", written.To, &search.High}} {
		if bound.given != nil {
			value, err := search.Numbers.Parse(*bound.given)
			if err != nil {
				return search, at.Errorf("search."+bound.key, "%w", err)
			}
			if value.Unit != search.Numbers.Unit() {
				return search, at.Errorf("search."+bound.key, "%s", mixedUnits)
			}
			*bound.number = value.Number
		}
	}
	if search.Low > search.High {
		return search, at.Errorf("search", "`from` is greater than `to`; give both, the lesser first")
	}
	return search, nil
}

// checkNames checks a baseline and a region that the experiment refers to. Either may be empty.
func (e *Experiment) checkNames(at config.Place, key, baseline, region string) error {
	if baseline != "" && !slices.Contains(e.Baselines(), baseline) {
		return at.Errorf(key+".baseline", "none is called %s; %s", baseline, suggest.Hint(baseline, e.Baselines(), "they are"))
	}
	if region != "" && !slices.Contains(e.Regions, region) {
		return at.Errorf(key+".region", "none is called %s; %s", region, suggest.Hint(region, e.Regions, "they are"))
	}
	return nil
}

// Published is a speed-up from the literature.
type Published struct {
	Label                    string
	Speedup                  float64
	Source, Baseline, Region string
	Where                    map[string]string
}

func (e *Experiment) readPublished() error {
	for _, written := range e.file.Published {
		figure := Published{
			Label: written.Label, Speedup: written.Speedup, Source: written.Citation,
			Baseline: text(written.Baseline), Region: text(written.Region), Where: map[string]string{},
		}
		for _, node := range children(written.Source.Get("where")) {
			var err error
			if figure.Where[node.Key], err = e.sweptValue(node.Key, node); err != nil {
				return err
			}
		}
		e.Published = append(e.Published, figure)
	}
	return nil
}

func (e *Experiment) checkPublished() error {
	for i, figure := range e.Published {
		if err := e.checkNames(e.file.Published[i].Source.At, "published", figure.Baseline, figure.Region); err != nil {
			return err
		}
	}
	return nil
}
