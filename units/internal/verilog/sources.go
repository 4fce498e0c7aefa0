package verilog

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// sources are a design's files as Yosys is given them: from the first one's folder, so that where
// that is changes neither a message nor a result.
type sources struct {
	folder, scratch string
	files           []string // as arguments
	frontEnd        string
	read            []string // the user's files that have been read so far
}

// Yosys takes a byte-order mark for the end of its input.
var byteOrderMark = []byte("\ufeff")

// argument escapes the wildcards that Yosys expands in the name of any file, even when there is no shell.
func argument(path string) string {
	return strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`).Replace(filepath.ToSlash(path))
}

func (d Design) sources(scratch string) (*sources, error) {
	s := &sources{scratch: scratch, frontEnd: "verilog -defer -noblackbox"}
	for i, file := range d.Sources {
		path, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		s.read = append(s.read, path)
		s.folder = filepath.Dir(s.read[0])
		if relative, err := filepath.Rel(s.folder, path); err == nil {
			path = "./" + filepath.ToSlash(relative)
		}
		switch text, marked := bytes.CutPrefix(text, byteOrderMark); {
		case strings.ContainsAny(path, "\r\n"):
			return nil, fmt.Errorf("%q has a line break in its name, which Yosys cannot read: rename it", file)
		case bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}):
			return nil, fmt.Errorf("%s is in UTF-16: save it as UTF-8", file)
		case marked: // a copy without the mark goes by the same name, for its messages and its includes
			text = fmt.Appendf(nil, "`file_push \"%s\"\n%s\n`file_pop\n", strings.NewReplacer(`"`, "'", `\`, "/").Replace(path), text)
			path = filepath.Join(scratch, fmt.Sprint(i, filepath.Ext(path)))
			if err := os.WriteFile(path, text, 0o600); err != nil {
				return nil, err
			}
		}
		s.files = append(s.files, argument(path))
	}
	return s, nil
}

// run has Yosys read the files, with more options for its front end, and notes which others they bring in.
func (s *sources) run(options string, arguments ...string) (log string, err error) {
	dependencies := filepath.Join(s.scratch, "dependencies")
	log, err = yosys(s.folder, readingLimit, slices.Concat(arguments, []string{"-f", s.frontEnd + options, "-E", dependencies}, s.files)...)
	if err != nil {
		return "", err
	}
	rule, err := os.ReadFile(dependencies)
	if err != nil {
		return "", err
	}
	for _, file := range prerequisites(string(rule), s.folder) {
		if slices.Contains(s.read, file) || filepath.Dir(file) == s.scratch {
			continue
		}
		text, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		if bytes.HasPrefix(text, byteOrderMark) {
			return "", fmt.Errorf("%s starts with a byte-order mark, at which Yosys stops reading: save it without one", file)
		}
		s.read = append(s.read, file)
	}
	return log, nil
}

var ruleWord = regexp.MustCompile(`(\\ |[^ \r\n])+`)

// prerequisites returns the files after the colon of a rule for make.
func prerequisites(rule, folder string) (files []string) {
	_, list, _ := strings.Cut(rule, ": ")
	for _, word := range ruleWord.FindAllString(list, -1) {
		file := filepath.Clean(strings.ReplaceAll(word, `\ `, " "))
		if !filepath.IsAbs(file) {
			file = filepath.Join(folder, file)
		}
		files = append(files, file)
	}
	return files
}
