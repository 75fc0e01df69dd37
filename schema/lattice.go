package schema

// IsNumeric reports whether t is Integer, Float or Decimal.
func (t Type) IsNumeric() bool { return t == Integer || t == Float || t == Decimal }

// IsTemporal reports whether t is Date, Time or Datetime.
func (t Type) IsTemporal() bool { return t == Date || t == Time || t == Datetime }

// IsComparable reports whether values of the two types can be compared: they are
// of one type, both numeric, both temporal, or one is Null or Unknown.
func (t Type) IsComparable(other Type) bool {
	return t == other || t.isVoid() || other.isVoid() ||
		t.IsNumeric() && other.IsNumeric() || t.IsTemporal() && other.IsTemporal()
}

// Coerce returns the narrowest type that holds both. Integer widens to Float and
// then Decimal, Date and Time to Datetime, and types with nothing in common to
// String. It is commutative and associative.
func (t Type) Coerce(other Type) Type {
	switch {
	case t == other || other == Unknown:
		return t
	case t.isVoid():
		return other
	case other == Null:
		return t
	case t.IsNumeric() && other.IsNumeric():
		return max(t, other)
	case t.IsTemporal() && other.IsTemporal():
		return Datetime
	default:
		return String
	}
}

func (t Type) isVoid() bool { return t == Null || t == Unknown }
