package toolcache

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAToolRunsOnceForEachDistinctInput(t *testing.T) {
	cache, folder := t.TempDir(), t.TempDir()
	t.Setenv(FolderVariable, cache)
	source, included := filepath.Join(folder, "source"), filepath.Join(folder, "included")
	write := func(path, text string) { require.NoError(t, os.WriteFile(path, []byte(text), 0o666)) }
	write(source, "a")
	write(included, "b")
	job := Job{Tool: "tool 1", Files: []string{source}}
	var runs atomic.Int32
	digests := map[string]bool{}
	// expect asks from several goroutines at once.
	expect := func(wantRuns int32, wantDigests int, why string) {
		var group sync.WaitGroup
		var products [8]Product
		want, _ := os.ReadFile(included)
		for i := range products {
			group.Go(func() {
				products[i], _ = job.Get(func() ([]byte, []string, error) { runs.Add(1); return want, []string{included}, nil })
			})
		}
		group.Wait()
		for _, p := range products {
			assert.Equal(t, want, p.Data, why)
			digests[p.Digest] = true
		}
		assert.Equal(t, wantRuns, runs.Swap(0), why)
		assert.Len(t, digests, wantDigests, why)
	}

	_, err := job.Get(func() ([]byte, []string, error) { return nil, nil, errors.New("no") })
	require.Error(t, err)
	expect(1, 1, "a failure is not kept")
	expect(0, 1, "nothing has changed")
	write(included, "c")
	expect(1, 2, "an include")
	write(source, "d")
	expect(1, 3, "a source")
	job.Tool = "tool 2"
	expect(1, 4, "the tool")
	job.Options = []string{"N=2"}
	expect(1, 5, "an option")

	entries, _ := filepath.Glob(filepath.Join(cache, "*"))
	for _, entry := range entries {
		require.NoError(t, os.Truncate(entry, 100))
	}
	expect(1, 5, "a damaged entry")
	t.Setenv(FolderVariable, source)
	expect(8, 5, "no cache can be made there")

	_, err = job.Get(func() ([]byte, []string, error) { write(source, "e"); return nil, nil, nil })
	assert.ErrorContains(t, err, "a source changed while tool 2 read it")
}
