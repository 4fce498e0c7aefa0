package leaks

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSecretsAreRead(t *testing.T) {
	for text, want := range map[string]Secret{
		"key":             {variable: "key", argument: -1},
		"ns::key:010":     {variable: "ns::key", argument: -1, size: 10},
		"a7@8@0x10+3:32":  {argument: 7, pointers: []uint64{8, 16}, offset: 3, size: 32},
		"0x80001000:0x20": {argument: -1, address: 0x80001000, size: 32},
	} {
		got, err := parseSecret(text)
		require.NoError(t, err)
		want.text = text
		assert.Equal(t, want, got)
	}
}

func FuzzASecretHasASizeOrAVariable(f *testing.F) {
	for _, text := range []string{"key", "a0:32", "a99999999999999999999:1", "0x:1", "k@:", "a1@8+2:0x100000", "0x10"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := parseSecret(text); err == nil {
			assert.True(t, s.size <= mostSecretBytes && s.argument < 8 && (s.size > 0 || s.variable != "" && s.pointers == nil), "%+v", s)
		}
	})
}
