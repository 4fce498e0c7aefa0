// Package testenv finds what tests need from outside the module. Where it is missing a test skips with the
// reason, unless CYCLESWEEP_REQUIRE_ALL is set, as it is in CI: then the test fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test, or fails it where everything is required.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CYCLESWEEP_REQUIRE_ALL") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Tool returns the path of a program on the PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not installed")
	}
	return path
}

// Vector returns the path of a public test file, such as "sha3/SHA3_256ShortMsg.rsp". They are kept outside
// the project: in CYCLESWEEP_VECTORS, or else in shared/vectors beside the checkout.
func Vector(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("CYCLESWEEP_VECTORS")
	if folder == "" {
		folder = Path(t, "../shared/vectors")
	}
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the public vector file "+name+" is missing: set CYCLESWEEP_VECTORS to its folder")
	}
	return path
}

// Path resolves a path that is relative to the root of the module.
func Path(t testing.TB, relative string) string {
	t.Helper()
	folder, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return filepath.Join(folder, relative)
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			t.Fatal("the test is not running inside the module")
		}
		folder = parent
	}
}

// Program returns the path of a reference program, such as "quicksort".
func Program(t testing.TB, name string) string {
	t.Helper()
	return Path(t, "test/testdata/reference/programs/elf/"+name+".elf")
}
