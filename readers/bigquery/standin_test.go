//go:build bigquery && cgo

package bigquery

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	api "google.golang.org/api/bigquery/v2"

	"github.com/schemascope/schemascope/internal/standin"
)

// service speaks BigQuery's REST API, in pages of three rows. The project guest
// stands for a user with few rights.
type service struct {
	*standin.Warehouse
	endpoint string
}

func serve(t *testing.T) *service {
	s, routes := &service{Warehouse: standin.Start(t, "CREATE MACRO to_json_string(v) AS coalesce(CAST(to_json(v) AS VARCHAR), 'null')")}, http.NewServeMux()
	for pattern, answer := range map[string]func(*http.Request) (any, *standin.Job){
		"GET /projects/memory/datasets": s.datasets, "GET /projects/memory/datasets/main/tables": s.tables,
		"GET /projects/memory/datasets/main/tables/{table}": s.table, "POST /projects/{billed}/jobs": s.insert,
		"GET /projects/{billed}/queries/{id}": s.results, "POST /projects/{billed}/jobs/{id}/cancel": s.cancel,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				t.Error("the client sent a token in the clear")
			}
			body, failed := answer(r)
			if failed != nil {
				status, reason := http.StatusBadRequest, "invalidQuery"
				if errors.Is(failed.Err, standin.ErrDenied) {
					status, reason = http.StatusForbidden, "accessDenied"
				} else if !failed.BadValue() {
					t.Log(failed.Err)
				}
				w.WriteHeader(status)
				body = map[string]any{"error": map[string]any{"code": status, "message": failed.Err.Error(), "errors": []api.ErrorProto{{Reason: reason}}}}
			}
			_ = json.NewEncoder(w).Encode(body)
		})
	}
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.endpoint = server.URL + "/"
	return s
}

func (s *service) url() string { return "bigquery://memory/main?endpoint=" + s.endpoint }

func (s *service) ask(statement string, args ...any) [][]any {
	job := s.Submit("", false, statement, args...)
	<-job.Done
	return job.Rows
}

func (s *service) datasets(*http.Request) (any, *standin.Job) {
	return api.DatasetList{Datasets: []*api.DatasetListDatasets{{DatasetReference: &api.DatasetReference{ProjectId: "memory", DatasetId: "main"}}}}, nil
}

func (s *service) tables(r *http.Request) (any, *standin.Job) {
	var list api.TableList
	rows := s.ask("SELECT table_name FROM information_schema.tables ORDER BY 1")
	rows, list.NextPageToken = page(rows, r)
	for _, row := range rows {
		reference := &api.TableReference{ProjectId: "memory", DatasetId: "main", TableId: row[0].(string)}
		list.Tables = append(list.Tables, &api.TableListTables{TableReference: reference})
	}
	return list, nil
}

const columnsQuery = "SELECT column_name, data_type, is_nullable FROM information_schema.columns WHERE table_name = ? ORDER BY ordinal_position"

func (s *service) table(r *http.Request) (any, *standin.Job) {
	table := api.Table{Schema: &api.TableSchema{}}
	for _, row := range s.ask(columnsQuery, r.PathValue("table")) {
		described := field(row[0].(string), row[1].(string))
		if row[2] == "NO" {
			described.Mode = "REQUIRED"
		}
		table.Schema.Fields = append(table.Schema.Fields, described)
	}
	return table, nil
}

var typeNames = map[string]string{"VARCHAR": "STRING", "DOUBLE": "FLOAT", "BLOB": "BYTES", "TIMESTAMP": "DATETIME"}

func field(name, duckType string) *api.TableFieldSchema {
	described := &api.TableFieldSchema{Name: name, Type: duckType}
	switch members, isStruct := strings.CutPrefix(duckType, "STRUCT("); {
	case strings.HasSuffix(duckType, "[]"):
		described = field(name, strings.TrimSuffix(duckType, "[]"))
		described.Mode = "REPEATED"
	case isStruct:
		described.Type = "RECORD"
		for member := range strings.SplitSeq(strings.TrimSuffix(members, ")"), ", ") {
			name, duckType, _ := strings.Cut(member, " ")
			described.Fields = append(described.Fields, field(name, duckType))
		}
	case strings.HasPrefix(duckType, "DECIMAL"):
		described.Type = "BIGNUMERIC"
		_, _ = fmt.Sscanf(duckType, "DECIMAL(%d,%d)", &described.Precision, &described.Scale)
	case strings.Contains(duckType, "INT"):
		described.Type = "INTEGER"
	case typeNames[duckType] != "":
		described.Type = typeNames[duckType]
	}
	return described
}

func (s *service) insert(r *http.Request) (any, *standin.Job) {
	var job api.Job
	_ = json.NewDecoder(r.Body).Decode(&job)
	s.Submit(job.JobReference.JobId, r.PathValue("billed") == "guest", standin.Requote(job.Configuration.Query.Query, "\\`"))
	job.Status = &api.JobStatus{State: "RUNNING"}
	return job, nil
}

func (s *service) cancel(r *http.Request) (any, *standin.Job) {
	s.Job(r.PathValue("id")).Cancel()
	return api.JobCancelResponse{}, nil
}

func (s *service) results(r *http.Request) (any, *standin.Job) {
	job := s.Job(r.PathValue("id"))
	select {
	case <-job.Done:
	case <-r.Context().Done():
		return nil, nil
	}
	if job.Err != nil {
		return nil, job
	}
	result := api.GetQueryResultsResponse{JobComplete: true, Schema: &api.TableSchema{}, TotalRows: uint64(len(job.Rows))}
	for i, name := range job.Types {
		result.Schema.Fields = append(result.Schema.Fields, field(fmt.Sprint("f", i), name))
	}
	rows, next := page(job.Rows, r)
	result.PageToken = next
	for _, values := range rows {
		row := &api.TableRow{}
		for _, value := range values {
			if data, ok := value.([]byte); ok {
				value = base64.StdEncoding.EncodeToString(data)
			} else if value != nil {
				value = fmt.Sprint(value)
			}
			row.F = append(row.F, &api.TableCell{V: value})
		}
		result.Rows = append(result.Rows, row)
	}
	return result, nil
}

func page(rows [][]any, r *http.Request) (_ [][]any, next string) {
	const size = 3
	first, _ := strconv.Atoi(r.URL.Query().Get("pageToken"))
	if first+size >= len(rows) {
		return rows[first:], ""
	}
	return rows[first : first+size], strconv.Itoa(first + size)
}
