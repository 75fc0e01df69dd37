package databases

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	_ "modernc.org/sqlite"

	"github.com/schemascope/schemascope/internal/testserver"
)

func BenchmarkPostgres(b *testing.B) {
	server := testserver.Postgres(b)
	loadOrders(b, server, "timestamp")
	server.Exec(b, "VACUUM ANALYZE orders", "CHECKPOINT")
	race(b, server, "orders")
}

func BenchmarkMariaDB(b *testing.B) {
	server := testserver.MariaDB(b, "--innodb-buffer-pool-size=1G")
	loadOrders(b, server, "datetime")
	race(b, server, "orders")
}

func BenchmarkSQLite(b *testing.B) {
	path := filepath.Join(b.TempDir(), "shop.db")
	file := testserver.Connect(b, "sqlite", path+"?_pragma=synchronous(off)")
	file.URL = path
	loadOrders(b, file, "text")
	race(b, file, "orders")
}

// loadOrders makes a million orders: three columns that are nearly unique, a few of
// middling variety, some flags and some free text.
func loadOrders(b *testing.B, server *testserver.Server, timestampType string) {
	const perInsert = 2000
	rows := 1_000_000
	if testing.Short() {
		rows = 10 * perInsert
	}
	server.Exec(b, `CREATE TABLE orders (id bigint, order_uuid varchar(36), customer_id bigint, email varchar(40),
		status varchar(10), country varchar(2), amount decimal(10, 2), quantity int, discount decimal(3, 2),
		is_gift boolean, order_date date, created_at `+timestampType+`, note varchar(60))`)
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	statuses := strings.Fields("new paid shipped returned cancelled")
	words := strings.Fields("leave by the side gate ring twice before noon after six please wrap keep dry upright heavy signed second floor")
	epoch := time.Date(2019, 1, 1, 0, 0, 0, 0, time.UTC)
	var values []string
	for id := 1; id <= rows; id++ {
		customer, discount, note := random.IntN(rows/8), "NULL", "NULL"
		if random.IntN(10) < 3 {
			discount = fmt.Sprintf("0.%02d", random.IntN(40))
		}
		if random.IntN(10) < 4 {
			note = fmt.Sprintf("'%s %s, %s %s'", pick(words), pick(words), pick(words), pick(words))
		}
		values = append(values, fmt.Sprintf("(%d, '%s', %d, 'user%d@example.com', '%s', '%c%c', %d.%02d, %d, %s, %t, '%s', '%s', %s)",
			id, uuid.Must(uuid.NewRandomFromReader(source)), customer, customer, pick(statuses), 'A'+random.IntN(8), 'A'+random.IntN(8),
			random.IntN(2000), random.IntN(100), 1+random.IntN(50), discount, random.IntN(10) == 0,
			epoch.AddDate(0, 0, random.IntN(2500)).Format(time.DateOnly), epoch.Add(time.Duration(random.IntN(216e6))*time.Second).Format(time.DateTime), note))
		if len(values) == perInsert {
			server.Exec(b, "INSERT INTO orders VALUES "+strings.Join(values, ", "))
			values = values[:0]
		}
	}
}
