package details

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/schemascope/schemascope/batch"
)

// MaxTop is the most top values that a summary lists.
const MaxTop = 10

// top lists the commonest values, those with equal counts in the order of their bytes.
func (c *Column) top() (top []Count, approximate bool) {
	entries := c.tally.entries
	if approximate = c.released != nil || len(entries) > c.limit; approximate {
		entries = c.standingOut()
	}
	// A typed value has its own entry beside the text that spells it.
	rows := make(map[string]int64, len(entries))
	for i := range entries {
		rows[string(entries[i].view.Bytes(c.tally.long))] += entries[i].rows
	}
	order := func(a, b Count) int { return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.Value, b.Value)) }
	for value, n := range rows {
		if next := (Count{value, n}); len(top) < MaxTop || order(next, top[MaxTop-1]) < 0 {
			at, _ := slices.BinarySearchFunc(top, next, order)
			top = slices.Insert(top[:min(len(top), MaxTop-1)], at, next)
		}
	}
	for i := range top {
		top[i].Value = c.show([]byte(top[i].Value))
	}
	return top, approximate
}

// standingOut returns the values with a large share of the rows, and their
// estimated counts. The share is four times what the tally can have lost, so such
// a value is in the tally in any order of rows, with over half of it counted.
func (c *Column) standingOut() []entry {
	all := c.released.folded(nil, c.limit)
	for _, e := range c.tally.entries {
		all.add(e.hash, e.rows)
	}
	total, estimate := all.estimator()
	share := int64(math.Ceil(8 * float64(total) / float64(c.limit)))
	var top []entry
	for _, e := range c.tally.entries {
		if rows := estimate(e.hash); rows >= share && 2*e.rows >= share {
			top = append(top, entry{view: e.view, rows: rows})
		}
	}
	return top
}

// show turns a value into text. A long one is cut short, between two characters.
func (c *Column) show(value []byte) string {
	ellipsis := ""
	if len(value) > maxShown {
		value, ellipsis = value[:maxShown], "…"
		for cut := range utf8.UTFMax {
			if utf8.Valid(value[:maxShown-cut]) {
				value = value[:maxShown-cut]
				break
			}
		}
	}
	if c.Binary && (!utf8.Valid(value) || bytes.ContainsFunc(value, unicode.IsControl)) {
		return "0x" + hex.EncodeToString(value) + ellipsis
	}
	return batch.Decode(string(value)) + ellipsis
}
