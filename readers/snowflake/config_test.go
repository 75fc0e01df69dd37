//go:build snowflake

package snowflake

import (
	"crypto/rand"
	"crypto/rsa"
	"database/sql/driver"
	"encoding/pem"
	"fmt"
	neturl "net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snowflakedb/gosnowflake/v2"
	"github.com/youmark/pkcs8"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
	"github.com/schemascope/schemascope/readers/internal/sqltest"
	"github.com/schemascope/schemascope/schema"
)

func configured(t *testing.T, text string) (*gosnowflake.Config, string, error) {
	t.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
	url, err := sqlsource.ParseURL(text)
	if err != nil {
		t.Fatal(err)
	}
	return configure(url)
}

func TestURLs(t *testing.T) {
	t.Setenv("SNOWFLAKE_PASSWORD", "outside")
	t.Setenv("SNOWFLAKE_TOKEN", "token")
	for text, want := range map[string]string{
		"snowflake://u:p%40+%2F@org-acct/shop/sales?warehouse=w&role=r":  "u:p@+/ SNOWFLAKE  https://org-acct.snowflakecomputing.com:443 shop.sales w r",
		"snowflake://u@xy1.eu-west-1.aws/a%2Bb":                          "u:outside SNOWFLAKE  https://xy1.eu-west-1.aws.snowflakecomputing.com:443 a+b.  ",
		"snowflake://u@a.snowflakecomputing.cn/shop?authenticator=oauth": "u:outside OAUTH token https://a.snowflakecomputing.cn:443 shop.  ",
		"snowflake://u:p@acct":                                           "a snowflake URL needs an account and a database: snowflake://user@account/database/schema",
		"snowflake://u:p@acct/shop?tlsConfigName=x":                      "the URL option 'tlsConfigName' is not supported for snowflake",
	} {
		c, namespace, err := configured(t, text)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s:%s %v %s %s://%s:%d %s.%s %s %s",
				c.User, c.Password, c.Authenticator, c.Token, c.Protocol, c.Host, c.Port, c.Database, namespace, c.Warehouse, c.Role)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestEncryptedKey(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	encrypted, err := pkcs8.MarshalPrivateKey(key, []byte("hunter2"), nil)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "key.p8")
	if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY", Bytes: encrypted}), 0o600); err != nil {
		t.Fatal(err)
	}
	url := "snowflake://u@acct/shop?private_key_file=" + neturl.QueryEscape(path)
	t.Setenv("PRIVATE_KEY_PASSPHRASE", "hunter2")
	if config, _, err := configured(t, url); err != nil || config.Authenticator != gosnowflake.AuthTypeJwt || !key.Equal(config.PrivateKey) {
		t.Errorf("the key was not taken: %v", err)
	}
	if _, _, err := configured(t, url+"&private_key_file_pwd=wrong"); err == nil || !strings.Contains(err.Error(), "cannot decrypt") {
		t.Errorf("a wrong passphrase gave %v", err)
	}
}

func TestDecimalFloatsKeepEveryDigit(t *testing.T) {
	const long = "1.000000000000000000000000000000000000"
	table := sqltest.Table{
		Dialect: dialect, Namespace: "PUBLIC", Name: "T", Columns: []string{"N DECFLOAT"},
		Rows: [][]driver.Value{{long + "1e40"}, {long + "2e40"}, {long + "2e40"}, {"1e-40"}, {"5"}},
	}
	if field := table.Report(t).Fields[0]; field.DistinctCount != 4 || field.InferredType != schema.Float {
		t.Errorf("got %+v", field)
	}
}

func TestImportLeavesNothing(t *testing.T) {
	home := t.TempDir()
	idle := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
	idle.Env = []string{"HOME=" + home, "TMPDIR=" + home, "SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true"}
	if output, err := idle.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if left, err := os.ReadDir(home); err != nil || len(left) > 0 {
		t.Errorf("the home folder holds %v, %v", left, err)
	}
}
