//go:build !amd64 || purego

package distinct

import "github.com/schemascope/schemascope/batch"

func (t *shortTable) lookUp(views []batch.View, classes []Class, missed *[stride]uint16) int {
	return t.lookUpPortable(views, classes, missed)
}
