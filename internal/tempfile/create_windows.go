package tempfile

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Create returns a private file that vanishes however the process ends.
func Create(dir string) (*os.File, error) {
	path := filepath.Join(cmp.Or(dir, os.TempDir()), "schemascope-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
