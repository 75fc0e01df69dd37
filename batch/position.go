package batch

import "cmp"

// Position orders the rows of a table before their line numbers are known: a
// chunk read in parallel cannot tell how many rows come before it. The scan
// that made a position turns it into a Location once it has finished.
type Position struct {
	// Part counts the files of a table that has several.
	Part int32
	// Chunk and Offset mean what the reader likes, and grow with the row.
	Chunk  int32
	Offset int64
}

// Compare orders positions as their rows are ordered in the source.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Part, other.Part), cmp.Compare(p.Chunk, other.Chunk), cmp.Compare(p.Offset, other.Offset))
}

// Location is where a person finds a row. Fields that do not apply are zero.
type Location struct {
	// File is set where a table has several.
	File string
	// Line is the line on which the row starts, as an editor counts them.
	Line int64
	// Row counts from 1, in a source without lines.
	Row int64
}
