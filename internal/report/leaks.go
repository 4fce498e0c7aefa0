package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/sim/leaks"
	"github.com/cyclesweep/cyclesweep/results"
)

// verdict is the little that is kept of a check for leaks.
type verdict struct {
	leaks, trials int
	kinds, places []string
	notes         []string
	least, most   event.Cycles
}

func newVerdict(check *results.LeakCheck) *verdict {
	if check == nil {
		return nil
	}
	v := &verdict{leaks: len(check.Leaks), trials: check.Trials, notes: check.Notes, least: check.CyclesMin, most: check.CyclesMax}
	for _, leak := range check.Leaks {
		place := leak.Function
		if leak.File != "" {
			place = fmt.Sprintf("%s:%d", path.Base(leak.File), leak.Line)
		}
		v.kinds, v.places = firstFew(v.kinds, []string{leak.Kind}), firstFew(v.places, []string{place})
	}
	slices.Sort(v.kinds)
	return v
}

// verdictOf takes a program's points by seed, and returns nil if it was not checked.
func (a *Analysis) verdictOf(points []int) *verdict {
	if len(points) == 0 {
		return nil
	}
	return a.digests[points[0]].leaks
}

func (v *verdict) count() string {
	if v == nil {
		return ""
	}
	return strconv.Itoa(v.leaks)
}

func (v *verdict) cell() doc.Cell {
	switch {
	case v == nil:
		return doc.Text(doc.Absent)
	case v.leaks == 0:
		return doc.Text("none found")
	}
	return doc.Text(fmt.Sprintf("%d (%s)", v.leaks, join(", ", v.kinds...)))
}

// leakCells are in a CSV file only if the experiment asks for a check.
func (a *Analysis) leakCells(cells ...string) []string {
	if !a.ChecksLeaks {
		return nil
	}
	return cells
}

// checkedRole is the workload or a baseline, with its points at a setting.
type checkedRole struct {
	name   string // empty for the workload
	points func(*Row) []int
}

func (a *Analysis) checkedRoles(rows []*Row) []checkedRole {
	roles := []checkedRole{{"", func(row *Row) []int { return row.Setting.Workload }}}
	for b, name := range a.Baselines {
		roles = append(roles, checkedRole{a.Label(name), func(row *Row) []int { return row.Setting.Baselines[b] }})
	}
	return filter(roles, func(role checkedRole) bool {
		return slices.ContainsFunc(rows, func(row *Row) bool { return a.verdictOf(role.points(row)) != nil })
	})
}

func (a *Analysis) leakColumns(rows []*Row) (columns []column) {
	for _, role := range a.checkedRoles(rows) {
		columns = append(columns, column{join(" ", role.name, "leaks"), func(row *Row) doc.Cell { return a.verdictOf(role.points(row)).cell() }})
	}
	return columns
}

// eachSetting returns one row of each, since a check covers all the regions together.
func (a *Analysis) eachSetting() []*Row {
	return filter(a.every(), func(row *Row) bool { return row.Region == a.regions[0] })
}

func (a *Analysis) leakFindings() (sentences []string) {
	for _, role := range a.checkedRoles(a.every()) {
		checked := filter(a.eachSetting(), func(row *Row) bool { return a.verdictOf(role.points(row)) != nil })
		leaking := filter(checked, func(row *Row) bool { return a.verdictOf(role.points(row)).leaks > 0 })
		predicate := fmt.Sprintf("showed no leak of its secret in %d trials", a.verdictOf(role.points(checked[0])).trials)
		switch {
		case len(leaking) > 0 && len(checked) > 1:
			predicate = fmt.Sprintf("leaks its secret at %d of the %s checked", len(leaking), counted(len(checked), "setting"))
		case len(leaking) > 0:
			predicate = "leaks its secret"
		}
		if role.name == "" {
			sentences = append(sentences, a.sentenceAbout(predicate))
		} else {
			sentences = append(sentences, role.name+" "+predicate+".")
		}
	}
	return sentences
}

// constantTime has a row for each check. Settings that share a baseline's run share its row.
func (a *Analysis) constantTime() doc.Section {
	table := doc.Table{Name: "leaks", Caches: doc.Unstated, Header: []string{"program", "at", "leaks", "trials", "fewest cycles", "most cycles", "where"}}
	var notes []string
	for _, role := range a.checkedRoles(a.every()) {
		listed := map[int]bool{}
		for _, row := range a.eachSetting() {
			v := a.verdictOf(role.points(row))
			if v == nil || listed[role.points(row)[0]] {
				continue
			}
			point := role.points(row)[0]
			listed[point], notes = true, firstFew(notes, v.notes)
			own := filter(a.varied(), func(axis int) bool { return a.uses[point].values[axis] != shared })
			table.Rows = append(table.Rows, []doc.Cell{
				doc.Text(cmp.Or(role.name, a.Label(a.Points[point].Workload))), doc.Text(a.where(row, own)), v.cell(), doc.Count(float64(v.trials)),
				doc.Count(float64(v.least)), doc.Count(float64(v.most)), doc.Text(join(", ", v.places...)),
			})
		}
	}
	if len(table.Rows) == 0 {
		return doc.Section{}
	}
	all := len(table.Rows)
	table.Rows = thin(table.Rows, mostSummaryRows)
	table.Caption = "The instructions whose branch, address or latency depends on the secret, at the first seed. " +
		leaks.Caveat + sampled(len(table.Rows), all, "row")
	section := doc.Section{Title: "Constant time", Blocks: []doc.Block{withoutEmptyColumns(table)}}
	if notes != nil {
		section.Blocks = append(section.Blocks, doc.List(notes))
	}
	return section
}
