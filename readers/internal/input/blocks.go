package input

import (
	"context"
	"io"
	"sync"
)

// Blocks deals a text out in consecutive blocks. Each block's holder gets a
// baton from the one before and passes one on, which is how a cut record or a
// line number crosses from block to block.
type Blocks[Baton any] struct {
	text *Text

	mutex    sync.Mutex
	index    int32
	done     bool
	reported int64
	next     chan Baton
}

// Block is a piece of the text. Its holder must Pass, or fail the whole scan.
type Block[Baton any] struct {
	Index int32
	// Offset is where it starts in the text.
	Offset int64
	// Length is how many bytes were read. Only the last block is short, or empty.
	Length int
	Last   bool
	// Stored is how many bytes on disk it used up.
	Stored int64

	in, out chan Baton
}

// Share returns the rest of a text as blocks, the first of which receives first.
func Share[Baton any](text *Text, first Baton) *Blocks[Baton] {
	blocks := &Blocks[Baton]{text: text, next: make(chan Baton, 1)}
	blocks.next <- first
	return blocks
}

// Next reads the next block into buffer. It returns io.EOF after the last one.
func (b *Blocks[Baton]) Next(buffer []byte) (Block[Baton], error) {
	block, have, err := b.claim(buffer)
	if err != nil || have == block.Length {
		return block, err
	}
	return block, b.text.ReadAt(buffer[have:block.Length], block.Offset+int64(have))
}

// claim takes the next block, and fills as much of it as must be read in order.
func (b *Blocks[Baton]) claim(buffer []byte) (block Block[Baton], have int, err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.done {
		return block, 0, io.EOF
	}
	text := b.text
	block = Block[Baton]{Index: b.index, Offset: text.position, in: b.next, out: make(chan Baton, 1)}
	have = copy(buffer, text.peeked)
	text.peeked = text.peeked[have:]
	var used int64
	if text.file != nil {
		block.Length = int(min(int64(len(buffer)), text.stored-block.Offset))
		used = block.Offset + int64(block.Length)
		block.Last = used == text.stored
	} else {
		var read int
		read, block.Last, err = text.fill(buffer[have:])
		have += read
		block.Length, used = have, text.raw.count.Load()
	}
	block.Stored, b.reported = used-b.reported, used
	text.position += int64(block.Length)
	b.index, b.next, b.done = b.index+1, block.out, block.Last || err != nil
	return block, have, err
}

// Receive waits for the baton of the block before.
func (b *Block[Baton]) Receive(ctx context.Context) (baton Baton, err error) {
	select {
	case baton = <-b.in:
		return baton, ctx.Err()
	case <-ctx.Done():
		return baton, ctx.Err()
	}
}

// Pass hands a baton to the block after. It never blocks.
func (b *Block[Baton]) Pass(baton Baton) { b.out <- baton }
