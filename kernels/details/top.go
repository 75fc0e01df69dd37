package details

import (
	"bytes"
	"cmp"
	"encoding/hex"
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
// estimated counts. Of that share a quarter at most can have passed the tally by,
// and a quarter left it, so such a value is in it in any order of the rows. The
// tally's own count rules out a value that only shares its counters with others.
func (c *Column) standingOut() []entry {
	all := joinSketches(c.limit, c.released)
	for _, e := range c.tally.entries {
		all.add(e.hash, e.rows)
	}
	share, background := 4*all.rare(), all.median()
	var top []entry
	for _, e := range c.tally.entries {
		if rows := all.estimate(e.hash) - background; rows >= share && e.rows >= share/4 {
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
