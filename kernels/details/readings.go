package details

import (
	"github.com/schemascope/schemascope/kernels/classify"
)

// parsed is the spellings whose values have an order of their own.
const parsed = classify.Numbers | classify.Dates | classify.Datetimes | classify.Times

// A column's spelling is known only after its last row. Until then 1,234 and
// 03/04/2024 are measured under both conventions.
var conventions = [2]struct {
	spellings classify.Mask
	mark      byte
}{
	{classify.Convention{}.Spellings(), '.'},
	{classify.Convention{DayFirst: true, DecimalComma: true}.Spellings(), ','},
}

// readings is the statistics of the values as numbers or as instants.
type readings struct {
	// alive is the spellings that all values so far fit.
	alive classify.Mask
	// common has the values that mean the same under both conventions.
	common reading
	own    [len(conventions)]reading
}

// reading allocates on first use, as few columns need more than one of them.
type reading struct {
	ofNumbers  *numbers
	ofInstants *instants
}

func (r *readings) addText(value []byte, rows int64) {
	if r.alive == 0 {
		return
	}
	if neutral := r.alive &^ (conventions[0].spellings | conventions[1].spellings); neutral != 0 {
		r.common.addText(value, neutral.First(), '.', rows)
		return
	}
	for i, convention := range conventions {
		if fitting := r.alive & convention.spellings; fitting != 0 {
			r.own[i].addText(value, fitting.First(), convention.mark, rows)
		}
	}
}

func (r *reading) addText(value []byte, spelling classify.Spelling, mark byte, rows int64) {
	if classify.Numbers.Has(spelling.Mask()) {
		number := parseDecimal(value, mark)
		r.numbers().add(&number, rows)
	} else {
		r.instants().add(classify.ParseTime(value, spelling), rows)
	}
}

func (r *reading) numbers() *numbers {
	if r.ofNumbers == nil {
		r.ofNumbers = newNumbers()
	}
	return r.ofNumbers
}

func (r *reading) instants() *instants {
	if r.ofInstants == nil {
		r.ofInstants = newInstants()
	}
	return r.ofInstants
}

func (r *readings) merge(other *readings) {
	r.alive &= other.alive
	r.common.merge(other.common)
	for i := range r.own {
		r.own[i].merge(other.own[i])
	}
}

func (r *reading) merge(other reading) {
	if other.ofNumbers != nil {
		r.numbers().merge(other.ofNumbers)
	}
	if other.ofInstants != nil {
		r.instants().merge(other.ofInstants)
	}
}

func (r *readings) describe(summary *Summary, spelling classify.Spelling) {
	read := spelling.Mask()
	for i, convention := range conventions {
		if convention.spellings.Has(read) {
			r.common.merge(r.own[i])
		}
	}
	switch {
	case read.Has(classify.Numbers), read.Has(classify.Booleans) && r.alive.Has(classify.Numbers):
		r.common.numbers().describe(summary)
	case read.Has(classify.Dates):
		r.common.instants().describe(summary, dateLayout)
	case read.Has(classify.Datetimes):
		r.common.instants().describe(summary, datetimeLayout)
	case read.Has(classify.Times):
		r.common.instants().describe(summary, timeLayout)
	}
}
