package report

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	stagePrefix = ".report-stage-"
	// manifest lists the report's files, so that the next report removes those that it no longer has, and no others.
	manifest     = ".report-files"
	missingTable = "missing.csv"
)

// stage is a hidden folder in which a report is written whole before it replaces the last one.
// A full disk therefore leaves the last report as it was.
type stage struct {
	folder, path string
	names        []string // with slashes
}

func newStage(folder string) (*stage, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	path, err := os.MkdirTemp(folder, stagePrefix)
	return &stage{folder: folder, path: path}, err
}

// staged flattens names, so that writing never has to make a folder, nor brings back one that was taken away.
func (s *stage) staged(name string) string {
	return filepath.Join(s.path, strings.ReplaceAll(name, "/", "+"))
}

func (s *stage) write(name string, fill func(io.Writer) error) error {
	file, err := os.Create(s.staged(name))
	if err != nil {
		return err
	}
	s.names = append(s.names, name)
	buffered := bufio.NewWriterSize(file, 1<<16)
	return cmp.Or(fill(buffered), buffered.Flush(), file.Close())
}

func (s *stage) writeText(name, text string) error {
	return s.write(name, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// publish moves the staged files into place, and clears away what earlier reports left behind.
func (s *stage) publish() error {
	earlier, _ := os.ReadFile(filepath.Join(s.folder, manifest)) // there may be none
	if err := s.writeText(manifest, strings.Join(s.names, "\n")+"\n"); err != nil {
		return err
	}
	for name := range strings.FieldsSeq(string(earlier)) {
		optional := name == missingTable || path.Dir(name) == "figures" || path.Dir(name) == "tables"
		if local, err := filepath.Localize(name); err == nil && optional && !slices.Contains(s.names, name) {
			os.Remove(filepath.Join(s.folder, local))
		}
	}
	for _, name := range s.names {
		target := filepath.Join(s.folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.Rename(s.staged(name), target); err != nil {
			return err
		}
	}
	s.takeOtherStages()
	return nil
}

// takeOtherStages moves those of killed processes into this one, to be discarded with it.
// If a stage's process is in fact alive, it finds itself taken and starts again.
func (s *stage) takeOtherStages() {
	entries, _ := os.ReadDir(s.folder) // tidying is not worth failing for
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, stagePrefix) && name != filepath.Base(s.path) {
			_ = os.Rename(filepath.Join(s.folder, name), filepath.Join(s.path, name))
		}
	}
}

func (s *stage) taken() bool {
	_, err := os.Stat(s.path)
	return errors.Is(err, fs.ErrNotExist)
}

func (s *stage) discard() { os.RemoveAll(s.path) }
