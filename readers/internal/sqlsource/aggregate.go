package sqlsource

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
)

// aggregable is a table that is counted by pushdown.
type aggregable struct{ *table }

func (t aggregable) Aggregate(ctx context.Context, declared []string, work func(readers.Aggregator) error) error {
	if err := t.confirmDeclared(ctx, declared); err != nil {
		return err
	}
	count := cmp.Or(t.source.Pushdown.Count, "count")
	return t.explain(ctx, t.source.pool.transaction(ctx, func(conn Conn) error {
		return work(&aggregator{t.table, conn, Template(count + "({})")})
	}))
}

type aggregator struct {
	*table
	conn  Conn
	count Template
}

func (a *aggregator) Columns() []batch.Column { return a.batchColumns() }

// selectList is the aggregates of one query, and what to do with the value of each.
type selectList struct {
	expressions []string
	uses        []func(driver.Value) error
}

func (l *selectList) add(expression string, use func(driver.Value) error) {
	// Some engines refuse a result with two columns of one name.
	l.expressions = append(l.expressions, fmt.Sprintf("%s AS schemascope_%d", expression, len(l.uses)))
	l.uses = append(l.uses, use)
}

func (l *selectList) addCount(expression string, into *int64) {
	l.add(expression, func(value driver.Value) (err error) {
		*into, err = countOf(value)
		return err
	})
}

// countOf takes NULL, which some engines give for an empty column, as zero.
func countOf(value driver.Value) (int64, error) {
	if count, ok := value.(int64); ok {
		return count, nil
	}
	text, _ := textOf(value)
	return strconv.ParseInt(cmp.Or(text, "0"), 10, 64)
}

func (a *aggregator) run(ctx context.Context, statement string, list *selectList) error {
	answered := false
	err := a.conn.Query(ctx, Query{SQL: statement}, func(values []driver.Value) error {
		answered = true
		for i, use := range list.uses {
			if err := use(values[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && !answered {
		return errors.New("the database gave no answer to a count")
	}
	return err
}

func (a *aggregator) Totals(ctx context.Context, asks []readers.Ask) (int64, []readers.Totals, error) {
	totals, group := make([]readers.Totals, len(asks)), cmp.Or(a.source.Pushdown.MaxColumns, 100)
	var mostRows int64
	for first := 0; first == 0 || first < len(asks); first += group {
		var list selectList
		var rows int64
		list.addCount(a.count.Of("*"), &rows)
		end := min(first+group, len(asks))
		for i := first; i < end; i++ {
			a.sumUp(&list, asks[i], &totals[i])
		}
		if err := a.run(ctx, a.selecting(list.expressions), &list); err != nil {
			return 0, nil, err
		}
		for i := first; i < end; i++ {
			totals[i].Nulls = rows - totals[i].Values
		}
		mostRows = max(mostRows, rows)
	}
	return mostRows, totals, nil
}

func (a *aggregator) sumUp(list *selectList, ask readers.Ask, totals *readers.Totals) {
	column, pushdown := a.columns[ask.Column], a.source.Pushdown
	list.addCount(a.count.Of(column.key()), &totals.Values)
	if ask.Distinct {
		distinct := cmp.Or(pushdown.Distinct, Template(a.count.Of("DISTINCT {}")))
		if totals.Estimated = ask.Estimate && pushdown.Estimate != "" && column.Type.Kind != Bool; totals.Estimated {
			distinct = pushdown.Estimate
		}
		list.addCount(distinct.Of(column.key()), &totals.Distinct)
	}
	if len(ask.Tokens) > 0 && column.Type.Kind == Text {
		list.add(a.count.Of("CASE WHEN "+holdsAny(column, ask.Tokens)+" THEN 1 ELSE NULL END"), func(value driver.Value) error {
			count, err := countOf(value)
			totals.MayHoldTokens = count > 0
			return err
		})
	}
	a.callWitnesses(list, column, totals)
}

// standIns are witnesses for the kinds whose values all have one type, and which
// an engine may be unable to order. No witness reaches a report.
var standIns = map[Kind]string{
	Bool: "true", Float: "0.5", Date: "2000-01-01", Timestamp: "2000-01-01 00:00:01", Time: "00:00:01",
	JSON: "{}", NormalJSON: "{}", Object: "{}", List: "[]", Opaque: "\x00", UUID: "\x00",
}

func (a *aggregator) callWitnesses(list *selectList, column Column, totals *readers.Totals) {
	var expressions, witnesses []string
	read := column.Type.Read
	switch column.Type.Kind {
	case Text:
		// Letters sort after digits, so the greatest nearly always proves a string.
		totals.Coverage = readers.Sampled
		expressions = []string{"min(" + column.read() + ")", "max(" + column.read() + ")"}
	case Int, Decimal:
		totals.Coverage = readers.Bounding
		expressions = []string{read.Of("min(" + column.sql + ")"), read.Of("max(" + column.sql + ")")}
		if fraction := column.Type.Fraction; fraction != "" {
			expressions = append(expressions, read.Of("min(CASE WHEN "+fraction.Of(column.sql)+" THEN "+column.sql+" END)"))
		}
	default:
		totals.Coverage = readers.Uniform
		witnesses = []string{standIns[column.Type.Kind]}
	}
	for _, expression := range expressions {
		list.add(expression, func(value driver.Value) error {
			if text, valid := textOf(value); valid && !slices.Contains(witnesses, text) {
				witnesses = append(witnesses, text)
			}
			return nil
		})
	}
	totals.Witnesses = func(emit readers.Emit) error {
		sink := newPartialSink(column, emit)
		for _, witness := range witnesses[:min(int64(len(witnesses)), totals.Values)] {
			if err := cmp.Or(sink.Set(0, witness), sink.EndRow(), sink.Flush()); err != nil {
				return err
			}
		}
		return nil
	}
}

func newPartialSink(column Column, emit readers.Emit) *Sink {
	return NewSink([]Column{column}, func(b *batch.Batch) error {
		b.Partial = true
		return emit(b)
	})
}

var unsafeInPattern = regexp.MustCompile(`[^A-Za-z0-9 /#.,*+=()<>-]+`)

// holdsAny is a condition that every value which holds a token meets. Characters
// that some engine would need escaped become wildcards.
func holdsAny(column Column, tokens []string) string {
	conditions := make([]string, len(tokens))
	for i, token := range tokens {
		conditions[i] = column.read() + " LIKE '%" + unsafeInPattern.ReplaceAllString(token, "%") + "%'"
	}
	return strings.Join(conditions, " OR ")
}

func (a *aggregator) Values(ctx context.Context, index int, tokens []string, emit readers.Emit) (nulls int64, err error) {
	column := a.columns[index]
	statement := a.selecting([]string{column.read(), a.count.Of("*")})
	if len(tokens) > 0 {
		statement += " WHERE " + holdsAny(column, tokens)
	}
	// Either may tell apart values that the other takes as one.
	groups := slices.Compact([]string{column.read(), column.key()})
	if a.source.Pushdown.GroupByPosition {
		groups[0] = "1"
	}
	statement += " GROUP BY " + strings.Join(groups, ", ")

	var weights []int64
	sink := newPartialSink(column, func(b *batch.Batch) error {
		b.Weights, weights = weights, weights[:0]
		return emit(b)
	})
	err = a.conn.Query(ctx, Query{SQL: statement}, func(values []driver.Value) error {
		rows, err := countOf(values[1])
		if err != nil || isNull(values[0]) {
			nulls += rows
			return err
		}
		weights = append(weights, rows)
		if err := sink.Set(0, values[0]); err != nil {
			return err
		}
		return sink.EndRow()
	})
	if err != nil {
		return 0, err
	}
	return nulls, sink.Flush()
}

func (a *aggregator) Tuples(ctx context.Context, columns []int) (rows, distinct int64, err error) {
	var keys, present []string
	for _, index := range columns {
		key := a.columns[index].key()
		keys, present = append(keys, key), append(present, "("+key+") IS NOT NULL")
	}
	groups := a.selecting([]string{a.count.Of("*") + " AS schemascope_rows"}) +
		" WHERE " + strings.Join(present, " AND ") + " GROUP BY " + strings.Join(keys, ", ")
	var list selectList
	list.addCount(a.count.Of("*"), &distinct)
	list.addCount("sum(schemascope_rows)", &rows)
	err = a.run(ctx, "SELECT "+strings.Join(list.expressions, ", ")+" FROM ("+groups+") schemascope_groups", &list)
	return rows, distinct, err
}
