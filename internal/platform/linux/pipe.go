package linux

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

const (
	usualPipe, largestPipe = 64 << 10, 1 << 20
	pipeAtomic             = 4096 // a write no longer than this is never split
)

// news lets a file tell those who wait that it has changed.
type news struct {
	count   int
	process *int // the count for all files together
}

func (n *news) announce() {
	n.count++
	*n.process++
}

type pipe struct {
	forReader, forWriter   news
	capacity               int
	data                   bytes.Buffer
	readerGone, writerGone bool
}

type pipeReader struct {
	inert
	pipe *pipe
}

type pipeWriter struct {
	inert
	pipe *pipe
}

func (r pipeReader) read(data []byte) (int, errno.Errno) {
	n, _ := r.pipe.data.Read(data)
	if n == 0 && !r.pipe.writerGone {
		return 0, errno.EAGAIN
	}
	r.pipe.forWriter.announce()
	return n, 0
}

func (r pipeReader) poll() (events, int) {
	return readable.when(r.pipe.data.Len() > 0) | hungUp.when(r.pipe.writerGone), r.pipe.forReader.count
}

func (r pipeReader) unread() int64 { return int64(r.pipe.data.Len()) }

func (r pipeReader) close() {
	r.pipe.readerGone = true
	r.pipe.forWriter.announce()
}

func (w pipeWriter) write(data []byte) (int, errno.Errno) {
	room := w.pipe.capacity - w.pipe.data.Len()
	if w.pipe.readerGone {
		return 0, errno.EPIPE
	}
	if room == 0 || room < len(data) && len(data) <= pipeAtomic {
		return 0, errno.EAGAIN
	}
	n, _ := w.pipe.data.Write(data[:min(room, len(data))])
	w.pipe.forReader.announce()
	return n, 0
}

func (w pipeWriter) poll() (events, int) {
	return writable.when(w.pipe.data.Len() <= w.pipe.capacity-pipeAtomic) | broken.when(w.pipe.readerGone), w.pipe.forWriter.count
}

func (w pipeWriter) close() {
	w.pipe.writerGone = true
	w.pipe.forReader.announce()
}

func (p *Process) pipe2(a args) result {
	store(p, a[0], [2]int32{-1, -1}) // a bad pointer must not use up descriptors
	none := news{process: &p.pipeChanges}
	shared, flags := &pipe{forReader: none, forWriter: none, capacity: usualPipe}, a[1]&(oNonblock|oCloseOnExec)
	info := p.newPipeInfo()
	reader := p.install(pipeReader{pipe: shared}, info, flags|readOnly)
	if reader < 0 {
		return reader
	}
	writer := p.install(pipeWriter{pipe: shared}, info, flags|writeOnly)
	if writer < 0 {
		p.release(int(reader))
		return writer
	}
	store(p, a[0], [2]int32{int32(reader), int32(writer)})
	return 0
}

// pipeOf returns the pipe behind a descriptor. A standard stream has none, and gets one to say its size.
func pipeOf(d *description) *pipe {
	switch f := d.file.(type) {
	case pipeReader:
		return f.pipe
	case pipeWriter:
		return f.pipe
	}
	_, isStream := d.file.(*stream)
	insist(isStream, errno.EBADF)
	return &pipe{capacity: usualPipe, forWriter: news{process: new(int)}}
}

// resize gives the pipe room for at least so many bytes, in a power of two of pages.
func (p *pipe) resize(size uint32) {
	insist(size <= largestPipe, errno.EPERM)
	capacity := 1 << bits.Len32(max(size, pipeAtomic)-1)
	insist(capacity >= p.data.Len(), errno.EBUSY)
	p.capacity = capacity
	p.forWriter.announce()
}

// eventCounter is an eventfd.
type eventCounter struct {
	inert
	news
	value     uint64
	semaphore bool
}

const counterSize, counterFull = 8, 1<<64 - 2

func (c *eventCounter) read(data []byte) (int, errno.Errno) {
	if len(data) < counterSize {
		return 0, errno.EINVAL
	}
	if c.value == 0 {
		return 0, errno.EAGAIN
	}
	taken := c.value
	if c.semaphore {
		taken = 1
	}
	c.value -= taken
	c.announce()
	binary.LittleEndian.PutUint64(data, taken)
	return counterSize, 0
}

func (c *eventCounter) write(data []byte) (int, errno.Errno) {
	if len(data) < counterSize || binary.LittleEndian.Uint64(data) > counterFull {
		return 0, errno.EINVAL
	}
	added := binary.LittleEndian.Uint64(data)
	if added > counterFull-c.value {
		return 0, errno.EAGAIN
	}
	c.value += added
	c.announce()
	return counterSize, 0
}

func (c *eventCounter) poll() (events, int) {
	return readable.when(c.value > 0) | writable.when(c.value < counterFull), c.count
}

func (p *Process) eventfd2(a args) result {
	const semaphore = 1
	counter := &eventCounter{news: news{process: &p.pipeChanges}, value: uint64(uint32(a[0])), semaphore: a[1]&semaphore != 0}
	return p.install(counter, p.newPipeInfo(), a[1]&(oNonblock|oCloseOnExec)|readWrite)
}
