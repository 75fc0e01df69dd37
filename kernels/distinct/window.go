package distinct

import (
	"cmp"
	"math/bits"
	"slices"
)

// window is a bitmap of the integers from first*64 on.
type window struct {
	first int64
	words []uint64
	// members is how many bits were set when they were last counted, and added
	// how many values have come in all and since then.
	members          int
	added, uncounted int
}

const (
	// wordsPerKey is how sparse a window may be: about the cost of hashing instead.
	wordsPerKey = 4
	// freeWords is the size of a window that is allowed whatever it holds.
	freeWords = 256
	// A window of up to smallWords may be sparser, and is allowed even where memory
	// must stay constant.
	smallWords         = 1 << 15
	wordsPerKeyIfSmall = 16
	// windowLimit keeps the arithmetic on word numbers clear of overflow.
	windowLimit = 1 << 56
)

// add sets the bits of values, and appends to outside those it has no bit for.
func (w *window) add(values, outside []int64) []int64 {
	first, words := w.first, w.words
	w.added += len(values)
	w.uncounted += len(values)
	if w.added > 8*64*len(words) {
		// Nearly every bit that will be set is set by now, and a load is cheaper
		// than a store that the next value may have to wait for.
		for _, value := range values {
			if at := uint64(value>>6 - first); at >= uint64(len(words)) {
				outside = append(outside, value)
			} else if words[at]&(1<<(value&63)) == 0 {
				words[at] |= 1 << (value & 63)
			}
		}
		return outside
	}
	for _, value := range values {
		if at := uint64(value>>6 - first); at < uint64(len(words)) {
			words[at] |= 1 << (value & 63)
		} else {
			outside = append(outside, value)
		}
	}
	return outside
}

func (w *window) set(value int64) bool {
	at := uint64(value>>6 - w.first)
	if at >= uint64(len(w.words)) {
		return false
	}
	w.words[at] |= 1 << (value & 63)
	return true
}

func (w *window) has(value int64) bool {
	at := uint64(value>>6 - w.first)
	return at < uint64(len(w.words)) && w.words[at]&(1<<(value&63)) != 0
}

func (w *window) end() int64 { return w.first + int64(len(w.words)) }

func countBits(words []uint64) (count int) {
	for _, word := range words {
		count += bits.OnesCount64(word)
	}
	return count
}

// each hands over the members, at most stride at a time.
func (w *window) each(take func([]int64)) {
	values := make([]int64, 0, min(stride, 64*len(w.words)))
	for at, word := range w.words {
		for ; word != 0; word &= word - 1 {
			values = append(values, (w.first+int64(at))<<6+int64(bits.TrailingZeros64(word)))
		}
		if len(values) > stride-64 || at == len(w.words)-1 {
			take(values)
			values = values[:0]
		}
	}
}

// widenWindow makes the window cover values, if it would be dense enough.
func (t *Ints) widenWindow(values []int64) bool {
	old := t.window
	first, end := slices.Min(values)>>6, slices.Max(values)>>6+1
	if first < -windowLimit || end > windowLimit {
		return false
	}
	if len(old.words) > 0 {
		first, end = min(first, old.first), max(end, old.end())
	}
	if t.window.uncounted >= len(old.words) {
		t.window.members, t.window.uncounted = countBits(old.words), 0
	}
	size, keys := end-first, int64(t.window.members+t.keys()+len(values))
	if size > max(freeWords, wordsPerKey*keys, min(smallWords, wordsPerKeyIfSmall*keys)) || (t.set.mode != Exact && size > smallWords) {
		return false
	}
	// A first window gets a margin for stragglers. After that, it is a trend.
	switch {
	case len(old.words) == 0:
		first, end = first-size/32, end+size/32
	case first < old.first:
		first -= size / 2
	default:
		end += size / 2
	}
	if !t.set.pool.affords(8 * int(end-first)) {
		return false
	}
	t.window.first, t.window.words = first, allocate[uint64](&t.tableState, int(end-first))
	if len(old.words) > 0 {
		copy(t.window.words[old.first-first:], old.words)
		free(&t.tableState, old.words)
	}
	if t.used > 0 {
		t.rebuild(t.hashedOutsideWindow())
	}
	if len(old.words) == 0 {
		filed := t.journal
		t.journal = journal[int64]{}
		for values := range filed.chunks(part(0, 1)) {
			t.addHashed(t.window.add(values, values[:0]))
		}
		filed.release(&t.tableState, false)
	}
	return true
}

func (t *Ints) hashedOutsideWindow() (count int) {
	for _, key := range t.slots {
		count += one(key != 0) & one(uint64(int64(key^signBit)>>6-t.window.first) >= uint64(len(t.window.words)))
	}
	return count
}

// unpackWindow spills the window's members, since only hashed keys can be merged
// from disk. It goes in steps, for they take far more room than their bits.
func (t *Ints) unpackWindow() {
	const step = 1 << 15
	pool, unpacked := t.set.pool, t.window
	t.window = window{}
	unpacked.each(func(values []int64) {
		if t.used >= step {
			pool.fail(pool.budget.spill.write(t, &pool.scratch.encoded))
			t.release()
		}
		t.addHashed(values)
	})
	free(&t.tableState, unpacked.words)
}

// windows is the union of several tables' windows.
type windows []window

// unite ORs overlapping windows in place, and returns the parts that are disjoint.
func unite(tables []table) (united windows, members int64) {
	for _, t := range tables {
		if ints, isInts := t.(*Ints); isInts && len(ints.window.words) > 0 {
			united = append(united, ints.window)
		}
	}
	slices.SortFunc(united, func(a, b window) int { return cmp.Compare(a.first, b.first) })
	disjoint := united[:0]
	for _, next := range united {
		for _, earlier := range disjoint {
			if overlap := min(earlier.end(), next.end()) - next.first; overlap > 0 {
				into := earlier.words[next.first-earlier.first:]
				for i, word := range next.words[:overlap] {
					into[i] |= word
				}
				next.first, next.words = next.first+overlap, next.words[overlap:]
			}
		}
		if len(next.words) > 0 {
			disjoint = append(disjoint, next)
		}
	}
	for _, w := range disjoint {
		members += int64(countBits(w.words))
	}
	return disjoint, members
}

// without returns those of values that are in no window, in place.
func (all windows) without(values []int64) []int64 {
	for i := range all {
		values = slices.DeleteFunc(values, all[i].has)
	}
	return values
}
