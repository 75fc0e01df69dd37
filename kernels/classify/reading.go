package classify

// Convention is a way to settle 03/04/2024 and 1,234.
type Convention struct {
	DayFirst, DecimalComma bool
}

// Spellings returns those of the contested spellings that the convention takes.
func (c Convention) Spellings() Mask {
	dates, numbers := monthFirst, pointMarks
	if c.DayFirst {
		dates = dayFirst
	}
	if c.DecimalComma {
		numbers = commaMarks
	}
	return dates | numbers
}

// Reading is how a column is read.
type Reading struct {
	Spelling Spelling
	// Rival is another spelling that fits every value and means something else,
	// or String if there is none.
	Rival Spelling
}

var (
	dayFirst   = inAnyClock(1<<dayDash | 1<<daySlash | 1<<dayPoint)
	monthFirst = inAnyClock(1<<monthDash | 1<<monthSlash | 1<<monthPoint)
	pointMarks = byMark['.'] | byGroup[',']
	commaMarks = byMark[','] | byGroup['.']
)

// Read picks the reading of a column from the AND of its values' masks. The
// declared format's spellings, if any, are tried first, and then the plain ones.
func Read(column, format Mask, convention Convention) Reading {
	if column.Has(format & Spellings &^ Booleans) {
		column &= format | Booleans
	}
	first := column.First()
	var taken, other Mask
	switch {
	case Plain.Has(first.Mask()):
	case (dayFirst | monthFirst).Has(first.Mask()):
		if taken, other = monthFirst, dayFirst; convention.DayFirst {
			taken, other = other, taken
		}
	case (pointMarks | commaMarks).Has(first.Mask()):
		if taken, other = pointMarks, commaMarks; convention.DecimalComma {
			taken, other = other, taken
		}
	}
	if column.Has(taken) && column.Has(other) {
		return Reading{(column & taken).First(), (column & other).First()}
	}
	return Reading{first, String}
}

// Settle returns the convention that a table's unambiguous columns agree on.
// Where they are silent or disagree, fallback holds.
func Settle(readings []Reading, fallback Convention) Convention {
	var seen Mask
	for _, reading := range readings {
		if reading.Rival == String {
			seen |= reading.Spelling.Mask()
		}
	}
	if seen.Has(dayFirst) != seen.Has(monthFirst) {
		fallback.DayFirst = seen.Has(dayFirst)
	}
	if seen.Has(commaMarks) != seen.Has(pointMarks) {
		fallback.DecimalComma = seen.Has(commaMarks)
	}
	return fallback
}
