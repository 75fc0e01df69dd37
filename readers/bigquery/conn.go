//go:build bigquery

package bigquery

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cloud.google.com/go/bigquery"
	"google.golang.org/api/iterator"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// These stand for calls to the API. INFORMATION_SCHEMA is billed, and is split by region.
const (
	listDatasets = "datasets.list"
	listTables   = "tables.list"
	getTable     = "tables.get"
)

// patience bounds a call that is no query. The client would try a dead host forever.
const patience = time.Minute

type conn struct {
	client  *bigquery.Client
	project string
	job     bigquery.QueryConfig
}

func (conn) Close() error { return nil }

func (c conn) Query(ctx context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch query.SQL {
	case listDatasets:
		datasets := c.client.Datasets(brief)
		datasets.ProjectID, datasets.ListHidden = c.project, true
		return each(datasets.Next, func(dataset *bigquery.Dataset) error { return row([]driver.Value{dataset.DatasetID}) })
	case listTables:
		tables := c.client.DatasetInProject(c.project, query.Args[0]).Tables(brief)
		tables.PageInfo().MaxSize = 1000
		return each(tables.Next, func(table *bigquery.Table) error { return row([]driver.Value{table.DatasetID, table.TableID, nil}) })
	case getTable:
		return describe(brief, c.client.DatasetInProject(c.project, query.Args[0]).Table(query.Args[1]), row)
	default:
		return c.run(ctx, query.SQL, row)
	}
}

func each[T any](next func() (T, error), use func(T) error) error {
	for {
		item, err := next()
		if errors.Is(err, iterator.Done) {
			return nil
		}
		if err == nil {
			err = use(item)
		}
		if err != nil {
			return err
		}
	}
}

func describe(ctx context.Context, table *bigquery.Table, row func([]driver.Value) error) error {
	metadata, err := table.Metadata(ctx, bigquery.WithMetadataView(bigquery.BasicMetadataView))
	if err != nil {
		return err
	}
	var key []string
	if constraints := metadata.TableConstraints; constraints != nil && constraints.PrimaryKey != nil {
		key = constraints.PrimaryKey.Columns
	}
	for _, field := range metadata.Schema {
		if err := row([]driver.Value{field.Name, typeName(field), !field.Required, slices.Contains(key, field.Name), false}); err != nil {
			return err
		}
	}
	return nil
}

// typeName writes a field's type for typeOf, with a decimal's scale if it has one.
func typeName(field *bigquery.FieldSchema) string {
	switch {
	case field.Repeated:
		return "ARRAY"
	case field.Type == bigquery.RecordFieldType:
		members := make([]string, len(field.Schema))
		for i, member := range field.Schema {
			members[i] = sqlsource.QuoteWith(`"`, `"`)(member.Name) + " " + typeName(member)
		}
		return "RECORD(" + strings.Join(members, ", ") + ")"
	case field.Precision > 0:
		return fmt.Sprintf("%s(%d)", field.Type, field.Scale)
	default:
		return string(field.Type)
	}
}

func (c conn) run(ctx context.Context, statement string, row func([]driver.Value) error) error {
	query := c.client.Query("")
	query.QueryConfig = c.job
	query.Q = statement
	// An interrupt waits for the job to start, or there would be no way to stop it.
	starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), sqlsource.ConnectTimeout)
	defer cancel()
	job, err := query.Run(starting)
	if err != nil {
		return err
	}
	rows, err := job.Read(ctx)
	if err != nil {
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_ = job.Cancel(stopping) // It may have ended already.
		return err
	}
	var fetched []bigquery.Value
	values := make([]driver.Value, len(rows.Schema))
	return each(func() ([]bigquery.Value, error) {
		err := rows.Next(&fetched)
		return fetched, err
	}, func(fetched []bigquery.Value) error {
		for i, value := range fetched {
			values[i] = value
		}
		return row(values)
	})
}
