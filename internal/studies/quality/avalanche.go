// Package quality measures what a modified primitive does to diffusion. It runs the units' own instructions.
package quality

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Function fills out from in.
type Function func(out, in []byte)

// Avalanche counts, over random inputs, how often flipping each input bit flips each output bit.
// The strict avalanche criterion asks for half the time, for every pair.
type Avalanche struct {
	samples int
	flips   [][]int // by input bit and output bit
}

// MeasureAvalanche tries a function on inputs that are drawn from a fixed seed.
func MeasureAvalanche(f Function, outBytes, inBytes, samples int) Avalanche {
	a := Avalanche{samples: samples, flips: make([][]int, 8*inBytes)}
	for i := range a.flips {
		a.flips[i] = make([]int, 8*outBytes)
	}
	random := rand.NewChaCha8([32]byte{})
	in, before, after := make([]byte, inBytes), make([]byte, outBytes), make([]byte, outBytes)
	for range samples {
		_, _ = random.Read(in) // it never fails
		f(before, in)
		for bit, flips := range a.flips {
			in[bit/8] ^= 1 << (bit % 8)
			f(after, in)
			in[bit/8] ^= 1 << (bit % 8)
			for i := range after {
				for changed := after[i] ^ before[i]; changed != 0; changed &= changed - 1 {
					flips[8*i+bits.TrailingZeros8(changed)]++
				}
			}
		}
	}
	return a
}

// Outputs returns the part of the measurement that concerns a range of the output's bytes.
func (a Avalanche) Outputs(from, to int) Avalanche {
	part := Avalanche{samples: a.samples}
	for _, flips := range a.flips {
		part.flips = append(part.flips, flips[8*from:8*to])
	}
	return part
}

// Summary sums up an Avalanche.
type Summary struct {
	Mean      float64 // output bits that one flip changes
	Weakest   float64 // the same, for the input bit that changes fewest
	WorstBias float64 // the furthest that any pair's chance is from a half
	Fixed     float64 // the share of pairs that always flip or never do
	PValue    float64 // of a chi-squared test that every pair's chance is a half
}

// Summary returns the figures that reports show.
func (a Avalanche) Summary() (s Summary) {
	n := float64(a.samples)
	var pairs, chiSquared float64
	changed := make([]float64, len(a.flips))
	for bit, flips := range a.flips {
		for _, count := range flips {
			bias := float64(count)/n - 0.5
			changed[bit] += float64(count) / n
			s.WorstBias = max(s.WorstBias, math.Abs(bias))
			if count == 0 || count == a.samples {
				s.Fixed++
			}
			pairs, chiSquared = pairs+1, chiSquared+4*n*bias*bias
		}
		s.Mean += changed[bit] / float64(len(a.flips))
	}
	s.Weakest, s.Fixed = slices.Min(changed), s.Fixed/pairs
	s.PValue = distuv.ChiSquared{K: pairs}.Survival(chiSquared)
	return s
}
