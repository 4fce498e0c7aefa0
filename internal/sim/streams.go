package sim

import (
	"errors"
	"fmt"
	"io"
)

// A hostStream is one of the guest's standard streams. It keeps the host's first failure, such as a full disk or a closed pipe,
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

func (s hostStream) Write(data []byte) (int, error) {
	n, err := s.writer.Write(data)
	return n, s.noted(err, nil)
}

func (s hostStream) noted(err, usual error) error {
	if err != nil && !errors.Is(err, usual) && *s.trouble == nil {
		*s.trouble = fmt.Errorf("the host failed on the program's standard %s: %w", s.name, err)
	}
	return err
}
