package parallel

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryPieceIsDoneOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		calls := make([]int, count)
		assert.NoError(t, Limited(7, count, func(i int) error { calls[i]++; return nil }))
		assert.Equal(t, slices.Repeat([]int{1}, count), calls)
	}
}

func TestTheLowestErrorWinsAlthoughItComesLast(t *testing.T) {
	laterFailed := make(chan struct{})
	err := Limited(2, 100, func(i int) error {
		if i == 0 {
			<-laterFailed
		} else {
			close(laterFailed) // it would panic if a third piece started
		}
		return fmt.Errorf("piece %d", i)
	})
	assert.EqualError(t, err, "piece 0")
}
