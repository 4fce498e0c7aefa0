package bare

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

// files is what HTIF, semihosting and ecall share. As in Linux, a negative result is an error's number.
type files struct {
	tree        *sandbox.Tree
	descriptors []*file
	ungranted   string // the last name that was outside every granted folder
	lastError   int64  // for semihosting's errno
}

// file is a console, with a reader or a writer, or else has content.
type file struct {
	reader  io.Reader
	writer  io.Writer
	content content
	host    *sandbox.File // the content, unless the board made that up
	flags   int           // as for os.OpenFile
	offset  int64
}

type content interface {
	io.ReaderAt
	Size() int64
}

const (
	mostFiles   = 256
	largestFile = 1 << 36
	chunkSize   = 64 << 10
)

func failure(number errno.Errno) int64 { return -int64(number) }

func (b *Board) openFiles() (err error) {
	b.descriptors = []*file{{reader: b.stdin}, {writer: b.options.Stdout}, {writer: b.options.Stderr}}
	b.tree, err = sandbox.New(b.options.Grants, nil, b.date)
	return err
}

// Close releases all that the program holds of the host.
func (b *Board) Close() {
	for fd := range b.descriptors {
		b.close(uint64(fd))
	}
	b.tree.Close()
}

// Trouble returns the first failure of the host that reached the program, even during Close. The run must then not count.
func (b *Board) Trouble() error { return b.tree.Trouble() }

// print writes to the console, which cannot report a failure.
func (b *Board) print(text ...byte) { _, _ = b.options.Stdout.Write(text) }

func (b *Board) file(fd uint64) *file {
	if fd >= uint64(len(b.descriptors)) {
		return nil
	}
	return b.descriptors[fd]
}

// install never gives out the first three numbers again: to semihosting a handle is not zero.
func (b *Board) install(f *file) int64 {
	const first = 3
	free := slices.Index(b.descriptors[first:], nil)
	if free < 0 {
		free, b.descriptors = len(b.descriptors)-first, append(b.descriptors, nil)
	}
	b.descriptors[first+free] = f
	if first+free >= mostFiles {
		b.close(uint64(first + free))
		return failure(errno.EMFILE)
	}
	return int64(first + free)
}

func (b *Board) resolve(name string, follow bool) (string, errno.Errno) {
	if name == "" {
		return "", errno.ENOENT
	}
	path, refusal := b.tree.Resolve(sandbox.Home, name, follow)
	if !b.tree.Granted(path) {
		b.ungranted = name
	}
	return path, refusal
}

func (b *Board) open(name string, flags int) int64 {
	path, refusal := b.resolve(name, true)
	if refusal != 0 {
		return failure(refusal)
	}
	if flags&(os.O_WRONLY|os.O_RDWR) == 0 { // the sandbox takes this for an open that changes nothing
		flags &^= os.O_TRUNC
	}
	host, refusal := b.tree.Open(path, flags&^os.O_APPEND, 0o644)
	if refusal != 0 {
		return failure(refusal)
	}
	return b.install(&file{content: host, host: host, flags: flags})
}

func (b *Board) close(fd uint64) int64 {
	f := b.file(fd)
	if f == nil {
		return failure(errno.EBADF)
	}
	if b.descriptors[fd] = nil; f.host != nil {
		_ = f.host.Close() // Trouble tells
	}
	return 0
}

func (b *Board) remove(name string) int64 {
	path, refusal := b.resolve(name, false)
	if refusal == 0 {
		refusal = b.tree.Remove(path, false)
	}
	return failure(refusal)
}

func (b *Board) rename(from, to string) int64 {
	from, refusal := b.resolve(from, false)
	if refusal == 0 {
		to, refusal = b.resolve(to, false)
	}
	if refusal == 0 {
		refusal = b.tree.Rename(from, to)
	}
	return failure(refusal)
}

func (b *Board) seek(fd uint64, offset int64, whence uint64) int64 {
	f := b.file(fd)
	switch {
	case f == nil:
		return failure(errno.EBADF)
	case f.content == nil:
		return failure(errno.ESPIPE)
	case whence == io.SeekCurrent:
		offset += f.offset
	case whence == io.SeekEnd:
		offset += f.content.Size()
	}
	if offset < 0 || offset > largestFile || whence > io.SeekEnd {
		return failure(errno.EINVAL)
	}
	f.offset = offset
	return offset
}

// read gives a console's input a line at a time, as a terminal does, however the host happens to deliver it.
func (b *Board) read(fd, address, size uint64) (done int64) {
	f := b.file(fd)
	if f == nil || f.writer != nil || f.flags&os.O_WRONLY != 0 {
		return failure(errno.EBADF)
	}
	chunk := make([]byte, min(size, chunkSize))
	for uint64(done) < size {
		var n int
		var err error
		if f.content == nil {
			n, err = io.ReadFull(f.reader, chunk[:1])
		} else {
			n, err = f.content.ReadAt(chunk[:min(size-uint64(done), chunkSize)], f.offset)
		}
		if err != nil && !errors.Is(err, io.EOF) || !b.store(address+uint64(done), chunk[:n]) {
			return failure(errno.Of(err, errno.EIO))
		}
		if f.offset, done = f.offset+int64(n), done+int64(n); err != nil || f.content == nil && chunk[0] == '\n' {
			break
		}
	}
	return done
}

func (b *Board) write(fd, address, size uint64) (done int64) {
	f := b.file(fd)
	if f == nil || f.writer == nil && f.flags&(os.O_WRONLY|os.O_RDWR) == 0 {
		return failure(errno.EBADF)
	}
	if f.flags&os.O_APPEND != 0 {
		f.offset = f.content.Size()
	}
	chunk := make([]byte, min(size, chunkSize))
	for uint64(done) < size {
		part := chunk[:min(size-uint64(done), chunkSize)]
		err := b.memory.Read(address+uint64(done), part)
		switch {
		case !b.reached(err):
		case f.writer != nil:
			_, err = f.writer.Write(part)
		default:
			_, err = f.host.WriteAt(part, f.offset)
		}
		if err != nil {
			return failure(errno.Of(err, errno.EIO))
		}
		f.offset, done = f.offset+int64(len(part)), done+int64(len(part))
	}
	return done
}
