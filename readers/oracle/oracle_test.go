package oracle

import (
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"net"
	neturl "net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sijms/go-ora/v2/configurations"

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
	addresses, err := configure(url)
	if err != nil {
		return "", err
	}
	config, err := configurations.ParseConfig(addresses.first)
	if err != nil {
		return "", err
	}
	if err := config.UpdateSSL(&config.Servers[0]); err != nil {
		return "", err
	}
	got := fmt.Sprintf("%s[%s]:%s %s service=%s sid=%s",
		config.UserID, config.ProxyClientName, config.Password, config.Servers[0].NetworkAddr(), config.ServiceName, config.SID)
	if config.SSL {
		got += fmt.Sprint(" TLS verify=", config.SSLVerify)
	}
	if config.DBAPrivilege == configurations.SYSDBA {
		got += " SYSDBA"
	}
	return got, nil
}

const tnsnames = `# The shop's databases.
other = (DESCRIPTION = (ADDRESS = (PROTOCOL = TCP)(HOST = wrong)(PORT = 1))(CONNECT_DATA = (SID = wrong)))
shop, SHOP.world =
  (DESCRIPTION =   # :-)
    (ADDRESS = (PROTOCOL = TCPS)(HOST = db)(PORT = 2484))
    (CONNECT_DATA = (SERVICE_NAME = shop.example)))
pinned = (DESCRIPTION = (ADDRESS = (PROTOCOL = TCPS)(HOST = db)(PORT = 1))(SECURITY = (SSL_SERVER_CERT_DN = "CN=db")))
`

func useAliases(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "tnsnames.ora"), []byte(tnsnames), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TNS_ADMIN", folder)
}

func TestURLs(t *testing.T) {
	useAliases(t)
	t.Setenv("ORACLE_PASSWORD", "outside")
	descriptor := neturl.QueryEscape("(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=db)(PORT=7))(CONNECT_DATA=(SID=XE)))")
	for text, want := range map[string]string{
		"oracle+oracledb://user:pw@host:1521/?service_name=XEPDB1": "user[]:pw host:1521 service=XEPDB1 sid=",
		"oracle+cx_oracle://u:p%40%2F#@db/XE?encoding=UTF-8":       "u[]:p@/# db:1521 service= sid=XE",
		"oracle://u[owner]@db?sid=XE&mode=SYSDBA":                  "u[owner]:outside db:1521 service= sid=XE SYSDBA",
		"oracle://u:p@db:2484?service_name=s&protocol=tcps":        "u[]:p db:2484 service=s sid= TLS verify=true",
		"oracle://u:p@db?service_name=s&SSL=true&SSL+VERIFY=false": "u[]:p db:1521 service=s sid= TLS verify=false",
		"oracle+oracledb://u:p@shop.WORLD":                         "u[]:p db:2484 service=shop.example sid= TLS verify=true",
		"oracle+oracledb://u:p@/?dsn=" + descriptor:                "u[]:p db:7 service= sid=XE",
	} {
		if got, err := understood(text); got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestRefusedURLs(t *testing.T) {
	useAliases(t)
	for text, want := range map[string]string{
		"oracle://u:p@db/XE?service_name=s":            "just one of",
		"oracle://u:p@db?service_name=s)(SERVER=x":     "is not valid",
		"oracle://u:p@db/XE?ssl_server_cert_dn=CN":     "'ssl_server_cert_dn' is not supported",
		"oracle://u:p@db/XE?ssl_server_dn_match=false": "cannot be false",
		"oracle://u:p@db/XE?protocol=udp":              "tcp or tcps",
		"oracle://u:p@db/XE?mode=king":                 "must name a privilege",
		"oracle://u:p@pinned":                          "SSL_SERVER_CERT_DN is not supported",
		"oracle://u:p@other?protocol=tcps":             "PROTOCOL=TCP",
		"oracle://u:p@db":                              "add ?service_name=NAME",
	} {
		if _, err := understood(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", text, err, want)
		}
	}
}

func TestAPathIsASIDAndThenAService(t *testing.T) {
	target, asked := regexp.MustCompile(`\((SID|SERVICE_NAME)=\w+\)`), make(chan string, 2)
	address := testserver.Listen(t, func(conn net.Conn) {
		var request []byte
		for buffer := make([]byte, 4096); !strings.HasSuffix(string(request), ")))"); {
			n, err := conn.Read(buffer)
			if request = append(request, buffer[:n]...); err != nil {
				return
			}
		}
		name, refusal := string(target.Find(request)), "(DESCRIPTION=(ERR=12514))"
		if asked <- name; strings.HasPrefix(name, "(SID") {
			refusal = "(DESCRIPTION=(ERR=12505))"
		}
		packet := append(binary.BigEndian.AppendUint16(nil, uint16(12+len(refusal))), 0, 0, 4, 0, 0, 0, 0, 0, 0, byte(len(refusal)))
		_, _ = conn.Write(append(packet, refusal...))
	})
	_, err := readers.Open(t.Context(), "oracle://app:hunter2@"+address+"/XE", readers.Options{})
	if err == nil || !strings.Contains(err.Error(), "12514") || strings.Contains(err.Error(), "hunter2") {
		t.Fatalf("got the error %v", err)
	}
	if got := <-asked + <-asked; got != "(SID=XE)(SERVICE_NAME=XE)" {
		t.Errorf("the listener was asked for %s", got)
	}
}

func TestSQL(t *testing.T) {
	table := sqltest.Table{Dialect: dialect, Namespace: "APP", Name: "Orders", Columns: []string{"N NUMBER", "AT TIMESTAMP(6) WITH TIME ZONE", "C CHAR"}}
	const query = `SELECT "N", LTRIM(TO_CHAR(SYS_EXTRACT_UTC("AT"), 'SYYYY-MM-DD HH24:MI:SS.FF9')), NVL(RTRIM("C"), SUBSTR("C", 1, 1)) FROM "APP"."Orders"`
	if got, want := table.Sample(t, 5), []string{"SET TRANSACTION READ ONLY", query + " WHERE ROWNUM <= 5", "ROLLBACK"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValues(t *testing.T) {
	const long = "1234567890123456789012345678901234567"
	table := sqltest.Table{
		Dialect: dialect, Namespace: "APP", Name: "T",
		Columns: []string{"ID NUMBER(0)", "WHOLE NUMBER", "PRICE NUMBER(2)", "DAY DATE", "NOTE CLOB", "BYTES LONG RAW"},
		Rows: [][]driver.Value{
			{long + "1", "5", "5", "-0044-03-15 00:00:00", "12", []byte("12")},
			{long + "2", "70", "7", "0044-03-15 10:30:00", nil, nil},
		},
	}
	var got []string
	for _, field := range table.Report(t).Fields {
		got = append(got, fmt.Sprint(field.DistinctCount, " ", field.InferredType))
	}
	if want := []string{"2 integer", "2 integer", "2 float", "2 datetime", "1 integer", "1 string"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
