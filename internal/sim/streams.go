package sim

import (
	"errors"
	"fmt"
	"io"
	"syscall"
)

// A hostStream is one of the guest's standard streams. It keeps the host's first failure, such as a full disk,
// since what the guest makes of that is no result.
type hostStream struct {
	name    string
	reader  io.Reader
	writer  io.Writer
	trouble *error
}

func (s hostStream) Read(data []byte) (int, error) {
	n, err := s.reader.Read(data)
	return n, s.noted(err, io.EOF)
}

// Write leaves a broken pipe to the guest: its reader has seen enough.
func (s hostStream) Write(data []byte) (int, error) {
	n, err := s.writer.Write(data)
	return n, s.noted(err, syscall.EPIPE)
}

func (s hostStream) noted(err, usual error) error {
	if err != nil && !errors.Is(err, usual) && *s.trouble == nil {
		*s.trouble = fmt.Errorf("the host failed on the program's standard %s: %w", s.name, err)
	}
	return err
}
