package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/sweep"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

const codeFolder = "internal/studies"

// fingerprint also covers the summary itself, so that one edited by hand is stale.
func fingerprint(ctx context.Context, module fs.FS, name string, summary []byte) ([]byte, error) {
	e, err := experiment.Load(name, experiment.Flags{})
	if err != nil {
		return nil, err
	}
	code, err := studyCode(module, e.Study)
	if err != nil {
		return nil, err
	}
	inputs, samples, err := sweep.Fingerprint(ctx, name)
	return fmt.Appendf(nil, "inputs %s\nsamples %s\nstudy %x\nsummary %x\n", inputs, samples, sha256.Sum256(code), sha256.Sum256(summary)), err
}

// studyCode returns the source of the package that registers a study, and of the helpers that the studies share.
func studyCode(module fs.FS, study string) ([]byte, error) {
	if study == "" {
		return nil, nil
	}
	entries, err := fs.ReadDir(module, codeFolder)
	if err != nil {
		return nil, err
	}
	var code []byte
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name() == "refresh" {
			continue
		}
		source, err := packageSource(module, path.Join(codeFolder, entry.Name()))
		if err != nil {
			return nil, err
		}
		const call = "RegisterStudy("
		if !bytes.Contains(source, []byte(call)) || bytes.Contains(source, fmt.Appendf(nil, "%s%q", call, study)) {
			code = append(code, source...)
		}
	}
	return code, nil
}

func packageSource(module fs.FS, folder string) ([]byte, error) {
	files, err := fs.Glob(module, folder+"/*.*")
	var source []byte
	for _, file := range files {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		text, err := fs.ReadFile(module, file)
		if err != nil {
			return nil, err
		}
		source = append(source, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))...)
	}
	return source, err
}
