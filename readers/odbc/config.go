//go:build odbc && cgo

package odbc

import (
	"cmp"
	"errors"
	"maps"
	neturl "net/url"
	"os"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// connectionString hands every option on to the driver, which alone knows them.
func connectionString(url *sqlsource.URL) (string, error) {
	if err := url.ExpandODBC(); err != nil {
		return "", err
	}
	var attributes []string
	add := func(name, value string) {
		if strings.ContainsAny(value, ";{}=%+") || value != strings.TrimSpace(value) {
			value = "{" + strings.ReplaceAll(value, "}", "}}") + "}"
		}
		if value != "" {
			attributes = append(attributes, name+"="+value)
		}
	}
	source, driver, host := url.Take("dsn"), url.Take("driver"), neturl.URL{Host: url.Host}
	switch db2 := url.Dialect == "db2" || url.Dialect == "ibm_db_sa"; {
	case source != "" || url.Host != "" && driver == "" && url.Path == "":
		add("DSN", cmp.Or(source, url.Host))
	case db2:
		add("DRIVER", cmp.Or(driver, "IBM DB2 ODBC DRIVER"))
		if url.Host != "" {
			add("HOSTNAME", host.Hostname())
			add("PORT", cmp.Or(url.Take("port"), host.Port(), "50000"))
			add("PROTOCOL", cmp.Or(url.Take("protocol"), "TCPIP"))
		}
	case driver != "":
		add("DRIVER", driver)
		add("SERVER", cmp.Or(url.Take("server"), host.Hostname()))
		add("PORT", cmp.Or(url.Take("port"), host.Port()))
	default:
		return "", errors.New("an ODBC URL needs a data source or a driver: odbc://user@source, or odbc://user@host/database?driver=NAME")
	}
	password := cmp.Or(url.Take("pwd", "password"), url.Password, os.Getenv("ODBC_PASSWORD"))
	url.Hide(password, strings.ReplaceAll(password, "}", "}}"))
	add("DATABASE", cmp.Or(url.Take("database"), url.Path))
	add("UID", cmp.Or(url.Take("uid", "user"), url.User))
	add("PWD", password)
	for _, name := range slices.Sorted(maps.Keys(url.Options)) {
		if !strings.ContainsAny(name, ";{}=") { // Done refuses the others.
			add(name, url.Take(name))
		}
	}
	text := strings.Join(attributes, ";")
	if strings.ContainsRune(text, 0) {
		return "", errors.New("the URL holds a NUL, at which the driver would stop reading")
	}
	return text, url.Done()
}
