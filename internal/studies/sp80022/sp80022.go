// Package sp80022 has four of the tests of randomness in NIST SP 800-22, revision 1a. Each returns a p-value.
package sp80022

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Level is the p-value below which a sequence fails.
const Level = 0.01

// Sequence holds one bit, 0 or 1, in each element.
type Sequence []uint8

// Append adds the bits of each byte, the highest first.
func (s Sequence) Append(data []byte) Sequence {
	for _, b := range data {
		s = append(s, b>>7, b>>6&1, b>>5&1, b>>4&1, b>>3&1, b>>2&1, b>>1&1, b&1)
	}
	return s
}

// share returns the fraction of the bits that are ones.
func (s Sequence) share() float64 {
	ones := 0
	for _, bit := range s {
		ones += int(bit)
	}
	return float64(ones) / float64(len(s))
}

// Frequency is the test of section 2.1.
func (s Sequence) Frequency() float64 {
	return math.Erfc(math.Abs(2*s.share()-1) * math.Sqrt(float64(len(s))/2))
}

// BlockFrequency is the test of section 2.2, with blocks of the given bits.
func (s Sequence) BlockFrequency(block int) float64 {
	blocks, chiSquared := len(s)/block, 0.0
	for i := range blocks {
		excess := s[i*block:][:block].share() - 0.5
		chiSquared += 4 * float64(block) * excess * excess
	}
	return mathext.GammaIncRegComp(float64(blocks)/2, chiSquared/2)
}

// Runs is the test of section 2.3. A sequence that is too uneven for it gets 0.
func (s Sequence) Runs() float64 {
	n, share := float64(len(s)), s.share()
	if math.Abs(share-0.5) >= 2/math.Sqrt(n) {
		return 0
	}
	runs := 1
	for i := 1; i < len(s); i++ {
		runs += int(s[i] ^ s[i-1])
	}
	variance := share * (1 - share)
	return math.Erfc(math.Abs(float64(runs)-2*n*variance) / (2 * math.Sqrt(2*n) * variance))
}

// CumulativeSums is the test of section 2.13, in both directions.
func (s Sequence) CumulativeSums() (forward, reverse float64) {
	var sum, lowest, highest int
	for _, bit := range s {
		sum += 2*int(bit) - 1
		lowest, highest = min(lowest, sum), max(highest, sum)
	}
	return excursion(len(s), max(highest, -lowest)), excursion(len(s), max(highest-sum, sum-lowest))
}

// excursion returns the chance that a random walk of n steps strays z or more from its start.
func excursion(n, z int) float64 {
	phi := func(k int) float64 { return distuv.UnitNormal.CDF(float64(k*z) / math.Sqrt(float64(n))) }
	p := 1.0
	for k := (-n/z + 1) / 4; k <= (n/z-1)/4; k++ {
		p -= phi(4*k+1) - phi(4*k-1)
	}
	for k := (-n/z - 3) / 4; k <= (n/z-1)/4; k++ {
		p += phi(4*k+3) - phi(4*k+1)
	}
	return p
}
