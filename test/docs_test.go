package test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheReadmeQuotesTheCurrentSummary(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	require.NoError(t, err)
	summary, err := os.ReadFile("../results/studies/shatr-latency/summary.md")
	require.NoError(t, err)
	quotes := regexp.MustCompile(`(?m)^> (.+)$`).FindAllSubmatch(readme, -1)
	require.NotEmpty(t, quotes)
	for _, quote := range quotes {
		assert.Contains(t, string(summary), string(quote[1]))
	}
}

func TestTheManualLinksToFilesThatExist(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	local := regexp.MustCompile(`\]\(([^):# ]+)[)#]`)
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, link := range local.FindAllSubmatch(text, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1])))
			assert.NoError(t, err, page)
		}
	}
}
