package build

import (
	"maps"
	"sync"

	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/reach"
)

// reachStore keeps what npm packages reach. Its keys hold their digests and no path, so all projects share it.
type reachStore struct {
	store *cache.Store

	mutex sync.Mutex
	// found waits for settle, and unsaved for save.
	found, unsaved map[string][]reach.Use
}

func (s *reachStore) Load(key string) ([]reach.Use, bool) {
	var uses []reach.Use
	ok := s.store.Get(cache.KeyOf("reach", key), &uses)
	return uses, ok
}

func (s *reachStore) Keep(key string, uses []reach.Use) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.found == nil {
		s.found = map[string][]reach.Use{}
	}
	s.found[key] = uses
}

// settle accepts what was found since its last call. If the packages changed meanwhile, it drops that and gives false.
func (s *reachStore) settle(keptStill func() bool) bool {
	found := s.found
	if s.found = nil; found == nil {
		return true
	}
	if !keptStill() {
		return false
	}
	maps.Copy(found, s.unsaved)
	s.unsaved = found
	return true
}

func (s *reachStore) save() {
	for key, uses := range s.unsaved {
		s.store.Put(cache.KeyOf("reach", key), uses)
	}
	s.unsaved = nil
}
