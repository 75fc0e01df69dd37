package schema

import (
	"strconv"
	"strings"

	"github.com/schemascope/schemascope/kernels/classify"
)

// Validate checks that there is an entity, that each has a field, that names are
// neither blank nor repeated, and that formats exist. Its error is an *Error.
func (s *Schema) Validate() error {
	if len(s.Entities) == 0 {
		return errorf("schema defines no entities")
	}
	seen := make(map[string]bool, len(s.Entities))
	for i, entity := range s.Entities {
		if strings.TrimSpace(entity.Name) == "" {
			return errorf("entity %d has an empty name", i+1)
		}
		if seen[entity.Name] {
			return errorf("duplicate entity name: %s", quote(entity.Name))
		}
		seen[entity.Name] = true
		if err := entity.validate(); err != nil {
			return err
		}
	}
	return nil
}

func (e Entity) validate() error {
	if len(e.Fields) == 0 {
		return errorf("entity %s defines no fields", quote(e.Name))
	}
	if len(e.Fields) > MaxFields {
		return errorf("entity %s has more than the limit of %d columns", quote(e.Name), MaxFields)
	}
	seen := make(map[string]bool, len(e.Fields))
	for i, field := range e.Fields {
		if strings.TrimSpace(field.Name) == "" {
			return errorf("entity %s: field %d has an empty name", quote(e.Name), i+1)
		}
		if seen[field.Name] {
			return errorf("entity %s: duplicate field name: %s", quote(e.Name), quote(field.Name))
		}
		seen[field.Name] = true
		if _, known := classify.ParseFormat(field.Format); field.Format != "" && !known {
			return errorf("entity %s: field %s: unknown format %s: use iso, or a spelling such as DD.MM.YYYY or 1.234,5",
				quote(e.Name), quote(field.Name), quote(field.Format))
		}
	}
	return nil
}

// quote puts a name in single quotes, with anything unprintable escaped.
func quote(name string) string {
	escaped := strconv.Quote(name)
	return "'" + strings.ReplaceAll(escaped[1:len(escaped)-1], `\"`, `"`) + "'"
}
