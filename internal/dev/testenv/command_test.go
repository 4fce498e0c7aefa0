package testenv

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

type listener struct {
	testing.TB
	heard string
}

func (l *listener) Errorf(format string, values ...any) { l.heard = fmt.Sprintf(format, values...) }

func TestAToolThatHangsIsKilledAndNamed(t *testing.T) {
	test := &listener{TB: t}
	assert.Error(t, commandWithin(test, time.Second, Tool(t, "sleep"), "600").Run())
	assert.Contains(t, test.heard, "sleep 600 was still running after 1s")
}
