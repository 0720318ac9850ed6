package imports

import (
	"sync"

	"github.com/routec/routec/compiler/internal/footprint"
)

// A Memo computes each key's value once. Reading a known key takes no lock, and
// computing one blocks only those who want the same key. The zero value is ready.
//
// Whatever routes or entries share, and files decide, belongs in a Memo: it passes on
// what was read to each of them, and without that the build cache would miss an edit.
type Memo[K comparable, V any] struct {
	cells sync.Map
}

type cell[V any] struct {
	once  sync.Once
	value V
	err   error
	log   *footprint.Log
}

// Get gives a key's value. compute must read only through the Resolver that it is given.
func (m *Memo[K, V]) Get(r *Resolver, key K, compute func(*Resolver) (V, error)) (V, error) {
	found, ok := m.cells.Load(key)
	if !ok {
		found, _ = m.cells.LoadOrStore(key, new(cell[V]))
	}
	c := found.(*cell[V])
	c.once.Do(func() {
		own := r.Apart()
		c.value, c.err = compute(own)
		c.log = own.log
	})
	r.Use(c.log)
	return c.value, c.err
}

// Value is Get for work that cannot fail.
func (m *Memo[K, V]) Value(r *Resolver, key K, compute func(*Resolver) V) V {
	value, _ := m.Get(r, key, func(r *Resolver) (V, error) { return compute(r), nil })
	return value
}

// Has reports whether a key has been asked for.
func (m *Memo[K, V]) Has(key K) bool {
	_, ok := m.cells.Load(key)
	return ok
}
