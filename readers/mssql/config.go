package mssql

import (
	"cmp"
	"errors"
	"net"
	neturl "net/url"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// configure turns the options of pyodbc, pymssql and the Go driver into a URL for
// the last.
func configure(url *sqlsource.URL) (*neturl.URL, error) {
	if err := url.ExpandODBC(); err != nil {
		return nil, err
	}
	driver, database, server := url.Take("driver"), url.Take("database", "initial catalog"), url.Take("server", "address", "addr")
	if url.Take("dsn") != "" || url.Driver == "pyodbc" && cmp.Or(driver, database, server, url.Path) == "" {
		return nil, errors.New("the URL names an ODBC data source; give the server's host and database, or write odbc://user@source")
	}
	instance := ""
	if url.Dialect == "sqlserver" && database != "" { // The Go driver's own form.
		instance = url.Path
	}
	address := locate(cmp.Or(server, url.Host), instance, url.Take("port"))

	settings := neturl.Values{}
	set := func(name, value string) {
		if value != "" {
			settings.Set(name, value)
		}
	}
	set("database", cmp.Or(database, url.Path))
	set("app name", cmp.Or(url.Take("app", "appname", "app name", "application name"), "schemascope"))
	timeout := url.TakeSeconds(sqlsource.ConnectTimeout, "timeout", "login_timeout", "LoginTimeout", "connect timeout", "connection timeout", "dial timeout")
	set("dial timeout", strconv.Itoa(int(timeout.Seconds())))
	set("multisubnetfailover", url.Take("MultiSubnetFailover"))
	set("failoverpartner", url.Take("Failover_Partner", "failoverpartner"))
	set("serverspn", url.Take("ServerSPN"))
	set("tlsmin", url.Take("tlsmin"))
	set("certificate", url.Take("certificate"))
	set("servercertificate", url.Take("ServerCertificate"))
	set("hostnameincertificate", url.Take("HostNameInCertificate"))
	if strings.EqualFold(url.Take("ApplicationIntent"), "ReadOnly") {
		set("applicationintent", "ReadOnly")
	}
	for _, name := range []string{"charset", "tds_version", "autocommit", "MARS_Connection", "LongAsMax", "odbc_autotranslate"} {
		url.Take(name) // These concern only the drivers that Python uses.
	}
	err := cmp.Or(secure(url, driver, settings), authenticate(url, address, settings))
	address.RawQuery = settings.Encode()
	return address, cmp.Or(err, url.Done())
}

// locate reads [tcp:]host[\instance][,port], where a colon may stand for the comma.
func locate(server, defaultInstance, defaultPort string) *neturl.URL {
	server, port, _ := strings.Cut(strings.TrimPrefix(server, "tcp:"), ",")
	parsed := neturl.URL{Host: server}
	host, instance, _ := strings.Cut(parsed.Hostname(), `\`)
	instance, port = cmp.Or(instance, defaultInstance), cmp.Or(strings.TrimSpace(port), parsed.Port(), defaultPort)
	if host = cmp.Or(host, "localhost"); port == "" && instance != "" {
		return &neturl.URL{Scheme: "sqlserver", Host: host, Path: "/" + instance} // The browser service knows its port.
	}
	return &neturl.URL{Scheme: "sqlserver", Host: net.JoinHostPort(host, cmp.Or(port, "1433"))}
}

// encryptsByDefault matches the names of Microsoft's ODBC drivers from version 18 on.
var encryptsByDefault = regexp.MustCompile(`(?i)(driver |msodbcsql-?)(1[89]|[2-9]\d)`)

// secure gives TLS the defaults of the ODBC driver that the URL names.
func secure(url *sqlsource.URL, driver string, settings neturl.Values) error {
	pinned := settings.Has("certificate") || settings.Has("servercertificate") || settings.Has("hostnameincertificate")
	encrypt := strings.ToLower(url.Take("Encrypt"))
	if encrypt == "" && (pinned || settings.Has("tlsmin") || encryptsByDefault.MatchString(driver)) {
		encrypt = "yes"
	}
	loginOnly := false
	switch encrypt {
	case "", "no", "false", "optional", "0":
		encrypt, loginOnly = "no", true
	case "yes", "true", "mandatory", "1", "strict", "disable":
	default:
		return errors.New("the URL option 'Encrypt' must be yes, no, strict or disable")
	}
	switch settings.Get("tlsmin") {
	case "", "1.0", "1.1", "1.2", "1.3":
	default: // The driver would ignore it.
		return errors.New("the URL option 'tlsmin' must be 1.0, 1.1, 1.2 or 1.3")
	}
	trust := url.TakeBool(loginOnly && !pinned, "TrustServerCertificate", "trust server certificate")
	if pinned && (trust || encrypt == "disable") {
		return errors.New("the URL both says how to check the server's certificate and turns the check off")
	}
	settings.Set("encrypt", encrypt)
	settings.Set("trustservercertificate", strconv.FormatBool(trust))
	return nil
}

func authenticate(url *sqlsource.URL, address *neturl.URL, settings neturl.Values) error {
	user := cmp.Or(url.Take("uid", "user", "user id"), url.User)
	password := cmp.Or(url.Take("pwd", "password"), url.Password, os.Getenv("SQLCMDPASSWORD"))
	url.Hide(password)
	method := url.Take("Authentication", "fedauth")
	trusted := url.TakeBool(user == "" && method == "", "Trusted_Connection")
	switch {
	case trusted && runtime.GOOS != "windows":
		return errors.New(`a trusted connection works only on Windows; give a user, who may be DOMAIN\user, and a password`)
	case trusted:
		return nil
	case method != "" && !strings.EqualFold(method, "SqlPassword"):
		settings.Set("fedauth", method)
		settings.Set("applicationclientid", url.Take("applicationclientid"))
		if settings.Get("encrypt") == "no" { // ODBC drivers check the certificate before they send a token.
			settings.Set("encrypt", "yes")
			settings.Set("trustservercertificate", "false")
		}
	}
	if user != "" {
		address.User = neturl.UserPassword(user, password)
	}
	return nil
}
