package pipeline

import (
	"context"
	"slices"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/kernels"
	"github.com/schemascope/schemascope/kernels/classify"
	"github.com/schemascope/schemascope/kernels/distinct"
	"github.com/schemascope/schemascope/readers"
)

// pushdown has a database count one table.
//
// The database gives each column's totals and a few witnesses, such as its least
// and greatest value. Where the kernel finds that these decide the column's type
// and misfits, they stand in for all its rows. Otherwise each distinct value goes
// through the kernel, weighted by its rows. No type rule is written in SQL.
type pushdown struct {
	readers.Aggregator
	worker *worker
	// counted holds what only the database knows of each column that was read.
	counted map[string]*countedColumn
}

type countedColumn struct {
	index  int
	config *kernels.Config
	readers.Totals
	// witnessed is set if witnesses stood in for the values, so that Distinct holds.
	witnessed bool
}

// pushDown observes a table in its database.
func (r *run) pushDown(ctx context.Context, p *plan, table readers.Aggregable) (o *Observation, err error) {
	w := r.newWorker(p)
	defer w.release()
	streamKey := false
	err = table.Aggregate(ctx, p.request(1, 0).Declared, func(aggregator readers.Aggregator) error {
		d := &pushdown{aggregator, w, map[string]*countedColumn{}}
		if o, err = d.observe(ctx, r.threads); err != nil {
			return err
		}
		streamKey, err = d.countKey(ctx, o)
		return err
	})
	if err != nil || !streamKey {
		return o, err
	}
	if o, err = r.scan(ctx, newPlan(p.Job, r.Options, readers.Rows)); err == nil {
		o.Notes = append(o.Notes, "the rows were streamed, since a column of the composite key holds a null token")
	}
	return o, err
}

func (d *pushdown) observe(ctx context.Context, threads int) (*Observation, error) {
	w, columns := d.worker, d.Columns()
	asks := d.ask(columns)
	rows, totals, err := d.Totals(ctx, asks)
	if err != nil {
		return nil, err
	}
	for i, ask := range asks {
		column := d.counted[columns[ask.Column].Name]
		column.Totals = totals[i]
		if err := d.feed(ctx, column); err != nil {
			return nil, err
		}
		rows = max(rows, column.Values+column.Nulls)
	}
	if err := w.add(&batch.Batch{Partial: true, Counted: rows}); err != nil {
		return nil, err
	}
	nowhere := func(batch.Position) batch.Location { return batch.Location{} }
	o, err := reduce(ctx, w.plan, []*worker{w}, readers.Summary{Columns: columns, Locate: nowhere}, threads)
	if err != nil {
		return nil, err
	}
	d.amend(o)
	return o, nil
}

func (d *pushdown) ask(columns []batch.Column) (asks []readers.Ask) {
	p := d.worker.plan
	for i, column := range columns {
		if p.need(column) != readers.Skip {
			config := p.config(p.candidates(column, false))
			d.counted[column.Name] = &countedColumn{index: i, config: config}
			asks = append(asks, readers.Ask{
				Column: i, Tokens: config.NullTokens, Estimate: config.Distinct == distinct.Approx,
				Distinct: config.Distinct != distinct.None && !needsEveryValue(p.options),
			})
		}
	}
	return asks
}

func needsEveryValue(options Options) bool {
	return options.Details || options.Distinct == DistinctSampled
}

// feed sends a column's witnesses to its kernel if they will do, or else its values.
func (d *pushdown) feed(ctx context.Context, column *countedColumn) error {
	if column.Values == 0 {
		return nil
	}
	deciding, err := d.decidingWitnesses(ctx, column)
	if err != nil {
		return err
	}
	if column.witnessed = len(deciding) > 0; !column.witnessed {
		column.Values = 0
		column.Nulls, err = d.Values(ctx, column.index, nil, d.adding(&column.Values))
		return err
	}
	var fed int64
	if column.MayHoldTokens {
		if err := d.feedTokens(ctx, column, &fed); err != nil {
			return err
		}
	}
	// Each witness stands for one row, and the last for all that are left.
	add, index := d.adding(&fed), -1
	err = column.Witnesses(func(b *batch.Batch) error {
		if index++; !slices.Contains(deciding, index) || fed >= column.Values {
			return nil
		}
		if b.Weights = []int64{1}; index == deciding[len(deciding)-1] {
			b.Weights[0] = column.Values - fed
		}
		return add(b)
	})
	column.Values = fed
	return err
}

// adding returns an emit that feeds the worker, and adds up the weights.
func (d *pushdown) adding(total *int64) readers.Emit {
	return func(b *batch.Batch) error {
		for _, weight := range b.Weights {
			*total += weight
		}
		return d.worker.add(b)
	}
}

// decidingWitnesses returns the indexes of the witnesses that can stand in for the
// column, or none.
func (d *pushdown) decidingWitnesses(ctx context.Context, column *countedColumn) (deciding []int, err error) {
	options, config := d.worker.plan.options, column.config
	isText := column.Coverage == readers.Sampled
	if needsEveryValue(options) || isText && config.Declared != 0 {
		return nil, nil
	}
	index, shared := -1, classify.All
	err = column.Witnesses(func(b *batch.Batch) error {
		index++
		tally, err := d.tally(ctx, config, b)
		// One value of no other type makes text a string, whatever the rest are.
		if shared &= tally.Mask(); !isText || !tally.Mask().Has(config.Wanted&classify.Spellings) {
			deciding = append(deciding, index)
		}
		return err
	})
	// Numbers differ in which of these types they fit, so misfits must be counted.
	telling := config.Declared & (classify.Numbers | classify.Booleans)
	if column.Coverage == readers.Bounding && telling != 0 && !shared.Has(telling) {
		return nil, err
	}
	return deciding, err
}

// feedTokens feeds the values that may be null tokens, and takes those that are off
// the distinct count.
func (d *pushdown) feedTokens(ctx context.Context, column *countedColumn, fed *int64) error {
	add := d.adding(fed)
	_, err := d.Values(ctx, column.index, column.config.NullTokens, func(b *batch.Batch) error {
		eachOnce := *b
		eachOnce.Weights = nil
		tally, err := d.tally(ctx, column.config, &eachOnce)
		if err != nil {
			return err
		}
		column.Distinct -= int64(b.Rows) - tally.Count()
		return add(b)
	})
	return err
}

// tally classifies one batch on its own.
func (d *pushdown) tally(ctx context.Context, config *kernels.Config, b *batch.Batch) (kernels.Tally, error) {
	uncounted := *config
	uncounted.Distinct = distinct.None
	column := d.worker.kernels.NewColumn(&uncounted)
	defer column.Release()
	if err := column.Update(b, 0, len(b.Layout.Columns)); err != nil {
		return nil, err
	}
	results, err := kernels.Finish(ctx, [][]*kernels.Column{{column}}, 1)
	if err != nil {
		return nil, err
	}
	return results[0].Tally, nil
}

// amend puts the database's counts where the kernels saw only witnesses.
func (d *pushdown) amend(o *Observation) {
	changed := false
	for _, observed := range o.Columns {
		column := d.counted[observed.Name]
		if column == nil {
			continue
		}
		if values := observed.Tally.Count(); column.witnessed && column.config.Distinct != distinct.None {
			observed.Distinct = distinct.Result{Count: min(max(column.Distinct, 1), values), Approximate: column.Estimated}
		}
		// Rows that came or went between two queries are no nulls.
		unseen := o.Rows - column.Values - column.Nulls
		observed.Nulls -= unseen
		changed = changed || unseen != 0
	}
	if changed {
		o.Notes = append(o.Notes, "the table changed between two queries, so its columns were counted at different moments")
	}
}

// countKey counts the tuples of a composite key. It reports true instead if the
// database cannot, since it does not know which values are null tokens.
func (d *pushdown) countKey(ctx context.Context, o *Observation) (needsRows bool, err error) {
	p := d.worker.plan
	matched := o.Match(p.fields)
	var columns []int
	for _, field := range p.key {
		if matched[field] == nil {
			return false, nil
		}
		column := d.counted[matched[field].Name]
		needsRows = needsRows || matched[field].Nulls > column.Nulls
		columns = append(columns, column.index)
	}
	if len(columns) == 0 || needsRows {
		return needsRows, nil
	}
	rows, different, err := d.Tuples(ctx, columns)
	o.key = &kernels.Result{Tally: kernels.Tally{{Count: rows}}, Distinct: distinct.Result{Count: different}}
	return false, err
}
