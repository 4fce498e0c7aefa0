package sweep

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"regexp"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/results"
)

// A result is stored as a line of JSON for its brief, and a line for its record.
type result struct {
	brief
	record []byte
}

// A brief is what is kept in memory of every run.
type brief struct {
	Key       store.Key
	Status    results.Status
	Reason    string
	Times     []event.Picoseconds // of each named region, or else of the one
	WarmTimes []event.Picoseconds
	Output    store.Key // the stored part of standard output
	Files     store.Key // names the folder of KeptFiles
	Printed   store.Key // a digest of all standard output
	Rest      store.Key // and of what is past maxOutput
	Silent    bool
	Late      bool // a unit does not meet timing
	KeptFiles bool
	Disturbed bool // a granted folder changed after the key was made
}

// reusable reports whether a later sweep may take the result. An error of the simulator's may have been the host's.
func (b *brief) reusable() bool { return b.Status != results.Error && !b.Disturbed }

func (r *result) save(in store.Store) error {
	line, err := json.Marshal(r.brief)
	if err != nil {
		return err
	}
	return in.Put(r.Key, bytes.Join([][]byte{line, r.record}, []byte("\n")))
}

// loadResult returns nil and no error if the store has none.
func loadResult(from store.Store, key store.Key) (*result, error) {
	data, err := from.Get(key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var r result
	line, rest, _ := bytes.Cut(data, []byte("\n"))
	if err := json.Unmarshal(line, &r.brief); err != nil {
		return nil, err
	}
	// In format 1 the output came after the record, and each run had its own folder of files.
	record, output, formatOne := bytes.Cut(rest, []byte("\n"))
	if r.record = record; formatOne {
		r.Files = r.Key
		r.Output, err = from.PutOutput(output)
	} else {
		err = from.CheckOutput(r.Output)
	}
	if err != nil {
		return nil, err
	}
	return &r, nil
}

// maxOutput is how much of a run's standard output is stored. The rest is only hashed.
const maxOutput = 16 << 20

// outputLog is a run's standard output.
type outputLog struct {
	kept []byte
	rest hash.Hash
}

func (o *outputLog) Write(data []byte) (int, error) {
	room := min(len(data), maxOutput-len(o.kept))
	o.kept = append(o.kept, data[:room]...)
	if room < len(data) {
		if o.rest == nil {
			o.rest = sha256.New()
		}
		o.rest.Write(data[room:])
	}
	return len(data), nil
}

func (o *outputLog) restDigest() store.Key {
	if o.rest == nil {
		return store.Key{}
	}
	return store.Key(o.rest.Sum(nil))
}

// lastWords keeps the end of a run's standard error.
type lastWords []byte

func (w *lastWords) Write(data []byte) (int, error) {
	const kept = 1024
	*w = append(*w, data[max(0, len(data)-kept):]...)
	*w = (*w)[max(0, len(*w)-kept):]
	return len(data), nil
}

func (w *lastWords) line() string {
	text := bytes.TrimSpace(*w)
	return config.Abridge(string(text[bytes.LastIndexByte(text, '\n')+1:]))
}

// A checker compares what a workload printed with what one baseline did.
type checker struct {
	store   store.Store
	name    string
	enabled bool
	ignore  *regexp.Regexp
}

func newChecker(in store.Store, baseline string, check experiment.Check) (c checker, err error) {
	c = checker{store: in, name: baseline, enabled: check.Enabled}
	if check.Ignore != "" {
		c.ignore, err = regexp.Compile("(?m)" + check.Ignore)
	}
	return c, err
}

// mismatch says how the outputs differ, or nothing if they do not or if either run failed.
func (c checker) mismatch(workload, baseline *brief) (string, error) {
	if !c.enabled || workload.Status != results.OK || baseline.Status != results.OK || workload.Printed == baseline.Printed {
		return "", nil
	}
	got, err := c.compared(workload)
	if err != nil {
		return "", err
	}
	want, err := c.compared(baseline)
	if err != nil {
		return "", err
	}
	if bytes.Equal(got, want) {
		if workload.Rest == baseline.Rest {
			return "", nil
		}
		return fmt.Sprintf("its output differs from that of %s after the first %d MiB", c.name, maxOutput>>20), nil
	}
	at := 0
	for at < len(got) && at < len(want) && got[at] == want[at] {
		at++
	}
	const context = 40
	start := max(bytes.LastIndexByte(got[:at], '\n')+1, at-context)
	excerpt := func(output []byte) string {
		line := output[start:min(len(output), at+context)]
		if end := bytes.IndexByte(line, '\n'); end >= 0 {
			line = line[:end+1]
		}
		return string(line)
	}
	return fmt.Sprintf("line %d of its output has %q where %s has %q; if that may differ, as a printed time does, match it with check: {ignore: REGEXP}",
		1+bytes.Count(got[:at], []byte("\n")), excerpt(got), c.name, excerpt(want)), nil
}

// silent reports whether the check is left with nothing to compare.
func (c checker) silent(run *brief) (bool, error) {
	if !c.enabled || run.Status != results.OK || run.Silent || c.ignore == nil {
		return c.enabled && run.Status == results.OK && run.Silent, nil
	}
	output, err := c.compared(run)
	return len(bytes.TrimSpace(output)) == 0, err
}

func (c checker) compared(run *brief) ([]byte, error) {
	output, err := c.store.Output(run.Output)
	if c.ignore != nil {
		output = c.ignore.ReplaceAll(output, nil)
	}
	return output, err
}
