//go:build !amd64 || purego

package json

func (p *parser) run(member *key, at int) (last *key, end int) { return p.runPortable(member, at) }
