//go:build unix

package report

import (
	"bufio"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// browser drives one tab of a headless Chromium, over the DevTools protocol on a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	sent     int
	events   []devToolsMessage
}

type devToolsMessage struct {
	ID      int             `json:"id,omitempty"`
	Session string          `json:"sessionId,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

func startBrowser(t *testing.T) *browser {
	program := testenv.Tool(t, "chromium")
	// Chromium's helpers may still be writing to the profile when the test ends, which t.TempDir would count as a failure.
	profile, err := os.MkdirTemp("", "chromium") //nolint:usetesting
	require.NoError(t, err)
	chromium := exec.Command(program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile,
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "about:blank")
	if os.Geteuid() == 0 {
		chromium.Args = append(chromium.Args, "--no-sandbox") // it will not start as root otherwise
	}
	theirCommands, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, theirReplies, err := os.Pipe()
	require.NoError(t, err)
	chromium.ExtraFiles = []*os.File{theirCommands, theirReplies}
	require.NoError(t, chromium.Start())
	theirCommands.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		commands.Close() // which asks it to quit
		impatience := time.AfterFunc(10*time.Second, func() { _ = chromium.Process.Kill() })
		_ = chromium.Wait()
		impatience.Stop()
		replies.Close()
		os.RemoveAll(profile)
	})
	require.NoError(t, replies.SetReadDeadline(time.Now().Add(3*time.Minute)))

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", map[string]any{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", map[string]any{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", map[string]any{}, new(struct{}))
	}
	return b
}

func (b *browser) receive() devToolsMessage {
	data, err := b.replies.ReadBytes(0)
	require.NoError(b.t, err, "Chromium stopped answering")
	var message devToolsMessage
	require.NoError(b.t, json.Unmarshal(data[:len(data)-1], &message))
	if message.Method != "" {
		b.events = append(b.events, message)
	}
	return message
}

func (b *browser) call(method string, params map[string]any, result any) {
	b.sent++
	encoded, err := json.Marshal(params)
	require.NoError(b.t, err)
	command, err := json.Marshal(devToolsMessage{ID: b.sent, Session: b.session, Method: method, Params: encoded})
	require.NoError(b.t, err)
	_, err = b.commands.Write(append(command, 0))
	require.NoError(b.t, err)
	reply := b.receive()
	for reply.ID != b.sent {
		reply = b.receive()
	}
	require.Empty(b.t, string(reply.Error), method)
	require.NoError(b.t, json.Unmarshal(reply.Result, result))
}

// open loads a file, and waits until it has been drawn.
func (b *browser) open(path string) {
	b.events = nil
	b.call("Page.navigate", map[string]any{"url": (&url.URL{Scheme: "file", Path: path}).String()}, new(struct{}))
	b.evaluate(`new Promise(done => document.readyState === "complete" ? done() : addEventListener("load", done))
		.then(() => new Promise(requestAnimationFrame)).then(() => [])`)
}

// evaluate runs an expression that gives a list of strings.
func (b *browser) evaluate(expression string) []string {
	var reply struct {
		Result           struct{ Value []string }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", map[string]any{"expression": expression, "returnByValue": true, "awaitPromise": true}, &reply)
	require.Empty(b.t, string(reply.ExceptionDetails))
	return reply.Result.Value
}

// complaints returns all that the open page has put on the console, and each request other than for the page itself.
func (b *browser) complaints() []string {
	var complaints []string
	for _, event := range b.events {
		switch event.Method {
		case "Network.requestWillBeSent":
			var sent struct {
				DocumentURL string
				Request     struct{ URL string }
			}
			require.NoError(b.t, json.Unmarshal(event.Params, &sent))
			itself := sent.Request.URL == sent.DocumentURL && strings.HasPrefix(sent.DocumentURL, "file:")
			if !itself && !strings.HasPrefix(sent.Request.URL, "data:") {
				complaints = append(complaints, "request for "+sent.Request.URL)
			}
		case "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded":
			complaints = append(complaints, event.Method+" "+string(event.Params))
		}
	}
	return complaints
}
