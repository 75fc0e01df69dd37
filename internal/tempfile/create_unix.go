//go:build !windows

package tempfile

import (
	"errors"
	"os"
)

// Create returns a private file that vanishes however the process ends.
func Create(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, "schemascope-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
