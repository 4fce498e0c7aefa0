package workloads_test

import (
	"encoding/hex"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// A hashVector is a command line, and the digits that the output must end with.
type hashVector struct {
	args   []string
	digest string
}

func newHashVector(algorithm, message, digest string, more ...string) hashVector {
	args := []string{"--algorithm", algorithm, "--hex", message, "--out-bytes", strconv.Itoa(len(digest) / 2)}
	return hashVector{append(args, more...), digest}
}

// publishedHashVectors returns a list for each file, or for each algorithm in a file.
func publishedHashVectors(t *testing.T) map[string][]hashVector {
	lists := turboVectors(t)
	for file, algorithm := range map[string]string{
		"sha3/SHA3_224ShortMsg.rsp":       "sha3-224",
		"sha3/SHA3_256ShortMsg.rsp":       "sha3-256",
		"sha3/SHA3_384ShortMsg.rsp":       "sha3-384",
		"sha3/SHA3_512ShortMsg.rsp":       "sha3-512",
		"shake/SHAKE128ShortMsg.rsp":      "shake128",
		"shake/SHAKE256ShortMsg.rsp":      "shake256",
		"shake/SHAKE128VariableOut.rsp":   "shake128",
		"sp800-185/cSHAKE128_samples.txt": "cshake128",
		"sp800-185/cSHAKE256_samples.txt": "cshake256",
	} {
		for _, c := range testenv.Cases(t, file) {
			// These files write an empty string as 00.
			if c["Len"] == "0" {
				c["Msg"] = ""
			}
			var more []string
			if customization, given := c["S"]; given {
				require.Equal(t, "0", c["NLen"])
				more = []string{"--customization", customization}
			}
			lists[file] = append(lists[file], newHashVector(algorithm, c["Msg"], c["MD"]+c["Output"], more...))
		}
	}
	for _, c := range append(testenv.Cases(t, "sp800-185/kmac.vec"), testenv.Cases(t, "sp800-185/kmac_sample6.vec")...) {
		algorithm := "kmac" + strings.TrimPrefix(c[""], "KMAC-")[:3]
		lists[algorithm] = append(lists[algorithm],
			newHashVector(algorithm, c["In"], c["Out"], "--key", c["Key"], "--customization", c["IV"]))
	}
	return lists
}

// Such as "KT128(M=ptn(17**2 bytes), C=`00`^0, 32):" and then the output between backquotes.
var turboVector = regexp.MustCompile(`(\w+)\((?:M=)?(.+), ([CD])=(.+), (\d+)\).*:\s+` + "`([^`]+)`")

func turboVectors(t *testing.T) map[string][]hashVector {
	text, err := os.ReadFile(testenv.Vector(t, "turboshake/turboshake_kt_vectors.txt"))
	require.NoError(t, err)
	lists := map[string][]hashVector{}
	for _, match := range turboVector.FindAllStringSubmatch(string(text), -1) {
		algorithm, size, digest := strings.ToLower(match[1]), match[5], spacedHex(match[6])
		message, fits := turboString(t, match[2])
		if !fits {
			continue
		}
		option := "--customization"
		value, _ := turboString(t, match[4])
		if match[3] == "D" {
			option, value = "--domain", strconv.Itoa(int(unhex(t, value)[0]))
		}
		args := []string{"--algorithm", algorithm, "--hex", message, option, value, "--out-bytes", size}
		lists[algorithm] = append(lists[algorithm], hashVector{args, digest})
	}
	require.Len(t, lists, 4)
	return lists
}

func spacedHex(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.Trim(text, "`")), ""))
}

var turboPattern = regexp.MustCompile(`^ptn\((\d+)(?:\*\*(\d))? bytes\)$`)

// turboString spells out a string of RFC 9861 in hex, if that fits on a command line.
func turboString(t *testing.T, text string) (digits string, fits bool) {
	const longest = 100_000
	if text == "`00`^0" {
		return "", true
	}
	match := turboPattern.FindStringSubmatch(text)
	if match == nil {
		return spacedHex(text), true
	}
	size, err := strconv.Atoi(match[1])
	require.NoError(t, err)
	if match[2] != "" {
		size = int(math.Pow(float64(size), float64(match[2][0]-'0')))
	}
	if size > longest {
		return "", false
	}
	pattern := make([]byte, size)
	for i := range pattern {
		pattern[i] = byte(i % 251)
	}
	return hex.EncodeToString(pattern), true
}
