//go:build !amd64 || !unix || nonative

package native

import "errors"

// There is no native code on this host, or under the build tag nonative. New returns nil, so the rest is never called.

func supported() bool { return false }

type protection bool

const writable, executable protection = true, false

func reserve(int) ([]byte, error)      { return nil, errors.ErrUnsupported }
func protect([]byte, protection) error { return errors.ErrUnsupported }
func release([]byte)                   {}
func newAssembler(*text) Assembler     { return nil }
func enter(Address, *Registers)        {}
func aim([]byte, int)                  {}

const jumpBytes = 0
