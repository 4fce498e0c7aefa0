package sweep

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
)

// A Shard is one of Count parts of a sweep, from 0.
type Shard struct{ Index, Count int }

// Whole is the one shard of a sweep that is not divided.
var Whole = Shard{0, 1}

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	switch {
	case indexErr != nil || countErr != nil || count < 1:
		return Shard{}, fmt.Errorf("--shard %s: write I/N, as in 0/3", text)
	case index < 0 || index >= count:
		return Shard{}, fmt.Errorf("--shard %s: shards count from 0, so these are 0/%d to %d/%d", text, count, count-1, count)
	}
	return Shard{index, count}, nil
}

// A task is one request of the plan.
type task struct {
	setting, role, seed int
	batch               int // tasks with the same number go to the same shard
}

// familyBatch is how many requests of one family stay in one shard. If they share a result it is then simulated
// once, and if they do not, a large family still spreads over the shards.
const familyBatch = 64

// tasks returns each distinct request, and the number of batches. The first of each baseline's family leads, since
// baselines are slow and the rest of the family must learn from it whether they have to run. They come last.
func (p *plan) tasks() (all []task, batches int) {
	type family struct{ members, batch int }
	var leaders, workloads, followers []task
	families, seen := map[store.Key]*family{}, map[store.Key]bool{}
	for i, setting := range p.Settings {
		for role, requests := range setting.Runs {
			for seed, r := range requests {
				whole := r.Keys[len(r.Keys)-1]
				if seen[whole] {
					continue
				}
				seen[whole] = true
				f := families[r.family()]
				switch {
				case role == 0:
					workloads = append(workloads, task{i, role, seed, batches})
					batches++
					continue
				case f == nil:
					f = &family{}
					families[r.family()] = f
				}
				if f.members%familyBatch == 0 {
					f.batch = batches
					batches++
				}
				if f.members++; f.members == 1 {
					leaders = append(leaders, task{i, role, seed, f.batch})
				} else {
					followers = append(followers, task{i, role, seed, f.batch})
				}
			}
		}
	}
	return append(append(leaders, workloads...), followers...), batches
}

func (s Shard) has(batch int) bool { return batch%s.Count == s.Index }
