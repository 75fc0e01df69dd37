// Package snowflake reads Snowflake, by pushdown unless told otherwise. It needs
// the build tag snowflake.
package snowflake
