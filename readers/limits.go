package readers

import "fmt"

// The refusals of input that is past a limit.
var (
	ErrTooManyColumns = fmt.Errorf("more columns than the limit of %d", MaxColumns)
	ErrRecordTooLong  = fmt.Errorf("a record is longer than the limit of %d MiB", MaxRecordBytes>>20)
	ErrTooDeep        = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
)
