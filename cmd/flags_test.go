package cmd

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheLaterOfTwoVariablesWins(t *testing.T) {
	assert.Equal(t, []string{"AB=2", "A=3=4"}, lastOfEach([]string{"A=1", "AB=2", "A=3=4"}))
}
