package xlsx

import (
	"context"
	"errors"
	"io"
)

// Blocks start small, since only the top of some sheets is wanted.
const (
	firstBlock = 8 << 10
	fullBlock  = 256 << 10
	readAhead  = 3
)

// unpacker inflates a part on its own goroutine, a few blocks ahead of its reader.
type unpacker struct {
	filled chan []byte
	spare  chan []byte
	// err is why filled was closed: io.EOF at the end of a sound part.
	err  error
	stop context.CancelFunc
}

func unpack(ctx context.Context, part io.ReadCloser) *unpacker {
	ctx, stop := context.WithCancel(ctx)
	u := &unpacker{filled: make(chan []byte, readAhead), spare: make(chan []byte, readAhead), stop: stop}
	for range readAhead {
		u.spare <- nil
	}
	go func() {
		defer close(u.filled)
		defer part.Close()
		for size := firstBlock; u.err == nil; size = min(2*size, fullBlock) {
			select {
			case <-ctx.Done():
				u.err = ctx.Err()
			case block := <-u.spare:
				if cap(block) < size {
					block = make([]byte, size)
				}
				var length int
				for length < size && u.err == nil {
					var read int
					read, u.err = part.Read(block[length:size])
					length += read
				}
				u.filled <- block[:length]
			}
		}
	}()
	return u
}

// appendBlock appends the next block to buffer.
func (u *unpacker) appendBlock(buffer []byte) ([]byte, error) {
	block, more := <-u.filled
	if more {
		buffer = append(buffer, block...)
		u.spare <- block
		return buffer, nil
	}
	if errors.Is(u.err, io.ErrUnexpectedEOF) {
		return buffer, errCutShort
	}
	return buffer, u.err
}

// close returns once the goroutine has let go of the file.
func (u *unpacker) close() {
	u.stop()
	for block := range u.filled {
		u.spare <- block
	}
}
