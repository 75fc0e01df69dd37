package mssql

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	neturl "net/url"
	"runtime"
	"strings"
	"testing"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/msdsn"

	"github.com/schemascope/schemascope/internal/testserver"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/sqlsource"
	"github.com/schemascope/schemascope/readers/internal/sqltest"
)

// understood says what the driver makes of a URL, once it is translated.
func understood(text string) (string, error) {
	url, err := sqlsource.ParseURL(text)
	if err != nil {
		return "", err
	}
	address, err := configure(url)
	if err != nil {
		return "", err
	}
	config, err := msdsn.Parse(address.String())
	if err != nil {
		return "", err
	}
	encryption := map[msdsn.Encryption]string{
		msdsn.EncryptionOff: "login", msdsn.EncryptionRequired: "all", msdsn.EncryptionStrict: "strict", msdsn.EncryptionDisabled: "none",
	}
	got := fmt.Sprintf(`%s:%s %s\%s:%d %s %s`, config.User, config.Password, config.Host, config.Instance, config.Port, config.Database, encryption[config.Encryption])
	if config.TLSConfig != nil && !config.TLSConfig.InsecureSkipVerify {
		got += " checks " + config.TLSConfig.ServerName
	}
	if config.ReadOnlyIntent {
		got += " replica"
	}
	return got, nil
}

func TestURLs(t *testing.T) {
	t.Setenv("SQLCMDPASSWORD", "outside")
	const v17, v18 = "?driver=ODBC+Driver+17+for+SQL+Server", "?driver=ODBC+Driver+18+for+SQL+Server"
	whole := neturl.QueryEscape("Driver={ODBC Driver 18 for SQL Server};Server=tcp:db,1444; Database=shop;Uid=app;Pwd={a;b}}c};Connection Timeout=30;")
	for text, want := range map[string]string{
		"mssql+pyodbc://user:pw@host/shop" + v18:                              `user:pw host\:1433 shop all checks host`,
		"mssql+pyodbc://u:p@db/shop" + v18 + "&TrustServerCertificate=yes":    `u:p db\:1433 shop all`,
		"mssql+pyodbc://u:p@db/shop" + v18 + "&Encrypt=no":                    `u:p db\:1433 shop login`,
		"mssql+pyodbc://u:p@db:99/shop" + v17:                                 `u:p db\:99 shop login`,
		"mssql+pyodbc://u:p@db,99/shop" + v17 + "&Encrypt=yes":                `u:p db\:99 shop all checks db`,
		"mssql+pyodbc://u:p@db/shop" + v17 + "&HostNameInCertificate=other":   `u:p db\:1433 shop all checks other`,
		"mssql+pyodbc:///?odbc_connect=" + whole:                              `app:a;b}c db\:1444 shop all checks db`,
		`mssql+pymssql://CORP\u:p%40%2F@db\EXPRESS/shop?charset=utf8`:         `CORP\u:p@/ db\EXPRESS:0 shop login`,
		"mssql://u@[::1]/shop?encrypt=strict&applicationintent=readonly":      `u:outside ::1\:1433 shop strict checks ::1 replica`,
		"sqlserver://u:p@db/EXPRESS?database=shop&encrypt=disable":            `u:p db\EXPRESS:0 shop none`,
		"mssql://u:p@db/shop?Authentication=ActiveDirectoryServicePrincipal":  `u:p db\:1433 shop all checks db`,
		"mssql://u:p@db/shop?Authentication=SqlPassword&Trusted_Connection=0": `u:p db\:1433 shop login`,
	} {
		if got, err := understood(text); got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestRefusedURLs(t *testing.T) {
	refused := map[string]string{
		"mssql+pyodbc://u:p@source":                                      "ODBC data source",
		"mssql://u:p@db/shop?ColumnEncryption=Enabled":                   "'ColumnEncryption' is not supported",
		"mssql://u:p@db/shop?Encrypt=perhaps":                            "'Encrypt' must be",
		"mssql://u:p@db/shop?tlsmin=1.4":                                 "'tlsmin' must be",
		"mssql://u:p@db/shop?certificate=a.pem&TrustServerCertificate=1": "turns the check off",
		"mssql://u:p@db/shop?Encrypt=yes&odbc_connect=Encrypt%3Dno":      "two values",
		"mssql:///?odbc_connect=Pwd%3D%7Bopen":                           "name=value",
	}
	if runtime.GOOS != "windows" {
		refused["mssql://db/shop?Trusted_Connection=yes"] = "only on Windows"
	}
	for text, want := range refused {
		if _, err := understood(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", text, err, want)
		}
	}
}

func TestAServerWithoutEncryptionIsRefused(t *testing.T) {
	address := testserver.Listen(t, func(conn net.Conn) {
		header := make([]byte, 8)
		_, _ = io.ReadFull(conn, header)
		_, _ = io.CopyN(io.Discard, conn, int64(binary.BigEndian.Uint16(header[2:]))-8)
		// The answer to PRELOGIN has one option: encryption is not available.
		_, _ = conn.Write([]byte{4, 1, 0, 15, 0, 0, 1, 0, 1, 0, 6, 0, 1, 0xff, 2})
	})
	_, err := readers.Open(t.Context(), "mssql+pyodbc://app:hunter2@"+address+"/shop?driver=ODBC+Driver+18+for+SQL+Server", readers.Options{})
	if err == nil || !strings.Contains(err.Error(), "does not support encryption") {
		t.Fatalf("got the error %v", err)
	}
}

func TestSQL(t *testing.T) {
	table := sqltest.Table{Dialect: dialect, Namespace: "dbo", Name: "a]b", Columns: []string{"n money", "s char", "id uniqueidentifier"}}
	const text = "RTRIM(CAST([s] AS nvarchar(max)))"
	if got, want := table.Sample(t, 5), "SELECT TOP (5) [n], "+text+", LOWER(CAST([id] AS char(36))) FROM [dbo].[a]]b]"; got[0] != want {
		t.Errorf("got %s, want %s", got, want)
	}
	totals := table.Totals(t)[0]
	for _, want := range []string{"count_big(*)", "count_big(DISTINCT CAST(" + text + " AS varbinary(max)) + 0x01)", "count_big(DISTINCT [id])", "min([n])"} {
		if !strings.Contains(totals, want) {
			t.Errorf("%s lacks %s", totals, want)
		}
	}
}

func TestCauses(t *testing.T) {
	for number, want := range map[int32]sqlsource.Cause{208: sqlsource.Missing, 229: sqlsource.OtherCause, 245: sqlsource.BadValue} {
		if got := causeOf(fmt.Errorf("wrapped: %w", mssql.Error{Number: number})); got != want {
			t.Errorf("error %d: got %v, want %v", number, got, want)
		}
	}
}
