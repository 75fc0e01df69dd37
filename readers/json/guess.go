package json

import "bytes"

const noGuess = -1

// guessLastRecord returns where the last record of a block seems to start. A wrong
// guess costs time and nothing else. Reach is how far back from the end to look.
func guessLastRecord(block []byte, reach int) int {
	tail := max(0, len(block)-reach)
	// The search needs a start outside any string. Inside one, this quote would be escaped.
	for {
		brace := bytes.IndexByte(block[tail:], '{')
		if brace < 0 {
			return noGuess
		}
		tail += brace
		if bytes.HasPrefix(bytes.TrimLeft(block[tail+1:], " \t\r\n"), []byte(`"`)) {
			break
		}
		tail++
	}
	// Records are the objects that open at the least depth.
	guess, depth, least := noGuess, 0, 0
	for at := tail; at < len(block); at++ {
		switch block[at] {
		case '"':
			for at++; at < len(block) && block[at] != '"'; at++ {
				if block[at] == '\\' {
					at++
				}
			}
		case '{':
			if depth == least {
				guess = at
			}
			depth++
		case '[':
			depth++
		case '}', ']':
			depth--
			least = min(least, depth)
		}
	}
	return guess
}
