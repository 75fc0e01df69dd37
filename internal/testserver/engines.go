package testserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	_ "github.com/ClickHouse/clickhouse-go/v2" // Server.DB needs each engine's driver.
	"github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
)

// Postgres starts PostgreSQL. Its administrator needs no password, and other users
// do. Settings are of the form name=value.
func Postgres(t testing.TB, settings ...string) *Server {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(find(t, "initdb", "/usr/lib/postgresql/*/bin"))
	must(t, err)
	h, port := newHome(t, true), freePort(t)
	h.run(initdb, "-D", "data", "-U", "admin", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	args := []string{"-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-k", h.dir, "-F"}
	rules := h.write("rules", "host all admin 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n")
	for _, setting := range append([]string{"hba_file=" + rules}, settings...) {
		args = append(args, "-c", setting)
	}
	started := h.start(syscall.SIGQUIT, filepath.Join(filepath.Dir(initdb), "postgres"), args...)
	url := fmt.Sprintf("postgresql://admin@127.0.0.1:%d/postgres", port)
	db := openDB(t, "pgx", url)
	started.await(t, db, "SELECT 1")
	return &Server{Port: port, URL: url, DB: db}
}

// MariaDB starts MariaDB, with a database named shop. Options go to the server.
func MariaDB(t testing.TB, options ...string) *Server {
	t.Helper()
	install, program := find(t, "mariadb-install-db"), find(t, "mariadbd", "/usr/sbin")
	h := newHome(t, true)
	h.run(install, "--no-defaults", "--datadir="+h.path("data"), "--auth-root-authentication-method=normal", "--skip-test-db")
	return h.serveMySQL(program, options)
}

// MySQL is MariaDB for Oracle's MySQL.
func MySQL(t testing.TB, options ...string) *Server {
	t.Helper()
	for _, folder := range append(filepath.SplitList(os.Getenv("PATH")), "/usr/sbin") {
		// MariaDB installs a link of the same name.
		if program, err := filepath.EvalSymlinks(filepath.Join(folder, "mysqld")); err == nil && filepath.Base(program) == "mysqld" {
			h := newHome(t, true)
			h.run(program, "--no-defaults", "--datadir="+h.path("data"), "--initialize-insecure")
			return h.serveMySQL(program, append(options, "--mysqlx=OFF", "--skip-log-bin"))
		}
	}
	Missing(t, "MySQL's mysqld")
	return nil
}

func (h home) serveMySQL(program string, options []string) *Server {
	h.t.Helper()
	port, setup := freePort(h.t), h.write("setup.sql", "CREATE DATABASE shop CHARACTER SET utf8mb4;\n")
	started := h.start(os.Kill, program, append([]string{
		"--no-defaults", "--datadir=" + h.path("data"), "--innodb-flush-log-at-trx-commit=0", "--init-file=" + setup,
		"--bind-address=127.0.0.1", "--port=" + strconv.Itoa(port), "--socket=" + h.path("socket"),
	}, options...)...)
	must(h.t, mysql.SetLogger(&mysql.NopLogger{}))
	db := openDB(h.t, "mysql", fmt.Sprintf("root@tcp(127.0.0.1:%d)/shop?sql_mode='ALLOW_INVALID_DATES'", port))
	started.await(h.t, db, "SELECT 1")
	return &Server{Port: port, URL: fmt.Sprintf("mysql+pymysql://root@127.0.0.1:%d/shop", port), DB: db}
}

// ClickHouse starts ClickHouse, with the databases default and private. The user
// guest, whose password is guest-secret, may use only the first, and read only a
// thousand rows of a table.
func ClickHouse(t testing.TB) *Server {
	t.Helper()
	program := find(t, "clickhouse-server", "/usr/sbin")
	h, port, httpPort := newHome(t, true), freePort(t), freePort(t)
	const account = "<networks><ip>127.0.0.1</ip></networks><quota>default</quota>"
	users := h.write("users.xml", `<yandex><profiles><default/>
		<limited><max_rows_to_read>1000</max_rows_to_read><read_overflow_mode>break</read_overflow_mode></limited>
		</profiles><quotas><default/></quotas><users>
		<default><password/><profile>default</profile>`+account+`</default>
		<guest><password>guest-secret</password><profile>limited</profile>`+account+`<allow_databases><database>default</database></allow_databases></guest>
		</users></yandex>`)
	config := h.write("config.xml", fmt.Sprintf(`<yandex>
		<logger><level>warning</level><console>1</console></logger>
		<listen_host>127.0.0.1</listen_host><tcp_port>%d</tcp_port><http_port>%d</http_port><path>%s/</path>
		<users_config>%s</users_config><mark_cache_size>5368709120</mark_cache_size>
		</yandex>`, port, httpPort, h.dir, users))
	started := h.start(os.Kill, program, "--config-file="+config)
	db := openDB(t, "clickhouse", fmt.Sprintf("clickhouse://default@127.0.0.1:%d/default", port))
	started.await(t, db, "SELECT 1")
	server := &Server{Port: port, URL: fmt.Sprintf("clickhouse+native://default@127.0.0.1:%d/default", port), DB: db}
	// Over the native protocol, an old server leaves the values of an INSERT to the client.
	server.exec = func(ctx context.Context, statement string) error {
		return post(ctx, fmt.Sprintf("http://127.0.0.1:%d", httpPort), statement)
	}
	server.Exec(t, "CREATE DATABASE private")
	return server
}

func post(ctx context.Context, url, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return errors.New(string(answer))
	}
	return err
}
