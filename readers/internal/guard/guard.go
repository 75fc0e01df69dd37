// Package guard keeps a damaged file from taking the process down through the
// Arrow library, which trusts the sizes and offsets that it reads.
package guard

import "errors"

// ErrDamaged stands in for the library's own account of damage, which may quote
// a cell.
var ErrDamaged = errors.New("the data is damaged")

// Run returns what work returns, or ErrDamaged as blame describes it if work panics.
func Run(blame func(error) error, work func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = blame(ErrDamaged)
		}
	}()
	return work()
}
