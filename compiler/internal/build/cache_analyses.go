package build

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/analyze"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/footprint"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/parallel"
)

// shardCount is the number of values that a project's analyses are stored in. A file for each analysis would slow a
// cold build, and one for all would be written whole after every edit.
const shardCount = 16

// analyses holds a project's latest.
type analyses [shardCount]shard

type shard struct {
	key     cache.Key
	records map[string]*record // by route id
	// packages logs what any of them read of npm packages' modules. An engine loads one once for many routes,
	// so they all depend on it.
	packages *footprint.Log
	unsaved  bool
}

func (a *analyses) shardOf(id string) *shard {
	return &a[xxhash.Sum64String(id)%shardCount]
}

type record struct {
	route convention.Route
	// log is nil if the analysis must not be used again.
	log *footprint.Log
	// analysis is nil until a stored record is first used.
	analysis *analyze.Analysis
	encoded  []byte
	// transcript outlives an edit of the route, but not one of the shard's packages.
	transcript *analyze.Transcript
}

type storedShard struct {
	Facts    footprint.Table
	Packages int
	Records  []storedRecord
}

type storedRecord struct {
	Route      convention.Route
	Log        int
	Analysis   []byte
	Transcript *analyze.Transcript
}

// Sources lists the first-party files that a route was last analysed from.
func (c *Cache) Sources(routeID string) []output.Digest {
	return c.analyses.of(routeID).Sources
}

func (a *analyses) of(id string) *analyze.Analysis {
	if found := a.shardOf(id).records[id]; found != nil && found.analysis != nil {
		return found.analysis
	}
	return &analyze.Analysis{}
}

func (a *analyses) transcriptOf(id string) *analyze.Transcript {
	if found := a.shardOf(id).records[id]; found != nil {
		return found.transcript
	}
	return nil
}

// analyzeAll gives each route's analysis, and makes only those that no longer hold.
func (p *Project) analyzeAll(r *imports.Resolver, routes []convention.Route) []analyze.Analysis {
	c, results := p.Cache, make([]analyze.Analysis, len(routes))
	if c == nil {
		analyzer := analyze.New(r)
		defer analyzer.Close()
		p.analyzeEach(analyzer, routes, func(i int, route convention.Route) { results[i] = analyzer.Route(route) })
		return results
	}
	c.loadAnalyses(r, p.SkipReach)
	records := make([]*record, len(routes))
	parallel.Each(routes, func(i int, route convention.Route) { records[i] = c.analyses.shardOf(route.ID).holding(r, route) })
	var missing []convention.Route
	for i, route := range routes {
		if records[i] == nil {
			missing, records[i] = append(missing, route), c.analyses.shardOf(route.ID).records[route.ID]
		}
	}
	for i := range c.analyses {
		c.analyses[i].records = map[string]*record{}
	}
	// An outdated record stays for its transcript, until add replaces it.
	for i, route := range routes {
		c.analyses.shardOf(route.ID).records[route.ID] = records[i]
	}
	c.analyses.add(p.analyzeLogged(r, missing))
	for i, route := range routes {
		results[i] = *c.analyses.of(route.ID)
	}
	return results
}

// add takes in new records, with the log of the packages that they read.
func (a *analyses) add(records []*record, packages *footprint.Log) {
	grown := map[*shard]bool{}
	for _, made := range records {
		s := a.shardOf(made.route.ID)
		if s.records[made.route.ID] = made; made.route.Kind.Spec().Form == convention.Module {
			grown[s] = true
		}
	}
	for s := range grown {
		both := &footprint.Log{}
		both.Use(s.packages)
		both.Use(packages)
		s.packages, s.unsaved = both.Flat(), true
	}
}

func (p *Project) analyzeEach(analyzer *analyze.Analyzer, routes []convention.Route, step func(int, convention.Route)) {
	analyzer.SkipReach = p.SkipReach
	analyzer.Expect(len(routes))
	each(p, "analyze", routes, step)
}

func (p *Project) analyzeLogged(r *imports.Resolver, routes []convention.Route) ([]*record, *footprint.Log) {
	c, records, packages := p.Cache, make([]*record, len(routes)), &footprint.Log{}
	if c.engines == nil {
		c.engines = analyze.NewEngines()
		c.engines.KeepReachIn(c.reach)
	}
	analyzer, logging := c.engines.Analyzer(r), r.LoggingPackages(packages)
	p.analyzeEach(analyzer, routes, func(i int, route convention.Route) {
		own := logging.Apart()
		analysis, transcript := analyzer.Through(own).Again(route, c.analyses.transcriptOf(route.ID))
		records[i] = &record{route: route, analysis: &analysis, transcript: transcript}
		// Do not keep an error, which may come from a time limit. Nor keep a route that is no module, which is as quick
		// to read again as to check.
		if !analysis.Diagnostics.HasErrors() && route.Kind.Spec().Form == convention.Module {
			records[i].log = own.Log()
			records[i].encoded, _ = analysis.MarshalJSON() // The graph reports what JSON cannot hold.
		}
	})
	packages = packages.Flat()
	// Reach is kept under a package's digest, which is wrong if an install was running.
	steady := c.reach.settle(func() bool {
		c.stamps.LookAgain()
		return r.Recording(c.stamps).Holds(packages)
	})
	if !steady || !c.Watching {
		c.dropEngines()
	}
	return records, packages
}

func (c *Cache) dropEngines() {
	if c.engines != nil {
		c.engines.Close()
		c.engines = nil
	}
}

// loadAnalyses leaves in c.analyses only those whose packages are as they were.
func (c *Cache) loadAnalyses(r *imports.Resolver, skipReach bool) {
	var changed atomic.Bool
	parallel.Each(c.analyses[:], func(i int, _ shard) {
		s := &c.analyses[i]
		if key := cache.KeyOf("analyses", c.project, skipReach, i); s.key != key {
			s.save(c.store)
			*s = loadShard(c.store, key)
		}
		if s.packages != nil && !r.Holds(s.packages) {
			*s = shard{key: s.key}
			changed.Store(true)
		}
	})
	// An engine may remember that the old copy of a package failed to load.
	if changed.Load() {
		c.dropEngines()
	}
}

func loadShard(store *cache.Store, key cache.Key) shard {
	s := shard{key: key, records: map[string]*record{}}
	if found := (storedShard{}); store.Get(key, &found) {
		logs := found.Facts.Logs()
		s.packages = logs[found.Packages]
		for _, one := range found.Records {
			s.records[one.Route.ID] = &record{route: one.Route, log: logs[one.Log], encoded: one.Analysis, transcript: one.Transcript}
		}
	}
	return s
}

// holding gives a route's record if it is still right, and otherwise nil.
func (s *shard) holding(r *imports.Resolver, route convention.Route) *record {
	found := s.records[route.ID]
	if found == nil || found.route != route || !r.Holds(found.log) {
		return nil
	}
	if found.analysis == nil {
		analysis := &analyze.Analysis{}
		if analysis.UnmarshalJSON(found.encoded) != nil {
			return nil
		}
		found.analysis = analysis
	}
	return found
}

func (s *shard) save(store *cache.Store) {
	if !s.unsaved {
		return
	}
	s.unsaved = false
	var all storedShard
	all.Packages = all.Facts.Add(s.packages)
	for _, id := range slices.Sorted(maps.Keys(s.records)) {
		if one := s.records[id]; one.encoded != nil {
			all.Records = append(all.Records, storedRecord{one.route, all.Facts.Add(one.log), one.encoded, one.transcript})
		}
	}
	store.Put(s.key, all)
}
