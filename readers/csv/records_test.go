package csv

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestRecordParser(t *testing.T) {
	for _, c := range []struct {
		text, want string
		padded     bool
	}{
		{text: "a,b\r\n\nc\rd,", want: `1["a" "b"] 2[] 3["c"] 4["d" ""]`},
		{text: "\"a,\"\"\r\nb\",c\nd", want: `1["a,\"\r\nb" "c"] 3["d"]`},
		{text: "5\" nail, \"x\",\x00\n", want: `1["5\" nail" " \"x\"" "\x00"]`},
		{text: "\"a\"b\"c,d\n", want: `1["ab\"c" "d"]!`},
		{text: " a, \"b,c\",  d,e", padded: true, want: `1[" a" "b,c" " d" "e"]`},
		{text: "a\n\"b\nc\",\"d\ne", want: `1["a"] open at 3`},
	} {
		parser := recordParser{text: []byte(c.text), line: 1, separator: ',', padded: c.padded}
		var got []string
		for {
			row, err := parser.next()
			if open := new(openQuoteError); errors.As(err, open) {
				got = append(got, fmt.Sprint("open at ", open.line))
				continue
			}
			if errors.Is(err, io.EOF) {
				break
			}
			got = append(got, fmt.Sprintf("%d%q", row.line, row.cells))
			if row.textAfterQuote {
				got[len(got)-1] += "!"
			}
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}
