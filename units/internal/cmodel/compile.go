// Package cmodel runs a unit's C model. The user's cross compiler makes an RV64 program of it, whose functions
// are called on a private hart that takes no simulated time.
package cmodel

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// runtime holds a small C library, since a cross compiler may come with none.
//
//go:embed runtime
var runtime embed.FS

// Header returns cyclesweep_model.h with that library's functions, which is all that a model needs to be built by hand.
func Header() []byte {
	header, _ := runtime.ReadFile("runtime/cyclesweep_model.h")
	functions, _ := runtime.ReadFile("runtime/library.c")
	return fmt.Appendf(nil, "#pragma once\n%s\n%s", header, functions)
}

// unpackRuntime adds empty headers, for those that sources often include and never use.
func unpackRuntime(folder string) error {
	library, _ := fs.Sub(runtime, "runtime")
	err := os.CopyFS(folder, library)
	for _, name := range []string{"alloca.h", "ctype.h", "errno.h", "math.h", "strings.h", "time.h", "unistd.h"} {
		err = cmp.Or(err, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	return err
}

// CompilerVariable names the environment variable that chooses the compiler.
const CompilerVariable = "CYCLESWEEP_CC"

// compilers are looked for in this order.
var compilers = []string{
	"riscv64-unknown-elf-gcc", "riscv64-elf-gcc", "riscv-none-elf-gcc", "riscv64-linux-gnu-gcc", "riscv64-unknown-linux-gnu-gcc", "clang",
}

const compileLimit = 2 * time.Minute

// A Compiler is a gcc or a clang that makes RISC-V code.
type Compiler struct {
	path    string
	Version string // its own first line about itself
}

// FindCompiler returns the one that the environment names, or else the first on the PATH.
func FindCompiler() (Compiler, error) {
	if chosen := os.Getenv(CompilerVariable); chosen != "" {
		c, err := askVersion(chosen)
		if err != nil {
			err = fmt.Errorf("%s: %w; set it to one program, a RISC-V gcc or a clang", CompilerVariable, err)
		}
		return c, err
	}
	for _, name := range compilers {
		if _, err := exec.LookPath(name); err == nil {
			return askVersion(name)
		}
	}
	return Compiler{}, fmt.Errorf("a C model needs a RISC-V compiler, and the PATH has no riscv64-unknown-elf-gcc, riscv64-linux-gnu-gcc or clang; "+
		"install one (on Debian, apt install gcc-riscv64-unknown-elf), name yours in %s, or give a prebuilt .elf", CompilerVariable)
}

func askVersion(program string) (Compiler, error) {
	c := Compiler{path: program}
	output, err := c.run("--version")
	if err != nil {
		return c, fmt.Errorf("running %s --version: %w", program, err)
	}
	first, _, _ := strings.Cut(output, "\n")
	c.Version = strings.TrimSpace(first)
	return c, nil
}

func (c Compiler) run(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), compileLimit)
	defer cancel()
	command := exec.CommandContext(ctx, c.path, args...)
	command.Env, command.WaitDelay = append(os.Environ(), "LC_ALL=C"), time.Second
	output, err := command.CombinedOutput()
	if ctx.Err() != nil {
		err = fmt.Errorf("it had not finished after %v", compileLimit)
	}
	return string(output), err
}

// Source is a model as it is written.
type Source struct {
	Files     []string // absolute paths
	Macros    map[string]string
	Functions []string // all that these do not reach is left out
}

// Options returns the arguments that a source adds to the compiler's, but for its paths.
func (s Source) Options() (options []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Macros)) {
		options = append(options, "-D"+name+"="+s.Macros[name])
	}
	for _, name := range s.Functions {
		options = append(options, "-Wl,-u,"+name)
	}
	return options
}

var flags = []string{
	"-march=rv64gc", "-mabi=lp64d", "-O3", "-g", "-ffreestanding", "-nostdlib", "-static", "-fno-pic", "-fno-stack-protector",
	"-fno-strict-aliasing", "-Werror=implicit-function-declaration", "-Werror=return-type",
	"-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections", "-Wl,-e,0",
	"-msmall-data-limit=0",            // or a small constant lies among the variables, and counts as state
	"-fno-jump-tables",                // so that Program.Function can tell what a function reaches
	"-D_Thread_local=", "-D__thread=", // each thread has its own static variables anyway
	"-H", // lists what is included
}

// Compile returns the executable, and every file that was included.
func (c Compiler) Compile(s Source) (executable []byte, included []string, err error) {
	folder, err := os.MkdirTemp("", "cyclesweep-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(folder)
	if err := unpackRuntime(folder); err != nil {
		return nil, nil, err
	}

	output := filepath.Join(folder, "model.elf")
	args := slices.Concat(flags, s.Options(), []string{"-isystem", folder, "-o", output, filepath.Join(folder, "library.c")})
	for _, file := range s.Files {
		args = append(args, "-idirafter", filepath.Dir(file), file)
	}
	if strings.Contains(c.Version, "clang") {
		args = append(args, "--target=riscv64-unknown-elf", "-fuse-ld=lld")
	} else {
		args = append(args, "-lgcc")
	}
	printed, err := c.run(args...)
	included, messages := splitIncludes(printed)
	if err != nil {
		return nil, nil, fmt.Errorf("%s could not compile it:\n%s%s", filepath.Base(c.path), cmp.Or(abridge(messages), err.Error()), advice(printed))
	}
	for _, message := range messages {
		if found := redefinition.FindStringSubmatch(message); found != nil && s.Macros[found[2]] != "" {
			return nil, nil, fmt.Errorf("%s defines %s itself, so the parameter would do nothing; put that line between #ifndef %[2]s and #endif", found[1], found[2])
		}
	}
	executable, err = os.ReadFile(output)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s made no program; name a RISC-V gcc or a clang in %s", c.path, CompilerVariable)
	}
	return executable, slices.DeleteFunc(included, func(file string) bool { return strings.HasPrefix(file, folder) }), err
}

var (
	includeLine  = regexp.MustCompile(`^\.+ (.+)$`)
	redefinition = regexp.MustCompile(`^(.+?:\d+)(?::\d+)?: warning: ["'](\w+)["'] (?:macro )?redefined`)
	undefined    = regexp.MustCompile(`undefined (reference|symbol)`)
)

// splitIncludes parts what -H lists from the compiler's messages.
func splitIncludes(printed string) (included, messages []string) {
	for line := range strings.Lines(printed) {
		line = strings.TrimRight(line, "\r\n")
		if found := includeLine.FindStringSubmatch(line); found != nil {
			included = append(included, found[1])
		} else if !strings.HasPrefix(line, "Multiple include guards") && !slices.Contains(included, line) {
			messages = append(messages, line)
		}
	}
	return included, messages
}

// abridge keeps the messages from just before the first error, since later ones tend to follow from it.
func abridge(messages []string) string {
	const before, most = 2, 20
	first := slices.IndexFunc(messages, func(line string) bool { return strings.Contains(line, "error:") || undefined.MatchString(line) })
	messages = messages[max(0, first-before):]
	return strings.Join(messages[:min(most, len(messages))], "\n")
}

func advice(printed string) string {
	switch {
	case undefined.MatchString(printed) || strings.Contains(printed, "implicit-function-declaration"):
		return "\nList every source under `model`. Of the C library, a model has the string functions and malloc, and no files or mathematics."
	case strings.Contains(printed, "invalid linker name"):
		return "\nclang links a model with lld: install it (on Debian, apt install lld)."
	case strings.Contains(printed, "rv64gc"):
		return "\nName a compiler that makes RISC-V code in " + CompilerVariable + "."
	}
	return ""
}
