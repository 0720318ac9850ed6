// Package cache spares work that an earlier build has done.
//
// A result is kept with the log of all that its work asked of the file system, and is used again only while
// the files give the same answers. So nothing is ever told to a cache, and nothing has to be cleared.
package cache

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/footprint"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/parallel"
)

// Results holds the latest result of each piece of work in one project, over a Store that has earlier ones too.
// It is safe for concurrent use. A nil Results keeps nothing.
type Results struct {
	store *Store

	mutex  sync.Mutex
	slots  map[string]*slot
	builds int
}

type slot struct {
	used int // the number of the last build that asked for it

	mutex sync.Mutex
	key   Key
	made  any
	log   *footprint.Log
	// unsaved is nil once the store has it.
	unsaved any
}

// Made is the result of some work. Value must come back from JSON as it went in.
type Made[T any] struct {
	Value T
	Files output.Tree
}

type stored struct {
	Value []byte
	Files output.Tree
	Facts footprint.Table
}

// NewResults starts with what store, which may be nil, holds.
func NewResults(store *Store) *Results {
	return &Results{store: store, slots: map[string]*slot{}}
}

// Do gives what work would, and calls it only if it must. work must depend on nothing but inputs and what it reads
// through the resolver that it is given. It says whether its result may be kept.
//
// r must be a recording resolver, or nothing is reused. Work may call Do for its own parts, under other names.
// Callers with the same name take turns, so the work is done once for all. None may change the result.
func Do[T any](c *Results, r *imports.Resolver, name string, inputs any, work func(*imports.Resolver) (Made[T], bool)) Made[T] {
	if c == nil || r.Apart() == r {
		made, _ := work(r)
		return made
	}
	_, project := r.FS()
	key, s := KeyOf("result", project, name, inputs), c.slot(name)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if (s.key != key || !r.Holds(s.log)) && !load[T](s, c.store, r, key) {
		own := r.Apart()
		made, good := work(own)
		if !good {
			r.Use(own.Log())
			return made
		}
		s.key, s.made, s.log, s.unsaved = key, made, own.Log().Flat(), nil
		if value, err := json.Marshal(made.Value); err == nil {
			entry := stored{Value: value, Files: made.Files}
			entry.Facts.Add(s.log)
			s.unsaved = entry
		}
	}
	r.Use(s.log)
	return s.made.(Made[T])
}

func load[T any](s *slot, store *Store, r *imports.Resolver, key Key) bool {
	var found stored
	if !store.Get(key, &found) {
		return false
	}
	made, log := Made[T]{Files: found.Files}, found.Facts.Logs()[0]
	if !r.Holds(log) || json.Unmarshal(found.Value, &made.Value) != nil {
		return false
	}
	s.key, s.made, s.log, s.unsaved = key, made, log, nil
	return true
}

func (c *Results) slot(name string) *slot {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.slots[name] == nil {
		c.slots[name] = &slot{}
	}
	c.slots[name].used = c.builds
	return c.slots[name]
}

// idleBuilds is how long an unused result stays in memory. A part goes unused while its whole still holds.
const idleBuilds = 50

// NextBuild frees the results that have long gone unused.
func (c *Results) NextBuild() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.builds++
	maps.DeleteFunc(c.slots, func(_ string, s *slot) bool { return c.builds-s.used > idleBuilds })
}

// Save puts the new results in the store.
func (c *Results) Save() {
	c.mutex.Lock()
	slots := slices.Collect(maps.Values(c.slots))
	c.mutex.Unlock()
	parallel.Each(slots, func(_ int, s *slot) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.unsaved != nil {
			c.store.Put(s.key, s.unsaved)
			s.unsaved = nil
		}
	})
}
