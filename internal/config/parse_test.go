package config

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func flow(t *testing.T, text string) string {
	t.Helper()
	node, err := Parse("f.yaml", []byte(text))
	require.NoError(t, err)
	return node.Flow()
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	const clean = "# 28 µm\na:\n  b: 0001011\nc: [é, 2]\n"
	variants := map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"no-break spaces": strings.ReplaceAll(clean, " ", "\u00a0"), "markers": "---\n" + clean + "...\n",
		"empty second document": clean + "---\n", "DOS end of file": clean + "\x1a",
	}
	for name, e := range map[string]encoding.Encoding{
		"BOM": unicode.UTF8BOM, "Windows-1252": charmap.Windows1252,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "bare UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "bare UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-32LE": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "UTF-32BE": utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		var err error
		variants[name], err = e.NewEncoder().String(clean)
		require.NoError(t, err)
	}
	for name, text := range variants {
		assert.Equal(t, `{a: {b: 0001011}, c: ["é", 2]}`, flow(t, text), name)
	}
}

func TestMergesYieldToOwnKeysAndToEarlierMerges(t *testing.T) {
	assert.Equal(t, "{p: {a: 1, b: 1}, q: {b: 2, c: 2}, r: {c: 3, a: 3, b: 1}}",
		flow(t, "p: &p {a: 1, b: 1}\nq: &q {b: 2, c: 2}\nr: {c: 3, <<: [*p, *q], a: 3}"))
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for _, c := range [][2]string{
		{"a: 1\nb: 2\na: 3", "f.yaml:3: a: already given at f.yaml:1"},
		{"a: 1\n---\nb: 2", "f.yaml:2: a second document"},
		{"a:\n\tb: 1", "f.yaml:2: the line is indented with a tab"},
		{"a: 1\nb: *c", "f.yaml:2: *c has no anchor"},
		{"a: 1\nb: [1, 2\nc: 3", "f.yaml:2: not valid YAML: did not find expected ',' or ']'; close the bracket"},
		{"a: 1\nb: \"\\d\"", "f.yaml:2: not valid YAML: found unknown escape character; use single quotes"},
		{"```yaml\na: 1\n```", "f.yaml:1: this line is a Markdown fence"},
		{"a: 1\nb: !include x", "f.yaml:2: the tag !include"},
		{"a: {<<: 3}", "only a mapping can be merged"},
		{"\x7fELF\x02\x01", "f.yaml:1: this is not YAML text"},
		{"a: &a [*a]", "an alias is inside its own anchor"},
		{"a: " + strings.Repeat("[", 40) + strings.Repeat("]", 40), "limit of 32 levels"},
		{bomb, "limit of 200000 values"},
		{strings.Repeat("#", MaxFileSize+1), "over the limit of 1024 KiB"},
	} {
		_, err := Parse("f.yaml", []byte(c[0]))
		assert.ErrorContains(t, err, c[1])
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &x {b: [1, 'c d']}\ne: {<<: *x}", "\xff\xfea\x00:\x00 \x001\x00", "- |\n  two\n  lines", "{a}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		node, err := Parse("f.yaml", data)
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "f.yaml"), err)
			return
		}
		text := &Node{Text: node.Flow(), Quoted: true}
		require.True(t, json.Valid(text.AppendJSON(nil)))
		if node.Kind == Scalar {
			again, err := ParseValue("flag", node.Flow())
			require.NoError(t, err)
			require.Equal(t, strings.ToValidUTF8(node.Text, "\ufffd"), again.Text)
		}
	})
}

func FuzzAPlainWordIsWhatTheParserReads(f *testing.F) {
	for _, seed := range []string{"-1", "-", "---", "../a", "1.5GHz"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, wantErr := (&parser{source: "flag"}).parse(text)
		got, err := ParseValue("flag", text)
		require.Equal(t, wantErr, err)
		require.Equal(t, want, got)
	})
}
