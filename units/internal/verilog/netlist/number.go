package netlist

import (
	"math/bits"
)

// A number is an unsigned value of any width, the least significant word first.
// Where an operation takes two, they have the same number of words.
type number []Slot

func (x number) at(i int) Slot {
	if i < 0 || i >= len(x) {
		return zero
	}
	return x[i]
}

func (x number) resized(words int) number {
	resized := make(number, words)
	copy(resized, x)
	return resized
}

func byWord(words int, word func(i int) Slot) number {
	x := make(number, words)
	for i := range x {
		x[i] = word(i)
	}
	return x
}

// each combines every word with the same one.
func (b *builder) each(code opcode, x number, y Slot) number {
	return byWord(len(x), func(i int) Slot { return b.do(code, x[i], y) })
}

// fold combines all the words into one.
func (b *builder) fold(code opcode, x number) Slot {
	all := zero
	for _, word := range x {
		all = b.do(code, all, word)
	}
	return all
}

func (b *builder) chooseNumber(by Slot, ifClear, ifSet number) number {
	return byWord(len(ifClear), func(i int) Slot { return b.choose(by, 0, ifClear[i], ifSet[i]) })
}

func (b *builder) isZero(x number) Slot { return b.do(opEqual, b.fold(opOr, x), zero) }

func (b *builder) equal(x, y number) Slot {
	if len(x) == 1 {
		return b.do(opEqual, x[0], y[0])
	}
	return b.isZero(byWord(len(x), func(i int) Slot { return b.do(opXor, x[i], y[i]) }))
}

func (b *builder) less(x, y number) Slot {
	below := zero
	for i := range x {
		below = b.do(opOr, b.do(opLess, x[i], y[i]), b.do(opAnd, b.do(opEqual, x[i], y[i]), below))
	}
	return below
}

// saturate returns a number as one word, with every bit set if it does not fit.
func (b *builder) saturate(x number) Slot {
	if len(x) <= 1 {
		return x.at(0)
	}
	return b.choose(b.isZero(x[1:]), 0, b.constant(ones(wordBits)), x[0])
}

func (b *builder) add(x, y number) number {
	carry := zero
	return byWord(len(x), func(i int) Slot {
		partial := b.do(opAdd, x[i], y[i])
		sum := b.do(opAdd, partial, carry)
		carry = b.do(opOr, b.do(opLess, partial, y[i]), b.do(opLess, sum, carry))
		return sum
	})
}

func (b *builder) subtract(x, y number) number {
	borrow := zero
	return byWord(len(x), func(i int) Slot {
		partial := b.do(opSub, x[i], y[i])
		difference := b.do(opSub, partial, borrow)
		borrow = b.do(opOr, b.do(opLess, x[i], y[i]), b.do(opLess, partial, borrow))
		return difference
	})
}

func (b *builder) negate(x number) number { return b.subtract(make(number, len(x)), x) }

func (b *builder) multiply(x, y number) number {
	product := make(number, len(x))
	for i, word := range y {
		if word != zero {
			rest := x[:len(x)-i]
			copy(product[i:], b.add(product[i:], b.each(opMul, rest, word)))
			copy(product[i+1:], b.add(product[i+1:], b.each(opMulHigh, rest[:len(rest)-1], word)))
		}
	}
	return product
}

func (b *builder) divide(x, y number) (quotient, remainder number) {
	if len(x) == 1 {
		quotient = number{b.do(opDiv, x[0], y[0])}
		return quotient, b.subtract(x, b.multiply(quotient, y))
	}
	// Long division, a bit at a time. The remainder is never more than the bits brought down, so it cannot overflow.
	quotient, remainder = make(number, len(x)), make(number, len(x))
	for bit := len(x)*wordBits - 1; bit >= 0; bit-- {
		word, at := bit/wordBits, uint64(bit%wordBits)
		remainder = b.add(remainder, remainder)
		remainder[0] = b.do(opOr, remainder[0], b.with(opAnd, b.with(opRight, x[word], at), 1))
		short := b.less(remainder, y)
		remainder = b.chooseNumber(short, b.subtract(remainder, y), remainder)
		quotient[word] = b.do(opOr, quotient[word], b.choose(short, 0, b.constant(1<<at), zero))
	}
	return quotient, remainder
}

// shift takes in zeros. It is a barrel shifter of whole words, and then one of the bits between neighbours.
func (b *builder) shift(direction opcode, x, distance number) number {
	by := b.saturate(distance)
	if len(x) <= 1 {
		return b.each(direction, x, by)
	}
	from, back := 1, opLeft
	if direction == opLeft {
		from, back = -1, opRight
	}
	const bitStages = 6
	stages := bits.Len(uint(len(x) - 1))
	for stage := stages - 1; stage >= 0; stage-- {
		before := x
		x = byWord(len(x), func(i int) Slot { return b.choose(by, uint8(bitStages+stage), before[i], before.at(i+from<<stage)) })
	}
	within := b.with(opAnd, by, wordBits-1)
	rest, beyond := b.do(opSub, b.constant(wordBits), within), b.do(opLess, zero, b.with(opAnd, by, ^ones(bitStages+stages)))
	return byWord(len(x), func(i int) Slot {
		word := b.do(direction, x[i], within)
		if within != zero {
			word = b.do(opOr, word, b.do(back, x.at(i+from), rest))
		}
		return b.choose(beyond, 0, word, zero)
	})
}
