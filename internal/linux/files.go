package linux

import (
	"errors"
	"io"
	"os"

	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/linux/sandbox"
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

// regular is a file in a granted folder.
type regular struct {
	inert
	host   *os.File
	opened sandbox.Info
	offset int64
}

func (f *regular) readAt(data []byte, offset int64) (int, errno.Errno) {
	return transferred(f.host.ReadAt(data, offset))
}

func (f *regular) writeAt(data []byte, offset int64) (int, errno.Errno) {
	return transferred(f.host.WriteAt(data, offset))
}

func (f *regular) read(data []byte) (int, errno.Errno) {
	n, failure := f.readAt(data, f.offset)
	f.offset += int64(n)
	return n, failure
}

func (f *regular) write(data []byte) (int, errno.Errno) {
	n, failure := f.writeAt(data, f.offset)
	f.offset += int64(n)
	return n, failure
}

func (f *regular) info() sandbox.Info {
	info := f.opened
	if host, err := f.host.Stat(); err == nil {
		info.Size = host.Size()
	}
	return info
}

func (f *regular) close() { f.host.Close() }

// folder is an open directory. It is listed when it is first read.
type folder struct {
	inert
	opened  sandbox.Info
	entries []sandbox.Info
	offset  int64
}

func (f *folder) read([]byte) (int, errno.Errno) { return 0, errno.EISDIR }
func (f *folder) info() sandbox.Info             { return f.opened }

// device is one of the few files in /dev. It swallows what is written to it.
type device struct {
	inert
	path string
	fill func([]byte) int
}

// device returns the device at a path, or nil.
func (p *Process) device(path string) *device {
	switch path {
	case "/dev/null":
		return &device{path: path, fill: func([]byte) int { return 0 }}
	case "/dev/zero":
		return &device{path: path, fill: func(data []byte) int { clear(data); return len(data) }}
	case "/dev/random", "/dev/urandom":
		return &device{path: path, fill: func(data []byte) int { n, _ := p.random.Read(data); return n }}
	}
	return nil
}

func (d *device) read(data []byte) (int, errno.Errno)  { return d.fill(data), 0 }
func (d *device) write(data []byte) (int, errno.Errno) { return len(data), 0 }
func (d *device) info() sandbox.Info {
	return sandbox.Info{Path: d.path, Kind: sandbox.Device, Mode: 0o666}
}
