package main

import (
	"path"
	"regexp"
	"strconv"
	"strings"
)

// hideSecrets takes the arguments' credentials out of a message. Readers keep
// them out of their own errors, but a URL that is mistyped, or in the wrong
// place, is echoed as a path or a flag's value by code that knows no URLs.
func hideSecrets(message string, args []string) string {
	for _, rule := range []struct{ pattern, mask string }{
		{`(?s)^[^:]*:/+(.+@)`, "***@"},
		{`(?s)^[^:]*(:[^/\\].*@)`, ":***@"},
		{`(?is)(?:pass|pwd|token|secret|key|credential)\w*(\s*=.+)`, "=***"},
		{`(?s):/.*?(\?.*=.*)`, "?***"},
	} {
		pattern := regexp.MustCompile(rule.pattern)
		for _, arg := range args {
			if match := pattern.FindStringSubmatch(arg); match != nil {
				secret := match[1]
				quoted := strconv.Quote(secret)
				for _, echo := range []string{secret, quoted[1 : len(quoted)-1], path.Clean(secret)} {
					message = strings.ReplaceAll(message, echo, rule.mask)
				}
			}
		}
	}
	return message
}
