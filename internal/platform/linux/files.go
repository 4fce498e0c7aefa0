package linux

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

// stream is standard input, output or error. It always looks like a pipe, and never makes a thread wait.
type stream struct {
	inert
	reader io.Reader
	writer io.Writer
}

func (s *stream) read(data []byte) (int, errno.Errno) {
	if s.reader == nil {
		return 0, 0
	}
	return transferred(io.ReadAtLeast(s.reader, data, 1))
}

func (s *stream) write(data []byte) (int, errno.Errno) {
	if s.writer == nil {
		return len(data), 0
	}
	return transferred(s.writer.Write(data))
}

func transferred(n int, err error) (int, errno.Errno) {
	if n > 0 || errors.Is(err, io.EOF) {
		return n, 0
	}
	return 0, errno.Of(err, errno.EIO)
}

// folder is an open directory. It is listed when it is first read.
type folder struct {
	inert
	entries []sandbox.Info
	offset  int64
}

func (f *folder) read([]byte) (int, errno.Errno) { return 0, errno.EISDIR }

// device is one of the few files in /dev. It swallows what is written to it.
type device struct {
	inert
	fill func([]byte) int
}

var (
	standardStreams = []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}
	deviceNumbers   = map[string]uint64{"/dev/null": 0x103, "/dev/zero": 0x105, "/dev/random": 0x108, "/dev/urandom": 0x109}
)

// kernelFiles lists the paths that the kernel opens itself.
func kernelFiles() []string {
	return slices.Concat(slices.Sorted(maps.Keys(deviceNumbers)), standardStreams, slices.Sorted(maps.Keys(procFiles)), []string{ownExecutable})
}

// device returns the device at a path, or nil.
func (p *Process) device(path string) *device {
	switch path {
	case "/dev/null":
		return &device{fill: func([]byte) int { return 0 }}
	case "/dev/zero":
		return &device{fill: func(data []byte) int { clear(data); return len(data) }}
	case "/dev/random", "/dev/urandom":
		return &device{fill: func(data []byte) int { n, _ := p.random.Read(data); return n }}
	}
	return nil
}

func (d *device) read(data []byte) (int, errno.Errno)  { return d.fill(data), 0 }
func (d *device) write(data []byte) (int, errno.Errno) { return len(data), 0 }
