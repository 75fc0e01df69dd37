//go:build databricks && cgo

package databricks

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/schemascope/schemascope/internal/standin"
)

var functions = []string{
	"CREATE SCHEMA catalog",
	"CREATE MACRO spark_type(t) AS regexp_replace(replace(replace(replace(lower(t), 'varchar', 'string'), 'blob', 'binary'), 'ubigint', 'bigint'), '^struct\\((\\w+) (\\w+), (\\w+) (\\w+)\\)', 'struct<\\1:\\2,\\3:\\4>')",
	"CREATE MACRO format_number(n, scale) AS CAST(n AS VARCHAR)",
	"CREATE MACRO spark_json(v) AS CAST(to_json(v) AS VARCHAR)",
	"CREATE VIEW catalog.columns AS SELECT *, spark_type(data_type) AS full_data_type FROM information_schema.columns",
}

var toDuckDB = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`^SHOW SCHEMAS`), "SELECT DISTINCT schema_name FROM information_schema.schemata"},
	{regexp.MustCompile(`^SHOW TABLES IN "(\w+)"`), "SELECT table_schema, table_name, false FROM information_schema.tables WHERE table_schema = '$1'"},
	{regexp.MustCompile(`^DESCRIBE QUERY (.*)`), "SELECT column_name, spark_type(column_type), '' FROM (DESCRIBE $1)"},
	{regexp.MustCompile(`information_schema\.columns`), "catalog.columns"},
	{regexp.MustCompile(`to_json\((\S+), map\([^)]*\)\)`), "spark_json($1)"},
	{regexp.MustCompile(`CAST\(("[^"]*"|\([^)]*\)\."\w+"|spark_json\([^)]*\)) AS BINARY\)`), "encode($1)"},
	{regexp.MustCompile(`, 0\.01\)`), ")"},
}

// service speaks the Thrift protocol of Databricks, with every value as a string, in
// pages of three rows.
type service struct {
	*standin.Warehouse
	t             *testing.T
	host, catalog string
	// fetched holds the number of rows that each job has sent.
	fetched sync.Map
}

func serve(t *testing.T, catalog string) *service {
	s := &service{Warehouse: standin.Start(t, functions...), t: t, catalog: catalog}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.host = server.Listener.Addr().String()
	return s
}

func (s *service) url(token string) string {
	return "databricks://token:" + token + "@" + s.host + "?protocol=http&http_path=/sql/1.0/warehouses/1&schema=main"
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if r.URL.Path != "/sql/1.0/warehouses/1" {
		s.t.Errorf("the driver called %s", r.URL.Path)
	}
	if token != "admin-secret" && token != "guest-secret" {
		w.Header().Set("X-Databricks-Reason-Phrase", "invalid token "+token)
		w.WriteHeader(http.StatusForbidden)
		return
	}
	c := codec{thrift.NewTBinaryProtocolConf(thrift.NewStreamTransport(r.Body, w), nil), r.Context()}
	method, _, sequence, _ := c.ReadMessageBegin(c.ctx)
	request, _ := c.read(thrift.STRUCT).(record).at(1).(record)
	response := s.answer(method, request, token == "guest-secret")
	response[1] = succeeded
	_ = c.WriteMessageBegin(c.ctx, method, thrift.REPLY, sequence)
	c.write(record{0: response})
	_ = c.Flush(c.ctx)
}

var succeeded = record{1: 0}

func (s *service) answer(method string, request record, guest bool) record {
	const protocolV8 = 42248
	id, _ := request.at(1, 1, 1).(string)
	switch method {
	case "OpenSession":
		return record{2: protocolV8, 3: record{1: record{1: rand.Text()[:16], 2: ""}}}
	case "ExecuteStatement":
		id = rand.Text()[:16]
		job := s.submit(id, request, guest)
		response := record{2: record{1: record{1: id, 2: ""}, 2: 0, 3: true}}
		select { // A quick statement's outcome comes at once, and the rest is fetched.
		case <-job.Done:
			response[1281] = record{1: status(job), 2: metadata(job), 3: s.fetch(id)}
		case <-time.After(time.Second):
		}
		return response
	case "GetOperationStatus":
		return status(s.Job(id))
	case "GetResultSetMetadata":
		return metadata(s.Job(id))
	case "FetchResults":
		return s.fetch(id)
	case "CancelOperation":
		s.Job(id).Cancel()
	case "CloseSession": // It ends the session's statements, and the slow test has only one.
		s.CancelAll()
	}
	return record{}
}

func (s *service) submit(id string, request record, guest bool) *standin.Job {
	statement := standin.Requote(request[2].(string), "``")
	for _, rule := range toDuckDB {
		statement = rule.pattern.ReplaceAllString(statement, rule.with)
	}
	if statement == "SELECT current_catalog()" {
		statement = "SELECT '" + s.catalog + "'"
	}
	parameters, _ := request[1288].([]any)
	for i, parameter := range parameters {
		parameters[i] = parameter.(record).at(4, 1)
	}
	return s.Submit(id, guest, statement, parameters...)
}

func status(job *standin.Job) record {
	const running, finished, failed = 1, 2, 5
	select {
	case <-job.Done:
	default:
		return record{1: succeeded, 2: running}
	}
	state := "42601"
	switch {
	case job.Err == nil:
		return record{1: succeeded, 2: finished}
	case job.BadValue():
		state = "22018"
	case job.Missing():
		state = "42P01"
	case errors.Is(job.Err, standin.ErrDenied):
		state = "42501"
	}
	return record{1: succeeded, 2: failed, 3: state, 1281: job.Err.Error()}
}

func metadata(job *standin.Job) record {
	const stringType = 7
	columns := records()
	for i := range job.Types {
		columns.items = append(columns.items, record{1: fmt.Sprint("c", i), 2: record{1: records(record{1: record{1: stringType}})}, 3: i})
	}
	return record{1: succeeded, 2: record{1: columns}}
}

func (s *service) fetch(id string) record {
	job := s.Job(id)
	sent, _ := s.fetched.LoadOrStore(id, 0)
	first := sent.(int)
	end := min(first+3, len(job.Rows))
	s.fetched.Store(id, end)
	columns := records()
	for column := range job.Types {
		values, nulls := list{of: thrift.STRING}, byte(0)
		for i, row := range job.Rows[first:end] {
			text := fmt.Sprint(row[column])
			if data, ok := row[column].([]byte); ok {
				text = string(data)
			} else if row[column] == nil {
				nulls |= 1 << i
			}
			values.items = append(values.items, text)
		}
		columns.items = append(columns.items, record{7: record{1: values, 2: string([]byte{nulls})}})
	}
	return record{1: succeeded, 2: end < len(job.Rows), 3: record{1: int64(first), 2: records(), 3: columns}}
}
