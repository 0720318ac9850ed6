package build

import (
	"slices"
	"sync"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/analyze"
	"github.com/routec/routec/compiler/internal/bundle"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/footprint"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
)

// Cache carries the work of one build of a project to the next: in memory, and through a store to other processes.
// It serves one build at a time. A nil Cache keeps nothing.
type Cache struct {
	// Watching keeps engines and parsed modules too, for a process that builds again and again.
	Watching bool

	store    *cache.Store
	project  string
	stamps   *footprint.Stamps
	results  *cache.Results
	analyses analyses
	engines  *analyze.Engines
	reach    *reachStore
	saving   sync.Mutex

	mutex sync.Mutex
	warm  []warmEntry // the one used longest ago first
}

// mostWarm is how many entries keep their parsed modules, which come to tens of megabytes for each.
const mostWarm = 4

type warmEntry struct {
	name   string
	memory *link.Memory
}

// NewCache returns a cache over store, which may be nil. Close it.
func NewCache(store *cache.Store) *Cache {
	return &Cache{store: store, results: cache.NewResults(store), reach: &reachStore{store: store}}
}

// Save puts in the store what is new. No build may be running.
func (c *Cache) Save() {
	if c == nil || c.store == nil || c.stamps == nil {
		return
	}
	c.saving.Lock()
	defer c.saving.Unlock()
	var saving sync.WaitGroup
	defer saving.Wait()
	saving.Go(c.results.Save)
	for i := range c.analyses {
		c.analyses[i].save(c.store)
	}
	c.reach.save()
	if stamps := c.stamps.Changes(); stamps != nil {
		c.store.Put(cache.KeyOf("stamps", c.project), stamps)
	}
}

// Close saves, and frees the engines.
func (c *Cache) Close() {
	if c == nil {
		return
	}
	c.Save()
	c.dropEngines()
	for _, entry := range c.warm {
		entry.memory.Close()
	}
}

// look starts a build, and gives the resolver that it must read through.
func (c *Cache) look(r *imports.Resolver) *imports.Resolver {
	if c == nil {
		return r
	}
	if _, project := r.FS(); c.stamps == nil || project != c.project {
		var stamps map[string]footprint.Stamped
		if !c.store.Get(cache.KeyOf("stamps", project), &stamps) {
			stamps = nil
		}
		c.project, c.stamps = project, footprint.NewStamps(stamps)
	}
	c.results.NextBuild()
	return r.Recording(c.stamps)
}

func (c *Cache) kept() *cache.Results {
	if c == nil {
		return nil
	}
	return c.results
}

// bundled is what is kept of an entry, beside its files.
type bundled struct {
	Result   bundle.Result
	Warnings diag.List
}

func (c *Cache) bundle(r *imports.Resolver, plan graph.Plan) (bundle.Result, diag.List) {
	if c == nil {
		return bundle.Make(r, plan)
	}
	// The log alone decides whether a result is still valid. The digests are in the key so that each branch keeps a
	// result of its own.
	digests := make([]string, len(plan.Routes))
	for i, route := range plan.Routes {
		digests[i] = c.analyses.of(route.ID).Digest
	}
	made := cache.Do(c.results, r, "entry "+plan.Entry, []any{plan, digests}, func(r *imports.Resolver) (cache.Made[bundled], bool) {
		result, problems := c.link(r, plan)
		result.Sums = result.Files.Digests()
		return cache.Made[bundled]{Value: bundled{result, problems}, Files: result.Files}, !problems.HasErrors()
	})
	made.Value.Result.Files = made.Files
	return made.Value.Result, made.Value.Warnings
}

func (c *Cache) link(r *imports.Resolver, plan graph.Plan) (bundle.Result, diag.List) {
	if !c.Watching {
		return bundle.Again(r, plan, bundle.Reuse{Results: c.results})
	}
	warm := c.takeWarm(plan.Entry)
	defer c.keepWarm(warm)
	return bundle.Again(r, plan, bundle.Reuse{Results: c.results, Memory: warm.memory})
}

func (c *Cache) takeWarm(name string) warmEntry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	i := slices.IndexFunc(c.warm, func(entry warmEntry) bool { return entry.name == name })
	if i < 0 {
		return warmEntry{name, &link.Memory{}}
	}
	entry := c.warm[i]
	c.warm = slices.Delete(c.warm, i, i+1)
	return entry
}

func (c *Cache) keepWarm(entry warmEntry) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.warm = append(c.warm, entry); len(c.warm) > mostWarm {
		c.warm[0].memory.Close()
		c.warm = slices.Delete(c.warm, 0, 1)
	}
}
