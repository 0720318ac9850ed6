package main

import (
	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/compiler/internal/cache"
)

// store is the build cache on disk, or nil.
func (a *app) store() *cache.Store {
	a.openStore.Do(func() {
		if !a.noCache {
			a.opened = cache.OpenDefault()
		}
	})
	return a.opened
}

// useCache has a project built through the cache. Call done after the build: it saves while the command goes on.
func (a *app) useCache(project *build.Project) (done func()) {
	if store := a.store(); store != nil {
		project.Cache = build.NewCache(store)
	}
	return func() { a.saving.Go(project.Cache.Close) }
}
