package elffile

import (
	"bytes"
	"debug/elf"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

func quicksort(t testing.TB) []byte {
	data, err := os.ReadFile(testenv.Program(t, "quicksort"))
	require.NoError(t, err)
	return data
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	data := quicksort(t)
	file, err := Parse(data)
	require.NoError(t, err)
	want, err := elf.NewFile(bytes.NewReader(data))
	require.NoError(t, err)
	assert.Equal(t, want.Entry, file.Entry)

	segments := file.Segments
	for _, p := range want.Progs {
		if p.Type == elf.PT_LOAD {
			assert.Equal(t, Segment{p.Vaddr, p.Paddr, p.Memsz, p.Off, data[p.Off:][:p.Filesz], p.Flags}, segments[0])
			segments = segments[1:]
		}
	}
	assert.Empty(t, segments)

	symbols, err := want.Symbols()
	require.NoError(t, err)
	functions := 0
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			found, _ := file.Symbols.At(s.Value + s.Size - 1)
			assert.Equal(t, s.Name, found.Name)
			functions++
		}
	}
	assert.Positive(t, functions)
}

func TestEveryTruncationIsAnError(t *testing.T) {
	data := quicksort(t)
	for size := range data {
		_, err := Parse(data[:size])
		require.Error(t, err, size)
	}
}

func TestEntries(t *testing.T) {
	var symbols Symbols
	for i, name := range []string{
		"round", "round.constprop.0.isra.0", "round.part.0", "round.cold", "_ZN3aes7encryptEPh", "_ZN3aes7encryptEPh.cold",
		"_ZN4demo4work17h0123456789abcdefE", "KeccakF1600_StatePermute", "main.main",
	} {
		symbols = append(symbols, Symbol{Name: name, Address: uint64(i)})
	}
	for name, want := range map[string][]uint64{
		"round": {0, 1}, "round.part.0": {2}, "aes::encrypt": {4}, "_ZN3aes7encryptEPh": {4}, "demo::work": {6}, "main.main": {8},
	} {
		entries, err := symbols.Entries(name)
		require.NoError(t, err)
		assert.Equal(t, want, entries, name)
	}
	for name, want := range map[string]string{
		"rund": "near names: round", "encrypt": "near names: aes::encrypt", "keccak_permute": "near names: KeccakF1600_StatePermute",
		"sq": "the program has: round",
	} {
		_, err := symbols.Entries(name)
		assert.ErrorContains(t, err, want)
	}
	_, err := Symbols(nil).Entries("main")
	assert.ErrorContains(t, err, "do not strip")
}
