package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/schemascope/schemascope/kernels/distinct"
)

const (
	leastSimilarity = 0.6
	leastOverlap    = 0.5
	// mostPairs keeps the search linear. Past it, a field is only tried against
	// those near its own place among the changed ones.
	mostPairs = 10_000
	// mostNameRunes bounds the cubic worst case of measuring similarity.
	mostNameRunes = 128
)

// changedField is a removed or an added field.
type changedField struct {
	name, typeName string
	// values is nil for a declared field.
	values *distinct.Sample
}

// findRenames pairs fields one to one, the likeliest first, and lists the pairs in the order of removed.
func findRenames(removed, added []changedField) []Rename {
	type pair struct {
		from, to int
		score    float64
		rename   Rename
	}
	var pairs []pair
	reach := max(1, mostPairs/max(1, len(removed)))
	for from, old := range removed {
		near := from * len(added) / len(removed)
		for to := max(0, near-reach); to < min(len(added), near+reach+1); to++ {
			if added[to].typeName != old.typeName {
				continue
			}
			rename, overlap := Rename{Old: old.name, New: added[to].name, NameSimilarity: similarity(old.name, added[to].name)}, 0.0
			if old.values != nil && added[to].values != nil {
				overlap = old.values.Overlap(added[to].values)
				rename.ValueOverlap = &overlap
			}
			if rename.NameSimilarity >= leastSimilarity || overlap >= leastOverlap {
				pairs = append(pairs, pair{from, to, rename.NameSimilarity + overlap, rename})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	chosen, taken := make([]*Rename, len(removed)), make([]bool, len(added))
	for _, p := range pairs {
		if chosen[p.from] == nil && !taken[p.to] {
			chosen[p.from], taken[p.to] = &p.rename, true
		}
	}
	var renames []Rename
	for _, rename := range chosen {
		if rename != nil {
			renames = append(renames, *rename)
		}
	}
	return renames
}

func similarity(a, b string) float64 {
	letters := func(name string) []string {
		all := strings.Split(strings.ToLower(name), "")
		return all[:min(len(all), mostNameRunes)]
	}
	return difflib.NewMatcher(letters(a), letters(b)).Ratio()
}
