package mysql

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-sql-driver/mysql"
	"gopkg.in/ini.v1"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func configure(url *sqlsource.URL) (*mysql.Config, error) {
	if err := readOptionFile(url); err != nil {
		return nil, err
	}
	config := mysql.NewConfig()
	config.Logger = &mysql.NopLogger{}
	config.User = cmp.Or(url.Take("user"), url.User)
	config.Passwd = cmp.Or(url.Take("password", "passwd"), url.Password, os.Getenv("MYSQL_PWD"))
	url.Hide(config.Passwd)
	config.Net, config.Addr, config.DBName = "tcp", url.Address(3306), url.Path
	if socket := url.Take("unix_socket", "socket"); socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	config.Timeout = url.TakeSeconds(sqlsource.ConnectTimeout, "connect_timeout", "timeout")
	config.ReadTimeout = url.TakeSeconds(0, "read_timeout")
	config.WriteTimeout = url.TakeSeconds(0, "write_timeout")
	config.AllowCleartextPasswords = url.TakeBool(false, "allowCleartextPasswords", "enable_cleartext_plugin")
	// Text is always fetched as utf8mb4, which loses no character.
	for _, name := range []string{"charset", "collation", "use_unicode", "binary_prefix", "autocommit", "parseTime"} {
		url.Take(name)
	}
	return config, cmp.Or(secure(config, url), url.Done())
}

// secure applies the TLS options of PyMySQL, mysqlclient and the Go driver. With
// none, TLS is used if the server offers it, as MySQL's own client does.
func secure(config *mysql.Config, url *sqlsource.URL) (err error) {
	settings := sqlsource.TLS{CAFile: url.Take("ssl_ca"), CertFile: url.Take("ssl_cert"), KeyFile: url.Take("ssl_key")}
	mode := strings.ToLower(url.Take("ssl_mode", "ssl-mode", "sslmode", "tls", "ssl"))
	disabled := url.TakeBool(false, "ssl_disabled")
	verify := settings.CAFile != "" || mode == "verify_ca"
	verify = url.TakeBool(verify, "ssl_verify_cert") || verify
	checkName := url.TakeBool(verify && mode != "verify_ca", "ssl_check_hostname", "ssl_verify_identity")
	required := verify || checkName || settings.CertFile != ""

	switch mode {
	case "", "preferred":
	case "disabled", "false":
		disabled = true
	case "required", "skip-verify", "verify_ca":
		required = true
	case "verify_identity", "true":
		required, checkName = true, true
	default:
		return errors.New("the URL option 'ssl_mode' must be disabled, preferred, required, verify_ca or verify_identity")
	}
	switch {
	case disabled && required:
		return errors.New("the URL both disables TLS and asks for it")
	case disabled:
		return nil
	case checkName:
		settings.Verify = sqlsource.VerifyFull
	case verify:
		settings.Verify = sqlsource.VerifyAuthority
	default:
		settings.Verify = sqlsource.VerifyNothing
	}
	config.AllowFallbackToPlaintext = !required
	config.TLS, err = settings.Config()
	return err
}

// readOptionFile fills in what the URL leaves out from read_default_file. Without
// that option, a URL that has no password is completed from ~/.my.cnf.
func readOptionFile(url *sqlsource.URL) error {
	named, group := url.Take("read_default_file"), url.Take("read_default_group")
	if named == "" && (url.Password != "" || url.Options.Has("password")) {
		return nil
	}
	path := cmp.Or(named, "~/.my.cnf")
	if inHome, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir() // Without one there is no such file.
		path = filepath.Join(home, inHome)
	}
	text, err := os.ReadFile(path)
	if named == "" && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)) {
		return nil
	} else if err != nil {
		return err
	}
	file, err := ini.LoadSources(ini.LoadOptions{AllowBooleanKeys: true, SpaceBeforeInlineComment: true, KeyValueDelimiters: "="}, text)
	if err != nil {
		return fmt.Errorf("%s is not a valid option file", path) // The parser's error quotes the line.
	}
	options := map[string]string{}
	for _, key := range file.Section(cmp.Or(group, "client")).Keys() {
		options[strings.ReplaceAll(key.Name(), "-", "_")] = key.String()
	}
	url.User, url.Password = cmp.Or(url.User, options["user"]), cmp.Or(url.Password, options["password"])
	url.Path = cmp.Or(url.Path, options["database"])
	if url.Host == "" {
		url.Host = options["host"] + ":" + options["port"]
		if options["host"] == "" && !url.Options.Has("unix_socket") {
			url.Options.Set("unix_socket", options["socket"])
		}
	}
	if verify, set := options["ssl_verify_server_cert"]; set {
		url.Options.Set("ssl_verify_identity", verify)
	}
	for _, name := range []string{"ssl_ca", "ssl_cert", "ssl_key", "ssl_mode"} {
		if value, set := options[name]; set && !url.Options.Has(name) {
			url.Options.Set(name, value)
		}
	}
	return nil
}
