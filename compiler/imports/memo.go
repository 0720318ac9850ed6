package imports

import "sync"

// A memo computes each key's value once. Reading a known key takes no lock, and
// computing one blocks only those who want the same key.
type memo[K comparable, V any] struct {
	cells sync.Map
}

type cell[V any] struct {
	once  sync.Once
	value V
	err   error
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	found, ok := m.cells.Load(key)
	if !ok {
		found, _ = m.cells.LoadOrStore(key, new(cell[V]))
	}
	c := found.(*cell[V])
	c.once.Do(func() { c.value, c.err = compute() })
	return c.value, c.err
}
