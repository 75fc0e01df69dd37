// Package bigquery reads Google BigQuery, by pushdown unless told otherwise. It
// needs the build tag bigquery.
package bigquery
