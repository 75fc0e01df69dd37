// Package index finds the cells of delimited text, 64 bytes at a time.
//
//	text ─find─> a bit for each quote, separator, ... ─resolve─> Bitmaps ─List─> ends ─Views─> cells
//
// Only find, List and Views have vector code. The rules of quoting are all in
// resolve, which both paths share.
package index

import "math/bits"

// Word is how many bytes one word of a bitmap covers.
const Word = 64

// Dialect is how cells are separated.
type Dialect struct {
	Separator byte
	// Padded says that a space may follow a separator, even before a quote.
	Padded bool
}

// Bitmaps has a bit for each byte of a text.
type Bitmaps struct {
	// Ends marks the separators and line ends outside quotes. CRLF ends at its CR.
	Ends []uint64
	// Breaks marks the line ends, inside quotes too.
	Breaks []uint64
	// Escapes marks what follows a closing quote and is no end: the second of a
	// doubled quote, or stray text.
	Escapes []uint64
}

// From returns the bitmaps from a word on.
func (b Bitmaps) From(word int) Bitmaps {
	return Bitmaps{b.Ends[word:], b.Breaks[word:], b.Escapes[word:]}
}

// State is what one word leaves to the next. All but quoted describe the last
// byte, in their lowest bit.
type State struct {
	// quoted is all ones inside quotes.
	quoted uint64
	// opens is set if a quote may open next.
	opens, closed, carriageReturn, separator uint64
}

// Guess returns a likely state for some point in a text.
func Guess(quoted bool) State {
	if quoted {
		return State{quoted: ^uint64(0)}
	}
	return State{opens: 1}
}

// Quoted reports whether the state is inside quotes.
func (s State) Quoted() bool { return s.quoted != 0 }

// Seen says what a text held, so that a reader can leave out work for what it did not.
type Seen struct {
	StrayQuotes, Escapes, CarriageReturns bool
}

// found holds, for one word, a bit for each byte equal to each of those wanted.
type found struct {
	quotes, separators, lineFeeds, carriageReturns, spaces uint64
}

// Scan fills the bitmaps for a text of whole words, and returns the state after it.
func (d Dialect) Scan(text []byte, state State, into Bitmaps, seen *Seen) State {
	var words [64]found
	wanted := [5]byte{'"', d.Separator, '\n', '\r', ' '}
	for len(text) > 0 {
		n := min(len(words), len(text)/Word)
		find(text[:n*Word], &wanted, words[:n])
		state = d.resolve(words[:n], state, into, seen)
		text, into = text[n*Word:], into.From(n)
	}
	return state
}

func (d Dialect) resolve(words []found, state State, into Bitmaps, seen *Seen) State {
	ends, breaks, escapes := into.Ends[:len(words)], into.Breaks[:len(words)], into.Escapes[:len(words)]
	clear(escapes)
	anyReturn := uint64(0)
	for i := range words {
		word := &words[i]
		lineEnds := word.carriageReturns | word.lineFeeds&^(word.carriageReturns<<1|state.carriageReturn)
		breaks[i], ends[i] = lineEnds, word.separators|lineEnds
		state.carriageReturn, anyReturn = word.carriageReturns>>63, anyReturn|word.carriageReturns

		delimiters := word.separators | word.lineFeeds | word.carriageReturns
		starters := delimiters
		if d.Padded {
			starters |= word.spaces & (word.separators<<1 | state.separator)
			state.separator = word.separators >> 63
		}
		inside := state.quoted
		if word.quotes|state.closed != 0 {
			quotes, opens := word.quotes, starters<<1|state.opens
			for {
				// A byte is inside quotes if an odd number of them lie up to it. But
				// one that would open in mid-cell is text, so drop the first and retry.
				inside = prefixXor(quotes) ^ state.quoted
				closing := quotes &^ inside
				afterClosing := closing<<1 | state.closed
				stray := quotes & inside &^ (opens | afterClosing)
				if stray == 0 {
					escapes[i], state.closed = afterClosing&^delimiters, closing>>63
					break
				}
				quotes, seen.StrayQuotes = quotes^stray&-stray, true
			}
			state.quoted = uint64(int64(inside) >> 63)
		}
		ends[i] &^= inside
		state.opens = starters >> 63
	}
	anyEscape := uint64(0)
	for _, word := range escapes {
		anyEscape |= word
	}
	seen.Escapes, seen.CarriageReturns = seen.Escapes || anyEscape != 0, seen.CarriageReturns || anyReturn != 0
	return state
}

func prefixXor(word uint64) uint64 {
	word ^= word << 1
	word ^= word << 2
	word ^= word << 4
	word ^= word << 8
	word ^= word << 16
	return word ^ word<<32
}

// Count returns the number of bits set.
func Count(bitmap []uint64) (count int) {
	for _, word := range bitmap {
		count += bits.OnesCount64(word)
	}
	return count
}

// List returns the positions of the bits set, counted from base, reusing positions.
func List(positions []uint32, bitmap []uint64, base int) []uint32 {
	const overrun = Word + 4
	count := Count(bitmap)
	if cap(positions) < count+overrun {
		positions = make([]uint32, 0, count+count/4+overrun)
	}
	if count > 0 {
		list(positions[:count+overrun], bitmap, base, count)
	}
	return positions[:count]
}
