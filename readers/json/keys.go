package json

import (
	"bytes"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/spell"
)

// key is a member name at one place in the records' structure.
type key struct {
	lead lead
	// next came after this key last time, and first came first in its object.
	next, first *key
	column      *column
	parent      *key
	children    map[string]*key
	// spelt is the name and a colon, as an object's spelling has them.
	spelt []byte
	// spells says that an object under this key must be spelt out.
	spells bool
}

// lead is all that lay between a brace or comma and a key's value last time.
type lead struct {
	words, masks [2]uint64
	text         []byte
}

func (l *lead) learn(text []byte, from, to int) {
	l.text = append(l.text[:0], text[from:to]...)
	for i := range l.words {
		l.masks[i] = 1<<(8*uint(min(max(to-from-8*i, 0), 8))) - 1
		l.words[i] = word(text, from+8*i) & l.masks[i]
	}
}

// begins compares as much of the lead as its words hold.
func (l *lead) begins(text []byte, at int) bool {
	return (word(text, at)&l.masks[0]^l.words[0])|(word(text, at+8)&l.masks[1]^l.words[1]) == 0
}

func (l *lead) ends(text []byte, at int) bool {
	return len(l.text) <= 16 || bytes.HasPrefix(text[at:], l.text)
}

// column gathers a block's values under one dotted name.
type column struct {
	cells []cell
	// stamp is that of the last record that had the column.
	stamp int64
	// kinds has a bit for each kind among cells.
	kinds uint8
	// firstRow is the first row of the block to have it, be it null.
	firstRow uint32

	batch.Column
	id               int
	needed, reported bool
	// layout is that of its last batch of its own.
	layout *batch.Layout
}

// cell is a value that is not null. It lies in the parser's output.
type cell struct {
	start, end, row uint32
	kind            kind
}

type kind uint32

const (
	quoted kind = iota
	number
	boolean
	object
	list
	null
)

// keyring is the keys that a parser has met.
type keyring struct {
	need      func(batch.Column) readers.Need
	root      *key
	columns   map[string]*column
	nameBytes int
	// recent finds a key that comes out of turn faster than its parent's map.
	recent *[1 << recentBits]*key
}

const recentBits = 10

func newKeyring(need func(batch.Column) readers.Need) keyring {
	return keyring{need: need, root: &key{column: &column{}}, columns: map[string]*column{}, recent: new([1 << recentBits]*key)}
}

// slot returns the place in recent for the name that lies in text[from:to].
func (k *keyring) slot(parent *key, text []byte, from, to int) **key {
	const golden = 0x9e3779b97f4a7c15
	head := word(text, from) << (64 - 8*uint(min(to-from, 8)))
	if to-from > 8 {
		head = head*golden ^ word(text, to-8)
	}
	return &k.recent[(head^head>>32+uint64(parent.column.id))*golden>>(64-recentBits)]
}

// child returns the key of that name, which it adds if it is new.
func (k *keyring) child(parent *key, name []byte) (*key, error) {
	if known := parent.children[string(name)]; known != nil {
		return known, nil
	}
	described := batch.Column{Name: batch.Decode(string(name)), Content: batch.Quoted}
	if parent != k.root {
		described.Name, described.Parent = parent.column.Name+"."+described.Name, parent.column.Name
	}
	if k.nameBytes += len(described.Name); k.nameBytes > readers.MaxRecordBytes {
		return nil, readers.ErrRecordTooLong
	}
	// The key "a.b" and the key "b" under "a" are one column.
	shared := k.columns[described.Name]
	if shared == nil {
		if len(k.columns) == readers.MaxColumns {
			return nil, readers.ErrTooManyColumns
		}
		shared = &column{Column: described, id: len(k.columns) + 1, needed: k.need(described) != readers.Skip}
		k.columns[described.Name] = shared
	}
	added := &key{column: shared, parent: parent, spelt: append(spell.String(nil, name), ':'), spells: parent.spells || shared.needed}
	if parent.children == nil {
		parent.children = map[string]*key{}
	}
	parent.children[string(name)] = added
	return added, nil
}
