package details

// maxBins is the most bins that a histogram has.
const maxBins = 40

// ladder is a series of bin widths, each a multiple of the one before. It
// returns how many bins of one level make a bin of a higher one.
type ladder func(from, to int) int64

// histogram has the narrowest bins of its ladder that span the values in
// maxBins. Bins only ever join, so the order of the values does not matter.
type histogram struct {
	ladder ladder
	level  int
	// first and last are the outermost bins in use.
	first, last int64
	used        bool
	// rows is a ring, indexed by bin.
	rows [64]int64
}

func (h *histogram) at(bin int64) *int64 { return &h.rows[uint64(bin)%uint64(len(h.rows))] }

// add counts rows in a bin of the given level.
func (h *histogram) add(bin int64, level int, rows int64) {
	if !h.used {
		h.level, h.first, h.last, h.used = level, bin, bin, true
	}
	h.widenTo(level)
	bin = floorDiv(bin, h.ladder(level, h.level))
	for max(h.last, bin)-min(h.first, bin) >= maxBins {
		bin = floorDiv(bin, h.ladder(h.level, h.level+1))
		h.widenTo(h.level + 1)
	}
	h.first, h.last = min(h.first, bin), max(h.last, bin)
	*h.at(bin) += rows
}

func (h *histogram) widenTo(level int) {
	if level > h.level {
		h.join(h.ladder(h.level, level))
		h.level = level
	}
}

func (h *histogram) join(ratio int64) {
	narrow := *h
	h.first, h.last = floorDiv(h.first, ratio), floorDiv(h.last, ratio)
	clear(h.rows[:])
	for bin := narrow.first; bin <= narrow.last; bin++ {
		*h.at(floorDiv(bin, ratio)) += *narrow.at(bin)
	}
}

func (h *histogram) merge(other *histogram) {
	for bin := other.first; other.used && bin <= other.last; bin++ {
		h.add(bin, other.level, *other.at(bin))
	}
}

// bins lists the bins, of at least the given level. start names where one starts.
func (h *histogram) bins(level int, start func(bin int64, level int) Value) []Bin {
	h.widenTo(level)
	var bins []Bin
	for bin := h.first; h.used && bin <= h.last; bin++ {
		// A day that a month lacks has no width.
		if from, to := start(bin, h.level), start(bin+1, h.level); from != to {
			bins = append(bins, Bin{From: from, To: to, Rows: *h.at(bin)})
		}
	}
	return bins
}

func floorDiv(a, b int64) int64 {
	sign := a >> 63
	return int64(uint64(a^sign)/uint64(b)) ^ sign
}
