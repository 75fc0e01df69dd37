package render

import (
	"strconv"
	"strings"
	"unicode"
)

// Runners of GitHub Actions and Azure Pipelines obey these anywhere in a line.
var logCommands = strings.NewReplacer("##[", `#\x23[`, "##vso[", `#\x23vso[`)

// Line makes text safe to print as one line of a terminal or a CI log. Control
// characters, and whatever would start a workflow command, become Go escapes.
func Line(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	text = logCommands.Replace(line.String())
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, ":", `\x3a`, 1)
	}
	return text
}
