package classify

import "strings"

// ISO is the name of the plain spellings.
const ISO = "iso"

// Format returns the name by which a schema declares the spelling.
func (s Spelling) Format() string {
	switch {
	case Plain.Has(s.Mask()) || s == String:
		return ISO
	case Numbers.Has(s.Mask()):
		name := "1234"
		if group := punctuations[s].group; group != 0 {
			name = "1" + string(rune(group)) + "234"
		}
		if mark := punctuations[s].mark; mark != 0 {
			name += string(rune(mark)) + "5"
		}
		return name
	case s == time12:
		return "hh:mm AM"
	case s >= datetime12:
		return dateLayouts[s-datetime12] + " hh:mm AM"
	case s == datetime24:
		return dateLayouts[yearDash] + "[ hh:mm]"
	case s > datetime24:
		return dateLayouts[s-datetime24] + " hh:mm"
	case s == zonedDatetime:
		return dateLayouts[yearDash] + " hh:mm+zz"
	}
	return dateLayouts[s-ISODate]
}

// ParseFormat returns the spellings that a declared format allows. They span
// the related types, so that "1,234" suits a float and "DD.MM.YYYY" a datetime.
func ParseFormat(name string) (Mask, bool) {
	name = strings.TrimSpace(name)
	switch {
	case name == "":
		return 0, false
	case strings.EqualFold(name, ISO), strings.EqualFold(name, dateLayouts[yearDash]),
		strings.EqualFold(name, dateLayouts[yearDash]+" hh:mm"):
		return Plain, true
	}
	for spelling := range (Spellings &^ Plain).Each() {
		if strings.EqualFold(name, spelling.Format()) {
			return spelling.related(), true
		}
	}
	return 0, false
}

func (s Spelling) related() Mask {
	switch {
	case Integers.Has(s.Mask()):
		return byGroup[punctuations[s].group]
	case Floats.Has(s.Mask()):
		return s.Mask() | byGroup[punctuations[s].group]&Integers
	case Dates.Has(s.Mask()):
		return inAnyClock(1 << (s - ISODate))
	case datesAsDatetimes.Has(s.Mask()):
		return s.Mask() | 1<<(ISODate+(s-datetime24)%layouts)
	}
	return s.Mask()
}

// inAnyClock returns the spellings of some date layouts, with and without a time.
func inAnyClock(layouts Mask) Mask {
	return layouts<<ISODate | layouts<<datetime24 | layouts<<datetime12
}
