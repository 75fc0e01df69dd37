// Package databricks reads Databricks, by pushdown unless told otherwise. It needs
// the build tag databricks.
package databricks
