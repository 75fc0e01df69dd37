package pipeline

import (
	"cmp"
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// DefaultMemoryLimit returns half of what the process may use, cgroups included.
func DefaultMemoryLimit() int64 {
	const assumed = 4 << 30
	allowed, err := memlimit.FromSystem()
	if err != nil {
		allowed = assumed
	}
	if confined, err := memlimit.FromCgroup(); err == nil {
		allowed = min(allowed, confined)
	}
	return int64(allowed / 2)
}

// HeapLimit returns what a program that is to stay under a memory limit should
// pass to debug.SetMemoryLimit. Large sets lie outside the Go heap.
func HeapLimit(memoryLimit int64) int64 {
	const heapAtRest = 12 << 20
	return heapAtRest + max(workingMemory(memoryLimit)/2, heapAtRest)
}

// workingMemory is what a limit leaves after the program's own code and runtime.
func workingMemory(limit int64) int64 {
	const program = 56 << 20
	return max(limit-program, limit/4)
}

// resources is how a run shares out the machine.
type resources struct {
	threads int
	// The rest of the working memory is for merging, and for garbage.
	sets, readers int64
}

func (o Options) resources() resources {
	const leastPerThread = 2 << 20
	limit := o.MemoryLimit
	if limit <= 0 {
		limit = DefaultMemoryLimit()
	}
	working := workingMemory(limit)
	return resources{
		threads: int(min(int64(cmp.Or(max(o.Threads, 0), runtime.GOMAXPROCS(0))), max(2, working/4/leastPerThread))),
		sets:    working / 2,
		readers: working / 5,
	}
}
