package report

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// browser is a tab of a headless Chromium that can reach no other host.
type browser struct {
	t    *testing.T
	tab  context.Context
	said sync.Map // what the open page has put on the console or asked for, as keys
}

func startBrowser(t *testing.T) *browser {
	b := &browser{t: t}
	patience, giveUp := context.WithTimeout(context.Background(), 3*time.Minute)
	tab, quit := chromedp.NewContext(patience, chromedp.WithListener(b.note), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")))
	t.Cleanup(func() { quit(); giveUp() })
	b.tab = tab
	return b
}

func (b *browser) note(event any) {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if url := event.Request.URL; !strings.HasPrefix(url, "data:") && (url != event.DocumentURL || !strings.HasPrefix(url, "file:")) {
			b.said.Store("request for "+url, nil)
		}
	case *runtime.EventConsoleAPICalled:
		b.said.Store(fmt.Sprintf("console: %s", event.Args[0].Value), nil)
	case *runtime.EventExceptionThrown:
		b.said.Store(event.ExceptionDetails.Exception.Description, nil)
	case *log.EventEntryAdded:
		b.said.Store(event.Entry.Text, nil)
	}
}

func (b *browser) complaints() (all []string) {
	for complaint := range b.said.Range {
		all = append(all, complaint.(string))
	}
	return all
}

func (b *browser) open(path string) {
	b.said.Clear()
	require.NoError(b.t, chromedp.Do(b.tab, chromedp.Navigate("file://"+filepath.ToSlash(path))))
}

func (b *browser) evaluate(expression string) []string {
	texts, err := chromedp.Run(b.tab, chromedp.Evaluate[[]string](expression))
	require.NoError(b.t, err)
	return texts
}

// misplacedLabels finds text that leaves its figure, or that lies over other level text, as the browser lays it out.
const misplacedLabels = `[...document.querySelectorAll("svg")].flatMap(svg => {
	const frame = svg.getBoundingClientRect(), slack = 2;
	const texts = [...svg.querySelectorAll("text")].map(t => ({text: t.textContent, box: t.getBoundingClientRect(), level: !t.hasAttribute("transform")}));
	const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2 * slack;
	return texts.filter(({box, level}, i) =>
		box.left < frame.left - slack || box.right > frame.right + slack || box.top < frame.top - slack || box.bottom > frame.bottom + slack ||
		level && texts.slice(0, i).some(other => other.level && overlap(box, other.box))
	).map(({text}) => text + " in " + svg.ariaLabel);
})`

func TestInARealBrowser(t *testing.T) {
	b := startBrowser(t)
	openReport := func(sweep *Sweep) { b.open(filepath.Join(writeReport(t, sweep).folder, "report.html")) }

	// First, that the watch works.
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	faulty := filepath.Join(t.TempDir(), "faulty.html")
	require.NoError(t, os.WriteFile(faulty, []byte(`<img src="`+server.URL+`/x.png"><script>console.error("said"); undefinedName()</script>
		<svg width="40" height="40"><text x="30" y="20">cut off</text></svg>`), 0o666))
	b.open(faulty)
	require.Len(t, b.evaluate(misplacedLabels), 1)
	for _, complaint := range []string{"request for " + server.URL, "said", "undefinedName"} {
		require.Contains(t, strings.Join(b.complaints(), "\n"), complaint)
	}

	for name, sweep := range shapes() {
		openReport(sweep)
		assert.Empty(t, b.evaluate(misplacedLabels), name)
		assert.Equal(t, []string{"SCRIPT"}, b.evaluate(`[...document.querySelectorAll("script, img, iframe")].map(e => e.tagName)`), name)
		assert.Empty(t, b.complaints(), name)
	}

	openReport(hostile())
	assert.Equal(t, []string{hostile().Name}, b.evaluate(`[document.querySelector("h1").textContent]`))
	assert.Subset(t, b.evaluate(`[...document.querySelectorAll("td")].map(e => e.textContent)`), hostileNames)

	openReport(oneAxis())
	const sortByCycles = `(document.querySelector("th:nth-child(2) button").click(), [...document.querySelector("tbody").rows].map(r => r.cells[0].textContent))`
	assert.Equal(t, []string{"1", "2", "4", "8", "16", "32", "64"}, b.evaluate(sortByCycles))
	assert.Equal(t, []string{"64", "32", "16", "8", "4", "2", "1"}, b.evaluate(sortByCycles))
	assert.Empty(t, b.complaints())
}
