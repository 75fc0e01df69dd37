package sqlsource

import "fmt"

// NotBuilt is the error for something that lies behind a build tag.
func NotBuilt(what string) error {
	return fmt.Errorf("this build of schemascope leaves out %s; 'make build-all' builds one that has it", what)
}

// RegisterNotBuilt answers for an engine whose build tag is off.
func RegisterNotBuilt(engine string, dialects ...string) {
	Register(func(*URL) (*Database, error) { return nil, NotBuilt(engine) }, dialects...)
}
