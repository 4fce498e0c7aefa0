package netlist

import "slices"

// A lowering writes the operations of a cell whose output has the given width. What it leaves above that is ignored.
type lowering func(c *compiler, cell *cell, width int) number

// lowerings has every cell that Yosys makes of a Verilog operator, besides the gates.
var lowerings map[string]lowering

func init() { // a lowering asks for its inputs, which may need another
	lowerings = map[string]lowering{
		"$add": arithmetic((*builder).add), "$sub": arithmetic((*builder).subtract), "$mul": arithmetic((*builder).multiply),
		"$neg": arithmetic(func(b *builder, x, _ number) number { return b.negate(x) }),
		"$div": division(false), "$mod": division(true), "$pow": power, "$bwmux": chooseEachBit,

		"$shl": shiftLeft, "$sshl": shiftLeft, "$shr": shiftRight, "$sshr": shiftRight, "$shift": shiftEitherWay, "$shiftx": shiftEitherWay,

		"$eq": equal, "$ne": not(equal), "$eqx": identical, "$nex": not(identical),
		"$lt": less("A", "B"), "$ge": not(less("A", "B")), "$gt": less("B", "A"), "$le": not(less("B", "A")),

		"$logic_not": isZero, "$reduce_or": not(isZero), "$reduce_bool": not(isZero),
		"$logic_and": logical(opAnd), "$logic_or": logical(opOr),
		"$reduce_and": allSet, "$reduce_xor": parity, "$reduce_xnor": not(parity),
	}
}

func arithmetic(operate func(b *builder, x, y number) number) lowering {
	return func(c *compiler, cell *cell, width int) number {
		return operate(c.builder, c.words(cell.operand("A", width)), c.words(cell.operand("B", width)))
	}
}

// sign returns a word that is 1 if an input is negative.
func (c *compiler) sign(cell *cell, pin string) Slot {
	if nets := cell.Pins[pin]; cell.signed(pin) && len(nets) > 0 {
		return c.word(nets[len(nets)-1:])
	}
	return zero
}

// filled returns an input extended to fill some words.
func (c *compiler) filled(cell *cell, pin string, words int) number {
	return c.words(cell.operand(pin, words*wordBits))
}

// division rounds towards zero, and gives the remainder the dividend's sign.
func division(wantRemainder bool) lowering {
	return func(c *compiler, cell *cell, width int) number {
		words := wordsFor(max(width, len(cell.Pins["A"]), len(cell.Pins["B"])))
		negateIf := func(sign Slot, x number) number { return c.chooseNumber(sign, x, c.negate(x)) }
		signA, signB := c.sign(cell, "A"), c.sign(cell, "B")
		divisor := c.filled(cell, "B", words)
		result, remainder := c.divide(negateIf(signA, c.filled(cell, "A", words)), negateIf(signB, divisor))
		if result = negateIf(c.do(opXor, signA, signB), result); wantRemainder {
			result = negateIf(signA, remainder)
		}
		return c.chooseNumber(c.isZero(divisor), result, make(number, words))
	}
}

func power(c *compiler, cell *cell, width int) number {
	words := wordsFor(max(width, len(cell.Pins["A"])))
	base, one := c.filled(cell, "A", words), number{c.constant(1)}.resized(words)
	result, square := one, base
	for _, bit := range cell.Pins["B"] {
		result = c.chooseNumber(c.word(bus{bit}), result, c.multiply(result, square))
		square = c.multiply(square, square)
	}
	// A negative power of anything but 1 or -1 rounds to zero.
	isUnit := c.equal(c.chooseNumber(c.sign(cell, "A"), base, c.negate(base)), one)
	return c.chooseNumber(c.do(opLess, isUnit, c.sign(cell, "B")), result, make(number, words))
}

func chooseEachBit(c *compiler, cell *cell, _ int) number {
	a, b, by := c.words(cell.Pins["A"]), c.words(cell.Pins["B"]), c.words(cell.Pins["S"])
	return byWord(len(a), func(i int) Slot { return c.do(opXor, a[i], c.do(opAnd, by[i], c.do(opXor, a[i], b[i]))) })
}

func shiftLeft(c *compiler, cell *cell, width int) number {
	return c.shift(opLeft, c.words(cell.operand("A", width)), c.words(cell.Pins["B"]))
}

func shiftRight(c *compiler, cell *cell, width int) number {
	width, distance := max(width, len(cell.Pins["A"])), c.words(cell.Pins["B"])
	if cell.Type == "$shr" || !cell.signed("A") {
		return c.shift(opRight, c.words(cell.operand("A", width)), distance)
	}
	// Inverted, a negative number takes in zeros like any other.
	signs := c.do(opSub, zero, c.sign(cell, "A"))
	return c.each(opXor, c.shift(opRight, c.each(opXor, c.filled(cell, "A", wordsFor(width)), signs), distance), signs)
}

// shiftEitherWay selects part of a bus from a variable position, which may be negative.
func shiftEitherWay(c *compiler, cell *cell, width int) number {
	value := c.words(cell.Pins["A"].resized(max(width, len(cell.Pins["A"])), cell.Type == "$shift" && cell.signed("A")))
	distance := c.filled(cell, "B", wordsFor(len(cell.Pins["B"])))
	return c.chooseNumber(c.sign(cell, "B"), c.shift(opRight, value, distance), c.shift(opLeft, value, c.negate(distance)))
}

func not(test lowering) lowering {
	return func(c *compiler, cell *cell, width int) number {
		return c.each(opXor, test(c, cell, width), c.constant(1))
	}
}

func comparedWidth(cell *cell) int { return max(len(cell.Pins["A"]), len(cell.Pins["B"]), 1) }

func equal(c *compiler, cell *cell, _ int) number {
	width := comparedWidth(cell)
	return number{c.equal(c.words(cell.operand("A", width)), c.words(cell.operand("B", width)))}
}

// identical is ===. No signal is ever x or z here.
func identical(c *compiler, cell *cell, width int) number {
	if slices.Contains(cell.Pins["A"], undefined) || slices.Contains(cell.Pins["B"], undefined) {
		return number{zero}
	}
	return equal(c, cell, width)
}

func less(left, right string) lowering {
	return func(c *compiler, cell *cell, _ int) number {
		width := comparedWidth(cell)
		below := c.less(c.words(cell.operand(left, width)), c.words(cell.operand(right, width)))
		return number{c.do(opXor, below, c.do(opXor, c.sign(cell, left), c.sign(cell, right)))}
	}
}

func isZero(c *compiler, cell *cell, _ int) number { return number{c.isZero(c.words(cell.Pins["A"]))} }

func logical(code opcode) lowering {
	return func(c *compiler, cell *cell, _ int) number {
		truth := func(pin string) Slot {
			set := c.fold(opOr, c.words(cell.Pins[pin]))
			if len(cell.Pins[pin]) == 1 {
				return set
			}
			return c.do(opLess, zero, set)
		}
		return number{c.do(code, truth("A"), truth("B"))}
	}
}

func allSet(c *compiler, cell *cell, _ int) number {
	return number{c.equal(c.words(cell.Pins["A"]), c.words(slices.Repeat(bus{high}, len(cell.Pins["A"]))))}
}

func parity(c *compiler, cell *cell, _ int) number {
	return number{c.do(opParity, c.fold(opXor, c.words(cell.Pins["A"])), zero)}
}
