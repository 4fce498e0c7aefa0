package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ReadFile parses a file.
func ReadFile(path string) (*Node, error) {
	data, err := readAtMost(path, MaxFileSize+1)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return Parse(path, data)
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// What editors and web pages leave in text without showing it.
var invisibles = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\u00a0", " ", "\u202f", " ")

// plainText returns the file as UTF-8 with Unix line ends.
func plainText(source string, data []byte) (string, error) {
	if len(data) > MaxFileSize {
		return "", Place{Source: source}.Errorf("", "the file is over the limit of %d KiB; write a long axis as {from, to, step}", MaxFileSize>>10)
	}
	decoded, err := encodingOf(data).NewDecoder().Bytes(data)
	if err != nil {
		return "", Place{Source: source}.Errorf("", "this is not a text file; save it as UTF-8")
	}
	text := strings.TrimRight(invisibles.Replace(string(decoded)), "\x00\x1a")
	if i := strings.IndexFunc(text, isControl); i >= 0 {
		at := Place{source, 1 + strings.Count(text[:i], "\n")}
		control, _ := utf8.DecodeRuneInString(text[i:])
		return "", at.Errorf("", "this is not YAML text: it holds the control character %U", control)
	}
	return text, nil
}

func isControl(r rune) bool { return r < ' ' && r != '\n' && r != '\t' || 0x7f <= r && r < 0xa0 }

// encodingOf goes by the byte-order mark or, as the YAML specification does, by the zeros around the first character.
func encodingOf(data []byte) encoding.Encoding {
	begins := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch {
	case begins("\x00\x00"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case len(data) >= 4 && data[2] == 0 && data[3] == 0:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case begins("\xfe\xff") || begins("\x00"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case begins("\xff\xfe") || len(data) >= 2 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case utf8.Valid(data):
		return encoding.Nop
	}
	return charmap.Windows1252
}
