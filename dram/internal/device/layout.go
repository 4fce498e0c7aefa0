package device

import "math/bits"

// BurstBytes is what one RD or WR moves: eight beats on a 64-bit channel.
const BurstBytes = 64

// Place is where a burst lives.
type Place struct {
	Rank, Bank, Row, Column int32
}

// SameBank reports whether two places share a row buffer.
func (p Place) SameBank(other Place) bool { return p.Rank == other.Rank && p.Bank == other.Bank }

// Layout is the shape of a channel. A column is one burst.
type Layout struct {
	Ranks, Banks, Rows, Columns uint64
	// BanksFirst sends consecutive bursts round the banks and ranks, instead of along a row.
	BanksFirst bool
}

// Place maps an address. It is one-to-one on the bursts of the capacity, and wraps beyond.
func (l *Layout) Place(address uint64) Place {
	rest := address / BurstBytes
	take := func(count uint64) int32 {
		digit := rest & (count - 1)
		if count&(count-1) == 0 {
			rest >>= bits.TrailingZeros64(count) % 64
		} else {
			digit, rest = rest%count, rest/count
		}
		return int32(digit)
	}
	if l.BanksFirst {
		return Place{Bank: take(l.Banks), Rank: take(l.Ranks), Column: take(l.Columns), Row: take(l.Rows)}
	}
	return Place{Column: take(l.Columns), Bank: take(l.Banks), Rank: take(l.Ranks), Row: take(l.Rows)}
}
