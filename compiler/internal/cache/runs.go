package cache

import (
	"github.com/cespare/xxhash/v2"

	"github.com/routec/routec/compiler/parallel"
)

// usualRun is the mean length of a run.
const usualRun = 128

// Runs converts a long list a run of items at a time, on every core, and spares each run that it has seen before.
// convert must depend on nothing but the run and name, and gob must be able to store what it gives.
//
// The items' ids, which must differ, decide where runs start. So adding or removing an item changes one run.
func Runs[Item, Result any](c *Results, name string, items []Item, id func(*Item) string, convert func([]Item) (Result, error)) ([]Result, error) {
	runs := Cut(items, id, usualRun)
	if c == nil {
		return parallel.Map(runs, convert)
	}
	return parallel.Map(runs, func(run []Item) (result Result, err error) {
		key, s := KeyOf("run", name, run), c.slot(name+" from "+id(&run[0]))
		s.mutex.Lock()
		defer s.mutex.Unlock()
		switch {
		case s.key == key:
			return s.made.(Result), nil
		case c.store.Get(key, &result):
			s.key, s.made, s.unsaved = key, result, nil
		default:
			if result, err = convert(run); err == nil {
				s.key, s.made, s.unsaved = key, result, result
			}
		}
		return result, err
	})
}

// Cut splits a list into runs of `usual` items on average. A hash of each item's id decides whether a run starts
// there, so adding or removing an item leaves the other runs as they were.
func Cut[Item any](items []Item, id func(*Item) string, usual uint64) [][]Item {
	var runs [][]Item
	for start, end := 0, 1; end <= len(items); end++ {
		if end == len(items) || xxhash.Sum64String(id(&items[end]))%usual == 0 {
			runs, start = append(runs, items[start:end]), end
		}
	}
	return runs
}
