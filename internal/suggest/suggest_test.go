package suggest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHint(t *testing.T) {
	candidates := []string{"latency", "tag_latency", "size", "ways", "l2"}
	for typed, want := range map[string]string{
		"latnecy":     "did you mean latency?",
		"Tag-Latency": "did you mean tag_latency?",
		"way":         "did you mean ways?",
		"cache_size":  "did you mean size?",
		"l3":          "did you mean l2?",
		"x":           "there are latency, tag_latency, size, ways, l2",
		"":            "there are latency, tag_latency, size, ways, l2",
	} {
		assert.Equal(t, want, Hint(typed, candidates, "there are"), typed)
	}
	assert.Equal(t, []string{"latency", "tag_latency"}, Nearest("latenc", candidates))
}
