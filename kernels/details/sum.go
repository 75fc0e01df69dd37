package details

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// sum adds up the leading digits of decimals without rounding, so that the order
// of the rows cannot change a mean.
type sum struct {
	// terms[i] is the sum of the leads whose magnitude is lowest+i.
	terms  []int128
	lowest int
	// unbounded is set by a number far beyond the range of a float64.
	unbounded bool
}

// widestMagnitude is well past the largest float64, and the smallest.
const widestMagnitude = 400

func (s *sum) add(number *decimal, rows int64) {
	switch {
	case number.magnitude > widestMagnitude:
		s.unbounded = true
	case number.magnitude >= -widestMagnitude:
		high, low := bits.Mul64(uint64(number.lead), uint64(rows))
		s.term(number.magnitude).add(int128{int64(high) - rows&(number.lead>>63), low})
	}
}

func (s *sum) term(magnitude int) *int128 {
	switch {
	case uint(magnitude-s.lowest) < uint(len(s.terms)):
	case len(s.terms) == 0:
		s.terms, s.lowest = make([]int128, 1), magnitude
	case magnitude < s.lowest:
		s.terms, s.lowest = slices.Concat(make([]int128, s.lowest-magnitude), s.terms), magnitude
	default:
		s.terms = append(s.terms, make([]int128, magnitude-s.lowest+1-len(s.terms))...)
	}
	return &s.terms[magnitude-s.lowest]
}

func (s *sum) merge(other *sum) {
	s.unbounded = s.unbounded || other.unbounded
	for i, term := range other.terms {
		s.term(other.lowest + i).add(term)
	}
}

// mean is nil where no float64 holds it.
func (s *sum) mean(rows int64) *float64 {
	ten, total, divisor := big.NewInt(10), new(big.Int), big.NewInt(rows)
	for _, term := range slices.Backward(s.terms) {
		total.Add(total.Mul(total, ten), term.big())
	}
	exponent := int64(s.lowest - leadDigits)
	total.Mul(total, new(big.Int).Exp(ten, big.NewInt(max(exponent, 0)), nil))
	divisor.Mul(divisor, new(big.Int).Exp(ten, big.NewInt(max(-exponent, 0)), nil))
	mean, _ := new(big.Rat).SetFrac(total, divisor).Float64()
	if s.unbounded || math.IsInf(mean, 0) {
		return nil
	}
	return &mean
}

type int128 struct {
	high int64
	low  uint64
}

func (n *int128) add(other int128) {
	var carry uint64
	n.low, carry = bits.Add64(n.low, other.low, 0)
	n.high += other.high + int64(carry)
}

func (n *int128) big() *big.Int {
	result := big.NewInt(n.high)
	return result.Add(result.Lsh(result, 64), new(big.Int).SetUint64(n.low))
}
