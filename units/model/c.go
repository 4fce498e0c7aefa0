package model

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/cmodel"
	"github.com/cyclesweep/cyclesweep/units/internal/toolcache"
)

func (u *config) readC(memo *sync.Map) (*design, error) {
	built, tool, err := u.executable(memo)
	if err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	program, err := cmodel.Load(built.Data)
	if err != nil {
		return nil, fmt.Errorf("model: %s: %w", u.Model[0].written, err)
	}
	names := u.instructionNames()
	functions := map[string]cmodel.Function{}
	for _, name := range names {
		function, err := program.Function(name, names)
		if errors.Is(err, cmodel.ErrNoFunction) {
			err = fmt.Errorf("%s has no function %s; %s", u.Model[0].written, name, functionHint(name, program, built.Files))
		}
		if err != nil {
			return nil, fmt.Errorf("instructions.%s: %w", name, err)
		}
		functions[name] = function
	}
	return &design{
		tool: tool, digest: built.Digest, stateSize: program.StateSize, unread: unnamed(u.Parameters, built.Files),
		find: func(name string, e encoding) (entry, error) {
			f := functions[name]
			return entry{e, &f, f.Memory, f.Works}, nil
		},
		start: func() (instance, error) {
			machine, err := program.Start()
			return cInstance{machine}, err
		},
	}, nil
}

func (u *config) executable(memo *sync.Map) (built toolcache.Product, tool string, err error) {
	if u.Model[0].language() == prebuilt {
		built.Data, err = os.ReadFile(u.Model[0].host)
		built.Digest = toolcache.Digest(string(built.Data))
		return built, "prebuilt", err
	}
	compiler, err := once(memo, "compiler", cmodel.FindCompiler)
	if err != nil {
		return built, "", err
	}
	source := cmodel.Source{Files: u.paths(), Macros: u.parameters(), Functions: u.instructionNames()}
	job := toolcache.Job{Tool: compiler.Version, Files: source.Files, Options: source.Options()}
	built, err = job.Get(func() ([]byte, []string, error) { return compiler.Compile(source) })
	return built, compiler.Version, err
}

func textOf(files []string) string {
	var text strings.Builder
	for _, path := range files {
		data, _ := os.ReadFile(path) // the compiler has just read it
		text.Write(data)
	}
	return text.String()
}

func unnamed(macros map[string]string, files []string) []string {
	if len(macros) == 0 {
		return nil
	}
	text := textOf(files)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(macros)), func(name string) bool {
		return regexp.MustCompile(`\b` + name + `\b`).MatchString(text)
	})
}

// definition matches the head of most functions. It is only for hints: the linker has dropped those that nothing calls.
var definition = regexp.MustCompile(`(?m)^\w[\w \t*]*?(\w+)\s*\([^;{}]*\)\s*\{`)

func functionHint(name string, program *cmodel.Program, files []string) string {
	names := program.Names()
	if len(files) == 0 && len(names) == 0 {
		return "it has no symbols, so do not strip it"
	}
	for _, head := range definition.FindAllStringSubmatch(textOf(files), -1) {
		names = append(names, head[1])
	}
	if slices.Contains(names, name) {
		return "it must be neither static nor inline, nor left out by an #if"
	}
	const mostListed = 20
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > mostListed && len(suggest.Nearest(name, names)) == 0 {
		return "no name is near"
	}
	return suggest.Hint(name, names, "it has")
}

type cInstance struct{ *cmodel.Machine }

func (i cInstance) call(at *entry, c *units.Call) (effort, error) {
	err := i.Call(at.function, c)
	return effort{work: i.Work, moves: i.Moves}, err
}
