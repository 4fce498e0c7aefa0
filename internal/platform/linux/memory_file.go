package linux

import (
	"io"
	"maps"
	"syscall"
)

// memoryFile is the content of a file that is in no folder. A process's files of this kind share a limit.
type memoryFile struct {
	blocks map[int64]*[blockSize]byte // by number; one that was never written holds zeros
	length int64
	used   *int64
	limit  int64
}

func newMemoryFile(used *int64, limit int64) *memoryFile {
	return &memoryFile{blocks: map[int64]*[blockSize]byte{}, used: used, limit: limit}
}

func (f *memoryFile) size() int64  { return f.length }
func (f *memoryFile) Close() error { return f.Truncate(0) }

func (f *memoryFile) ReadAt(data []byte, offset int64) (int, error) {
	if offset >= f.length {
		return 0, io.EOF
	}
	data = data[:min(int64(len(data)), f.length-offset)]
	clear(data)
	for at := offset; at < offset+int64(len(data)); at += blockSize - at%blockSize {
		if block := f.blocks[at/blockSize]; block != nil {
			copy(data[at-offset:], block[at%blockSize:])
		}
	}
	return len(data), nil
}

func (f *memoryFile) WriteAt(data []byte, offset int64) (int, error) {
	end := offset + int64(len(data))
	if err := f.Truncate(max(f.length, end)); err != nil {
		return 0, err
	}
	for at := offset; at < end; at += blockSize - at%blockSize {
		if f.blocks[at/blockSize] == nil {
			f.blocks[at/blockSize] = new([blockSize]byte)
		}
		copy(f.blocks[at/blockSize][at%blockSize:], data[at-offset:])
	}
	return len(data), nil
}

func (f *memoryFile) Truncate(size int64) error {
	more := size - f.length
	if more > f.limit-*f.used {
		return syscall.ENOSPC
	}
	if more < 0 {
		maps.DeleteFunc(f.blocks, func(number int64, _ *[blockSize]byte) bool { return number*blockSize >= size })
		if last := f.blocks[size/blockSize]; last != nil {
			clear(last[size%blockSize:])
		}
	}
	*f.used, f.length = *f.used+more, size
	return nil
}
