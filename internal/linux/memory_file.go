package linux

import (
	"io"
	"syscall"
)

// memoryFile is the content of a file that is in no folder. A process's files of this kind share a limit.
type memoryFile struct {
	data  []byte
	used  *int64
	limit int64
}

func (f *memoryFile) size() int64  { return int64(len(f.data)) }
func (f *memoryFile) Close() error { return f.Truncate(0) }

func (f *memoryFile) ReadAt(data []byte, offset int64) (int, error) {
	if offset >= f.size() {
		return 0, io.EOF
	}
	return copy(data, f.data[offset:]), nil
}

func (f *memoryFile) WriteAt(data []byte, offset int64) (int, error) {
	if err := f.Truncate(max(f.size(), offset+int64(len(data)))); err != nil {
		return 0, err
	}
	return copy(f.data[offset:], data), nil
}

func (f *memoryFile) Truncate(size int64) error {
	more := size - f.size()
	if more > f.limit-*f.used {
		return syscall.ENOSPC
	}
	if *f.used += more; more >= 0 {
		f.data = append(f.data, make([]byte, more)...)
	} else {
		f.data = append([]byte(nil), f.data[:size]...) // so that the rest can be freed
	}
	return nil
}
