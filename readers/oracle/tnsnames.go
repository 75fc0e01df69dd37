package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	comment = regexp.MustCompile(`(?m)#.*$`)
	// entry is the start of "alias, other = (DESCRIPTION = ...)".
	entry = regexp.MustCompile(`(?m)^[ \t]*([\w.-]+(?:\s*,\s*[\w.-]+)*)\s*=\s*\(`)
)

// resolve returns a connect descriptor, given one or its alias in tnsnames.ora.
func resolve(alias, folder string) (string, error) {
	if strings.HasPrefix(alias, "(") {
		return alias, nil
	}
	folder = cmp.Or(folder, os.Getenv("TNS_ADMIN"))
	if home := os.Getenv("ORACLE_HOME"); folder == "" && home != "" {
		folder = filepath.Join(home, "network", "admin")
	}
	if folder == "" {
		return "", errors.New("an oracle URL needs ?service_name=NAME, or an alias for its host and TNS_ADMIN set to the folder of tnsnames.ora")
	}
	path := filepath.Join(folder, "tnsnames.ora")
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text := comment.ReplaceAllString(string(content), "")
	for _, match := range entry.FindAllStringSubmatchIndex(text, -1) {
		for name := range strings.SplitSeq(text[match[2]:match[3]], ",") {
			if strings.EqualFold(strings.TrimSpace(name), alias) {
				return balanced(text[match[1]-1:]), nil
			}
		}
	}
	return "", fmt.Errorf("%s has no connect descriptor for the URL's alias; for a host, add ?service_name=NAME", path)
}

// balanced returns text up to the parenthesis that closes its first.
func balanced(text string) string {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return text[:i+1]
			}
		}
	}
	return text
}
