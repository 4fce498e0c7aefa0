package softfloat

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// operation is one operation in its three forms: as the hart calls it, in integers alone, and in math/big.
type operation struct {
	name         string
	quick, exact func(e *Env, a, b, c uint64) uint64
	precise      func(z, a, b, c *big.Float)
}

var operations = []operation{
	{
		"add", func(e *Env, a, b, _ uint64) uint64 { return e.Add(a, b) }, func(e *Env, a, b, _ uint64) uint64 { return e.exactAdd(a, b) },
		func(z, a, b, _ *big.Float) { z.Add(a, b) },
	},
	{
		"mul", func(e *Env, a, b, _ uint64) uint64 { return e.Mul(a, b) }, func(e *Env, a, b, _ uint64) uint64 { return e.exactMul(a, b) },
		func(z, a, b, _ *big.Float) { z.Mul(a, b) },
	},
	{
		"div", func(e *Env, a, b, _ uint64) uint64 { return e.Div(a, b) }, func(e *Env, a, b, _ uint64) uint64 { return e.exactDiv(a, b) },
		func(z, a, b, _ *big.Float) { z.Quo(a, b) },
	},
	{"muladd", (*Env).MulAdd, (*Env).exactMulAdd, func(z, a, b, c *big.Float) { z.Add(new(big.Float).SetPrec(128).Mul(a, b), c) }},
	{
		"sqrt", func(e *Env, a, _, _ uint64) uint64 { return e.Sqrt(a &^ e.Format.SignBit()) },
		func(e *Env, a, _, _ uint64) uint64 { return e.exactSqrt(a &^ e.Format.SignBit()) },
		func(z, a, _, _ *big.Float) { z.Set(new(big.Float).SetPrec(192).Sqrt(new(big.Float).Abs(a))) },
	},
}

// operand has runs of ones and zeros, which make ties and exact results, and an exponent within spread of 1.0's.
func operand(r *rand.Rand, f Format, spread int) uint64 {
	fraction := [...]uint64{r.Uint64(), r.Uint64() << r.IntN(int(f)), math.MaxUint64 << r.IntN(int(f)), 1 << r.IntN(int(f)), 0}[r.IntN(5)]
	exponent := min(max(f.bias()+r.IntN(2*spread+1)-spread, 0), 2*f.bias()+1)
	return f.signed(r.IntN(2) == 0, uint64(exponent)<<f|fraction%f.hiddenBit())
}

func TestTheHostsShortcutChangesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 200_000 {
		f := [...]Format{Single, Double}[r.IntN(2)]
		spread := [...]int{2, 30, f.bias() / 2, f.bias() + 20}[r.IntN(4)]
		a, b, c := operand(r, f, spread), operand(r, f, spread), operand(r, f, spread)
		for _, op := range operations {
			quick := Env{Format: f, Flags: Flags(r.IntN(2))}
			exact := quick
			if got, want := op.quick(&quick, a, b, c), op.exact(&exact, a, b, c); got != want || quick != exact {
				t.Fatalf("%s(%#x, %#x, %#x) = %#x with %v, but exactly %#x with %v", op.name, a, b, c, got, quick, want, exact)
			}
		}
	}
}

// math/big has no subnormals or NaNs: the comparison with QEMU covers those.
func TestEveryModeAgreesWithMathBig(t *testing.T) {
	modes := [...]big.RoundingMode{big.ToNearestEven, big.ToZero, big.ToNegativeInf, big.ToPositiveInf, big.ToNearestAway}
	r := rand.New(rand.NewPCG(7, 8))
	for range 40_000 {
		f, mode, spread := [...]Format{Single, Double}[r.IntN(2)], Mode(r.IntN(len(modes))), [...]int{1, 35}[r.IntN(2)]
		a, b, c := operand(r, f, spread), operand(r, f, spread), operand(r, f, spread)
		for _, op := range operations {
			precise := new(big.Float).SetPrec(uint(f) + 1).SetMode(modes[mode])
			op.precise(precise, big.NewFloat(f.toHost(a)), big.NewFloat(f.toHost(b)), big.NewFloat(f.toHost(c)))
			want, _ := precise.Float64()
			e := Env{Format: f, Mode: mode}
			got := f.toHost(op.exact(&e, a, b, c))
			if math.Float64bits(got) != math.Float64bits(want) || op.name != "sqrt" && (e.Flags == 0) != (precise.Acc() == big.Exact) {
				t.Fatalf("%s(%#x, %#x, %#x) = %x with %v, want %x (%v)", op.name, a, b, c, got, e, want, precise.Acc())
			}
		}
	}
}
