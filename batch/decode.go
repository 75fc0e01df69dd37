package batch

import (
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// Decode turns the bytes of a name, or of a value that is to be shown, into
// text. It reads them as UTF-8, or else as Windows-1252.
func Decode(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	// The line end keeps a last byte from passing as a cut UTF-8 sequence.
	encoding, _, _ := charset.DetermineEncoding([]byte(raw+"\n"), "text/plain")
	decoded, _ := encoding.NewDecoder().String(raw) // These decoders replace bad bytes and never fail.
	return decoded
}
