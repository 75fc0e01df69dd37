package sqlsource

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// URL is dialect[+driver]://[user[:password]@][host][/path][?options], decoded.
//
// It is read as SQLAlchemy reads it, which net/url cannot do: a password may hold
// a bare #, ?, / or %, and there may be several hosts.
type URL struct {
	// Dialect and Driver are in lower case.
	Dialect, Driver string
	User, Password  string
	// Host may have a port, and may be a list with commas.
	Host string
	// Path lacks its first slash.
	Path string
	// Options holds those that have not been taken yet.
	Options url.Values

	secrets secrets
	err     error
}

var (
	optionsStart = regexp.MustCompile(`\?[\w.\-]+(=|&|$)`)
	hostList     = regexp.MustCompile(`^((\[[^\]]*\]|[^:,\[\]]*)(:\d*)?(,|$))+$`)
	secretOption = regexp.MustCompile(`(?i)pass|pwd|secret|token|credential|private_?key$|clientkey$|odbc_connect`)
)

// ParseURL parses a database URL. Its errors quote no part of it.
func ParseURL(text string) (*URL, error) {
	scheme, rest, _ := strings.Cut(text, "://")
	u := &URL{Options: url.Values{}}
	u.Dialect, u.Driver, _ = strings.Cut(strings.ToLower(scheme), "+")

	if end := credentialsEnd(rest); end >= 0 {
		user, password, _ := strings.Cut(rest[:end], ":")
		u.User, u.Password, rest = unescape(user), unescape(password), rest[end+1:]
		u.Hide(password, u.Password)
	}
	rest, options, _ := strings.Cut(rest, "?")
	host, path, _ := strings.Cut(rest, "/")
	if !hostList.MatchString(host) {
		return nil, errors.New("the database URL's host or port is not valid (percent-encode the user name and password)")
	}
	u.Host, u.Path = unescape(host), unescape(path)

	for option := range strings.SplitSeq(options, "&") {
		if name, value, _ := strings.Cut(option, "="); name != "" {
			name, decoded := unescape(strings.ReplaceAll(name, "+", " ")), unescape(strings.ReplaceAll(value, "+", " "))
			u.Options.Add(name, decoded)
			if secretOption.MatchString(name) {
				u.Hide(value, decoded)
			}
		}
	}
	return u, nil
}

// credentialsEnd returns the index of the @ after the user and password, or -1.
func credentialsEnd(rest string) int {
	if first := strings.IndexAny(rest, ":@/?"); first < 0 || rest[first] == '/' || rest[first] == '?' {
		return -1
	}
	for _, start := range optionsStart.FindAllStringIndex(rest, -1) {
		end := strings.LastIndexByte(rest[:start[0]], '@')
		if host, _, _ := strings.Cut(rest[end+1:start[0]], "/"); hostList.MatchString(host) {
			return end
		}
	}
	return strings.LastIndexByte(rest, '@')
}

// unescape takes text that is not validly percent-encoded as it stands.
func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// Hide keeps secrets out of every error. The URL's own password and tokens are
// hidden already; call it for one that comes from the environment or a file.
func (u *URL) Hide(secrets ...string) { u.secrets.add(secrets...) }

// Address returns the host and port, with defaults for those left out.
func (u *URL) Address(defaultPort int) string {
	parsed := url.URL{Host: u.Host}
	host, port := parsed.Hostname(), parsed.Port()
	if host == "" {
		host = "localhost"
	}
	if port == "" {
		port = strconv.Itoa(defaultPort)
	}
	return net.JoinHostPort(host, port)
}

// Take removes an option that goes by any of these names, in any letter case, and
// returns its value.
func (u *URL) Take(names ...string) string {
	value := ""
	for _, given := range slices.Sorted(maps.Keys(u.Options)) {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, given) }) {
			for _, next := range u.Options[given] {
				if value != "" && next != value {
					u.err = fmt.Errorf("the URL gives the option '%s' two values", given)
				}
				value = next
			}
			delete(u.Options, given)
		}
	}
	return value
}

// TakeBool is Take for a yes or a no. Done reports any other value.
func (u *URL) TakeBool(fallback bool, names ...string) bool {
	switch strings.ToLower(u.Take(names...)) {
	case "":
		return fallback
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
		return false
	}
	u.err = fmt.Errorf("the URL option '%s' must be true or false", names[0])
	return fallback
}

// TakeSeconds is Take for a number of seconds. Done reports any other value.
func (u *URL) TakeSeconds(fallback time.Duration, names ...string) time.Duration {
	value := u.Take(names...)
	if value == "" {
		return fallback
	}
	duration, err := time.ParseDuration(strings.TrimSuffix(value, "s") + "s")
	if err != nil {
		u.err = fmt.Errorf("the URL option '%s' must be a number of seconds", names[0])
	}
	return duration
}

// Done reports a bad value among the options taken, and refuses any that is left:
// one that we do not know may bear on security, and so is never dropped.
func (u *URL) Done() error {
	if u.err == nil && len(u.Options) > 0 {
		return fmt.Errorf("the URL option '%s' is not supported for %s", slices.Min(slices.Collect(maps.Keys(u.Options))), u.Dialect)
	}
	return u.err
}
