package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheHostsOwnFailuresAreTrouble(t *testing.T) {
	troubleFrom := func(err error) error {
		var tree Tree
		tree.refusal(&fs.PathError{Op: "write", Path: "/host/secret", Err: err})
		return tree.Trouble()
	}
	for _, err := range []error{
		syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EMFILE, syscall.ENFILE, syscall.EMLINK,
		syscall.ENOMEM, syscall.EIO, syscall.ESTALE, syscall.EROFS, syscall.EPERM, syscall.EACCES, syscall.ETIMEDOUT,
	} {
		require.ErrorIs(t, troubleFrom(err), err)
		assert.NotContains(t, troubleFrom(err).Error(), "secret")
	}
	for _, err := range []error{io.EOF, syscall.ENOENT, syscall.EEXIST, syscall.ENOTEMPTY, errors.New("path escapes from parent")} {
		assert.NoError(t, troubleFrom(err))
	}
}
