package oracle

import (
	"cmp"
	"errors"
	"fmt"
	neturl "net/url"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/sijms/go-ora/v2/configurations"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// addresses are URLs for the driver. A URL's path is a SID to SQLAlchemy and a
// service's name to most other tools, so there may be a second one to try.
type addresses struct{ first, ifNoSID string }

// plainName is what may go into a connect descriptor without changing its shape.
var plainName = regexp.MustCompile(`^[\w.$#-]*$`)

// configure knows the options of python-oracledb, and the Go driver's for TLS.
func configure(url *sqlsource.URL) (addresses, error) {
	password := cmp.Or(url.Take("password"), url.Password, os.Getenv("ORACLE_PASSWORD"))
	url.Hide(password)
	user, proxied, _ := strings.Cut(cmp.Or(url.Take("user"), url.User), "[")
	settings := neturl.Values{
		"program":           {"schemascope"},
		"proxy client name": {strings.TrimSuffix(proxied, "]")},
		"connect timeout":   {strconv.Itoa(int(url.TakeSeconds(sqlsource.ConnectTimeout, "tcp_connect_timeout", "connect timeout").Seconds()))},
	}
	if mode := strings.TrimPrefix(strings.ToUpper(url.Take("mode", "dba privilege")), "AUTH_MODE_"); mode != "" {
		if configurations.DBAPrivilegeFromString(mode) == configurations.NONE {
			return addresses{}, errors.New("the URL option 'mode' must name a privilege, such as SYSDBA")
		}
		settings.Set("dba privilege", mode)
	}
	for _, name := range []string{"encoding", "nencoding", "events", "threaded"} {
		url.Take(name) // These concern only the drivers that Python uses.
	}
	service, sid := url.Take("service_name", "service name"), url.Take("sid")
	dsn, folder := url.Take("dsn"), url.Take("config_dir")
	if err := cmp.Or(secure(url, settings), url.Done()); err != nil {
		return addresses{}, err
	}

	address := neturl.URL{Scheme: "oracle", User: neturl.UserPassword(user, password), Host: url.Address(1521)}
	with := func(name, value string) string {
		address.RawQuery = settings.Encode() + "&" + neturl.Values{name: {value}}.Encode()
		return address.String()
	}
	switch name := cmp.Or(service, sid, url.Path); {
	case name != service+sid+url.Path || name != "" && dsn != "":
		return addresses{}, errors.New("the URL must give just one of a path, service_name, sid and dsn")
	case !plainName.MatchString(name):
		return addresses{}, errors.New("the URL's service name or SID is not valid")
	case service != "":
		return addresses{first: with("service name", service)}, nil
	case sid != "":
		return addresses{first: with("sid", sid)}, nil
	case name != "" && settings.Has("wallet"): // The driver allows a wallet only with a service.
		return addresses{first: with("service name", name)}, nil
	case name != "":
		return addresses{with("sid", name), with("service name", name)}, nil
	}
	descriptor, err := resolve(cmp.Or(dsn, url.Host), folder)
	if err == nil {
		err = checkDescriptor(descriptor, settings.Get("ssl") == "true")
	}
	return addresses{first: with("connStr", descriptor)}, err
}

func secure(url *sqlsource.URL, settings neturl.Values) error {
	protocol := strings.ToLower(url.Take("protocol"))
	if protocol != "" && protocol != "tcp" && protocol != "tcps" {
		return errors.New("the URL option 'protocol' must be tcp or tcps")
	}
	const nameCheck = "ssl_server_dn_match"
	tls := url.TakeBool(url.Options.Has(nameCheck) && protocol == "", "ssl") || protocol == "tcps"
	if !url.TakeBool(true, nameCheck) {
		return fmt.Errorf("the URL option '%s' cannot be false: the host's name is checked with the certificate", nameCheck)
	}
	settings.Set("ssl", strconv.FormatBool(tls))
	settings.Set("ssl verify", strconv.FormatBool(url.TakeBool(true, "ssl verify", "ssl_verify")))
	if wallet := url.Take("wallet_location", "wallet"); wallet != "" {
		settings.Set("wallet", wallet)
		settings.Set("wallet password", url.Take("wallet_password", "wallet password"))
	}
	return nil
}

var (
	unsupported = regexp.MustCompile(`(?i)\(\s*(SSL_SERVER_CERT_DN|SSL_VERSION|SSL_CIPHER_SUITES|\w*WALLET_\w+|TOKEN_AUTH|HTTPS_PROXY|ENCRYPTION_\w+|CRYPTO_\w+)\s*=`)
	plainTCP    = regexp.MustCompile(`(?i)\(\s*PROTOCOL\s*=\s*TCP\s*\)`)
)

// checkDescriptor refuses the security settings that the driver would ignore.
func checkDescriptor(descriptor string, tls bool) error {
	if match := unsupported.FindStringSubmatch(descriptor); match != nil {
		return fmt.Errorf("the connect descriptor's %s is not supported", match[1])
	}
	if tls && plainTCP.MatchString(descriptor) {
		return errors.New("the URL asks for TLS, but its connect descriptor has PROTOCOL=TCP")
	}
	return nil
}
