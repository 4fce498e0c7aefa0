package test

import (
	gobuild "go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers is the table in docs/architecture.md, top first. A package belongs to the longest folder that holds it.
var layers = [][]string{
	{"cmd", "internal/dev", "test"},
	{"."},
	{"internal/studies"},
	{"internal/sweep"},
	{"internal/report"},
	{"internal/sweep/experiment"},
	{"internal/sim"},
	{"units/internal/rig", "units/unitstest"}, // for tests only
	{"configs"},
	{"internal/platform"},
	{"internal/config"},
	{"internal/formats"},
	{"workloads", "results"},
	{"internal/sim/attach"}, // configs checks a machine's units with it
	{"cpu"},
	{"units", "internal/formats/kanata"}, // Core.Kanata is a released name
	{"cache", "dram", "internal/platform/elffile"},
	{"isa"},
	{"event", "internal/native", "internal/report/parallel", "internal/suggest", "internal/dev/testenv"},
}

func layerOf(t *testing.T, folder string) int {
	t.Helper()
	for at := folder; at != "." || at == folder; at = filepath.ToSlash(filepath.Dir(at)) {
		if layer := slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, at) }); layer >= 0 {
			return layer
		}
	}
	t.Fatalf("%s has no place in the layout", folder)
	return 0
}

func TestImportsPointDown(t *testing.T) {
	const module = "github.com/cyclesweep/cyclesweep"
	checked := 0
	t.Chdir("..")
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "examples" || len(name) > 1 && strings.ContainsAny(name[:1], "._") {
			return fs.SkipDir
		}
		pkg, _ := gobuild.ImportDir(path, 0) // a folder without Go files imports nothing
		for _, imported := range pkg.Imports {
			if rest, ours := strings.CutPrefix(imported, module); ours {
				checked++
				to := filepath.ToSlash(filepath.Clean("." + rest))
				assert.LessOrEqual(t, layerOf(t, filepath.ToSlash(path)), layerOf(t, to), "%s imports %s", path, to)
			}
		}
		return nil
	}))
	assert.Greater(t, checked, 100)
}
