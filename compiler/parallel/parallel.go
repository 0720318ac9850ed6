// Package parallel spreads independent steps over every core.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work once for each item, and returns when all have finished.
func Each[T any](items []T, work func(i int, item T)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				work(i, items[i])
			}
		})
	}
	workers.Wait()
}

// Map converts every item, and keeps their order. The error is that of the first item that has one.
func Map[In, Out any](items []In, convert func(In) (Out, error)) ([]Out, error) {
	results, failures := make([]Out, len(items)), make([]error, len(items))
	Each(items, func(i int, item In) { results[i], failures[i] = convert(item) })
	return results, cmp.Or(failures...)
}
