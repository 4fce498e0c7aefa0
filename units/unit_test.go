package units_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/units"
	_ "github.com/cyclesweep/cyclesweep/units/bundled"
)

func TestRegistry(t *testing.T) {
	assert.Equal(t, []string{"aeskey", "keccak", "splitadd"}, units.Names())
	first, _ := units.New("keccak")
	second, _ := units.New("keccak")
	assert.NotSame(t, first, second)
	_, found := units.New("ntt")
	assert.False(t, found)

	assert.PanicsWithValue(t, `units: two units are registered as "keccak"`, func() { units.Register("keccak", nil) })
	assert.Panics(t, func() { units.Register("my.unit", nil) })
}
