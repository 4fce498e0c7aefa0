package splitadd

import (
	"encoding/binary"
	"fmt"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/quality"
	"github.com/cyclesweep/cyclesweep/internal/studies/sp80022"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
)

const (
	messages = 128 // on which each bit is flipped

	sequences       = 100
	leastPassing    = 96 // of so many, by SP 800-22's section 4.2.1
	sequenceDigests = 200
	frequencyBlock  = 1024 // bits: over a hundredth of a sequence, as its section 2.2.7 asks
)

func qualitySection(widths []view.View) (doc.Section, error) {
	avalanche := doc.Table{
		Name: "splitadd-avalanche", Caches: doc.Unstated,
		Caption: fmt.Sprintf("Strict avalanche: each bit of %d random messages of %d bytes is flipped in turn. The ideal is 128 digest bits, "+
			"and a random function's worst pair of a message bit and a digest bit is about 0.2 from a half. "+
			"Chance alone puts one of six p-values under 0.01 about one time in 17.", messages, quality.MessageBytes),
		Header: []string{"k", "digest bits changed", "by the weakest message bit", "worst bias of a pair", "p-value, all pairs"},
	}
	randomness := doc.Table{
		Name: "splitadd-randomness", Caches: doc.Unstated,
		Caption: fmt.Sprintf("Sequences that pass SP 800-22's tests, of %d, each the digests of %d consecutive counters. At least %d should.",
			sequences, sequenceDigests, leastPassing),
		Header: []string{"k", "frequency", "block frequency", "runs", "cumulative sums, forward", "reverse"},
	}
	for _, width := range widths {
		hash, err := quality.SplitSHA256(int(width.Value(bitsKey).Number))
		if err != nil {
			return doc.Section{}, err
		}
		s := quality.MeasureAvalanche(hash, quality.DigestBytes, quality.MessageBytes, messages).Summary()
		avalanche.Rows = append(avalanche.Rows, []doc.Cell{
			label(width.Name()), doc.Fixed(s.Mean, 2), doc.Fixed(s.Weakest, 1), doc.Fixed(s.WorstBias, 3), doc.Fixed(s.PValue, 3),
		})
		row := []doc.Cell{label(width.Name())}
		for _, count := range passing(hash) {
			row = append(row, doc.Count(float64(count)))
		}
		randomness.Rows = append(randomness.Rows, row)
	}
	return doc.Section{Title: "What narrower adders cost in quality", Blocks: []doc.Block{
		doc.Paragraph("Below 32 bits the digest is not SHA-256. Passing these tests shows nothing about collisions or preimages."),
		avalanche, randomness,
	}}, nil
}

// passing counts the sequences that pass each test.
func passing(hash quality.Function) (counts [5]int) {
	var sequence sp80022.Sequence
	counter, digest := make([]byte, 8), make([]byte, quality.DigestBytes)
	for first := 0; first < sequences*sequenceDigests; first += sequenceDigests {
		sequence = sequence[:0]
		for i := range sequenceDigests {
			binary.BigEndian.PutUint64(counter, uint64(first+i))
			hash(digest, counter)
			sequence = sequence.Append(digest)
		}
		forward, reverse := sequence.CumulativeSums()
		for test, p := range [...]float64{sequence.Frequency(), sequence.BlockFrequency(frequencyBlock), sequence.Runs(), forward, reverse} {
			if p >= sp80022.Level {
				counts[test]++
			}
		}
	}
	return counts
}
