package main

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// Each release leaves COMMIT.zip in this folder: its names, its own YAML files, and the results of its sweeps of inputs/.
const releases = "testdata/releases"

var newRelease = flag.String("record-release", "", "COMMIT=EXECUTABLE: store what that release promises")

// sweepStatuses are the experiments in inputs/, with their exit statuses. One has failed points on purpose.
var sweepStatuses = map[string]int{"unit": 1, "offload": 0}

// A build is an executable of cyclesweep, run in one folder.
type build struct {
	*testing.T
	executable, folder string
}

func (b build) run(status int, args ...string) string {
	b.Helper()
	var problems bytes.Buffer
	command := testenv.Command(b, b.executable, args...)
	command.Dir, command.Stderr = b.folder, &problems
	output, err := command.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(b, err)
	}
	require.Equal(b, status, command.ProcessState.ExitCode(), "cyclesweep %v: %s", args, &problems)
	return string(output)
}

var (
	listedName = regexp.MustCompile(`(?m)^  ([a-z][\w-]*)`)
	flagName   = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)`)
)

// listed returns the names under a heading of the help or of `list`.
func listed(text, heading string) (names []string) {
	_, section, _ := strings.Cut(text, heading)
	section, _, _ = strings.Cut(section, "\n\n")
	for _, match := range listedName.FindAllStringSubmatch(section, -1) {
		names = append(names, match[1])
	}
	return names
}

// names returns every command, flag, YAML key, listed value and bundled name.
func (b build) names() (names []string) {
	for _, command := range append(listed(b.run(0, "--help"), "Available Commands:"), "--help") {
		for _, match := range flagName.FindAllStringSubmatch(b.run(0, command, "--help"), -1) {
			names = append(names, "flag "+command+" "+match[2], strings.TrimSpace("flag "+command+" "+match[1]))
		}
	}
	bundled := b.run(0, "list")
	for _, kind := range []string{"Experiments", "Machines", "Workloads", "Units"} {
		for _, name := range listed(bundled, kind+" (") {
			names = append(names, strings.ToLower(kind)+" "+name)
		}
	}
	for _, file := range []string{"machine", "experiment"} {
		var root schema
		require.NoError(b, json.Unmarshal([]byte(b.run(0, "schema", file)), &root))
		names = append(names, root.keys("key "+file)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

type schema struct {
	Properties           map[string]schema
	AdditionalProperties json.RawMessage // false, or a schema
	Items                *schema
	AnyOf, OneOf         []schema
	Enum                 []json.RawMessage
}

func (s schema) keys(path string) []string {
	keys := []string{path}
	for name, key := range s.Properties {
		keys = append(keys, key.keys(path+"."+name)...)
	}
	if named := (schema{}); json.Unmarshal(s.AdditionalProperties, &named) == nil && named.Properties != nil {
		keys = append(keys, named.keys(path+".NAME")...)
	}
	if s.Items != nil {
		keys = append(keys, s.Items.keys(path+"[]")...)
	}
	for _, form := range slices.Concat(s.AnyOf, s.OneOf) {
		keys = append(keys, form.keys(path)...)
	}
	for _, value := range s.Enum {
		keys = append(keys, fmt.Sprintf("%s=%s", path, value))
	}
	return keys
}

// rows reads a CSV file as the text of each row, keeping only the given columns, or all if there are none.
func rows(t *testing.T, path string, columns []string) (header []string, rows []string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	table, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	require.NoError(t, err)
	if columns == nil {
		columns = table[0]
	}
	require.Subset(t, table[0], columns, path)
	for _, row := range table[1:] {
		var cells []string
		for _, column := range columns {
			cells = append(cells, row[slices.Index(table[0], column)])
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return columns, rows
}

func eachRelease(t *testing.T, check func(today build)) {
	archives, err := filepath.Glob(releases + "/*.zip")
	require.NoError(t, err)
	require.NotEmpty(t, archives)
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := zip.OpenReader(path)
			require.NoError(t, err)
			defer archive.Close()
			today := build{t, "cyclesweep", t.TempDir()}
			require.NoError(t, os.CopyFS(today.folder, archive))
			check(today)
		})
	}
}

func TestEveryReleasedNameIsStillThere(t *testing.T) {
	eachRelease(t, func(today build) {
		promised, err := os.ReadFile(filepath.Join(today.folder, "names.txt"))
		require.NoError(today, err)
		names := today.names()
		gone := slices.DeleteFunc(strings.Split(string(promised), "\n"), func(name string) bool { return slices.Contains(names, name) })
		assert.Empty(today, gone)
	})
}

func TestReleasedFilesStillLoad(t *testing.T) {
	eachRelease(t, func(today build) {
		for kind, command := range map[string][]string{"machines": {"show"}, "experiments": {"sweep", "--dry-run"}} {
			files, err := filepath.Glob(filepath.Join(today.folder, kind, "*.yaml"))
			require.NoError(today, err)
			require.NotEmpty(today, files)
			for _, file := range files {
				today.run(0, append(command, file)...)
			}
		}
	})
}

func TestReleasedResultsOpenWhole(t *testing.T) {
	eachRelease(t, func(today build) {
		for name, status := range sweepStatuses {
			for _, table := range []string{"points.csv", "summary.csv", "stats.csv"} {
				path := filepath.Join(today.folder, "out", name, table)
				require.NoError(today, os.Rename(path, path+".released"))
			}
			today.run(status, "report", "out/"+name)
			for _, table := range []string{"points.csv", "summary.csv", "stats.csv"} {
				path := filepath.Join(today.folder, "out", name, table)
				columns, then := rows(today.T, path+".released", nil)
				_, now := rows(today.T, path, columns)
				assert.Equal(today, then, now, "%s of %s", table, name)
			}
			today.run(status, "sweep", name+".yaml") // and the folder takes new runs
		}
	})
}

func TestRecordARelease(t *testing.T) {
	commit, executable, wanted := strings.Cut(*newRelease, "=")
	if !wanted {
		t.Skip("it runs only with -record-release")
	}
	release := build{t, executable, t.TempDir()}
	write := func(name, text string) {
		path := filepath.Join(release.folder, name)
		require.NoError(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
	}
	require.NoError(t, os.CopyFS(release.folder, os.DirFS(releases+"/inputs")))
	write("names.txt", strings.Join(release.names(), "\n"))
	for _, kind := range []string{"Machines", "Experiments"} {
		for _, name := range listed(release.run(0, "list"), kind+" (") {
			write(strings.ToLower(kind)+"/"+name+".yaml", release.run(0, "show", name))
		}
	}
	for name, status := range sweepStatuses {
		release.run(status, "sweep", name+".yaml")
		require.NoError(t, os.RemoveAll(filepath.Join(release.folder, "out", name, "figures"))) // large, and never read back
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	require.NoError(t, errors.Join(writer.AddFS(os.DirFS(release.folder)), writer.Close()))
	require.NoError(t, os.WriteFile(releases+"/"+commit+".zip", archive.Bytes(), 0o666))
}
