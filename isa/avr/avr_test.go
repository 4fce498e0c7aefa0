package avr

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// Each word is followed by a NOP, which a long instruction takes as its second word.
func TestEveryWordIsLegalAndLongExactlyWhenObjdumpSaysSo(t *testing.T) {
	objdump, path := testenv.Tool(t, "avr-objdump"), filepath.Join(t.TempDir(), "words")
	var words []byte
	for word := range uint32(1 << 16) {
		words = binary.LittleEndian.AppendUint32(words, word)
	}
	require.NoError(t, os.WriteFile(path, words, 0o666))
	listing, err := testenv.Command(t, objdump, "-D", "-z", "-b", "binary", "-m", "avr:51", path).Output()
	require.NoError(t, err)

	const spmWithIncrement = 0x95f8
	otherCores := []string{".word", "des", "eicall", "eijmp", "lac", "las", "lat", "xch"}
	checked := 0
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		address, err := strconv.ParseUint(strings.TrimSuffix(fields[0], ":"), 16, 32)
		if err != nil || address%4 != 0 {
			continue
		}
		word := uint16(address / 4)
		in := decode(0, word, 0)
		require.Equal(t, slices.Contains(otherCores, fields[2]) || word == spmWithIncrement, in.op == opIllegal, line)
		if in.op != opIllegal {
			require.Len(t, strings.Fields(fields[1]), 2*int(in.words), line)
		}
		checked++
	}
	assert.Equal(t, 1<<16, checked)
}

// The manual gives the flags bit by bit. This works them out from what they mean.
func TestFlagsOfEverySumAndDifference(t *testing.T) {
	flags := func(unsigned, signed, nibble int) (sreg byte) {
		for flag, set := range [...]bool{
			unsigned != unsigned&0xff, unsigned&0xff == 0, unsigned&0x80 != 0, signed != int(int8(signed)), signed < 0, nibble != nibble&15,
		} {
			sreg = withBit(sreg, 1<<flag, set)
		}
		return sreg | flagT
	}
	for i := range 1 << 17 {
		a, b, c := i&0xff, i>>8&0xff, i>>16
		sum, afterSum := add(byte(a), byte(b), byte(c), 0x7f)
		difference, afterDifference := subtract(byte(a), byte(b), byte(c), 0x7f)
		sa, sb := int(int8(a)), int(int8(b))
		want := [...]byte{byte(a + b + c), flags(a+b+c, sa+sb+c, a&15+b&15+c), byte(a - b - c), flags(a-b-c, sa-sb-c, a&15-b&15-c)}
		if got := [...]byte{sum, afterSum, difference, afterDifference}; got != want {
			require.Equal(t, want, got, "%#x and %#x, with carry %d", a, b, c)
		}
	}
}

func TestELPMCarriesIntoRAMPZ(t *testing.T) {
	h := NewHart(nil)
	copy(h.Flash[:], []byte{0x07, 0x90, 0x17, 0x90}) // ELPM r0, Z+ and ELPM r1, Z+
	copy(h.Flash[0xffff:], []byte{1, 2})
	h.setPair(regZ, 0xffff)
	_, _, err := h.Run(2)
	require.NoError(t, err)
	assert.Equal(t, []byte{1, 2}, h.Data[:2])
	assert.Equal(t, uint32(0x10001), h.farZ())
}

type echo struct{ value byte }

func (e *echo) Read(uint16) byte           { return e.value }
func (e *echo) Write(_ uint16, value byte) { e.value = value }

func FuzzRun(f *testing.F) {
	f.Add([]byte{0x0f, 0x92, 0x0f, 0x90, 0x0e, 0xbe, 0x08, 0x95}, uint16(0x10ff))
	f.Add([]byte{0xe8, 0x95, 0x0d, 0xbe, 0x00, 0xd0, 0x18, 0x95}, uint16(0x101))
	f.Fuzz(func(t *testing.T, code []byte, sp uint16) {
		h := NewHart(new(echo))
		copy(h.Flash[:], code)
		h.SP = sp
		for range 100 {
			retired, _, err := h.Run(50)
			if err != nil {
				return
			}
			require.NotEmpty(t, retired)
		}
	})
}
