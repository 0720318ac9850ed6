package build

import (
	"maps"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/analyze"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/footprint"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/parallel"
)

// analyses holds a project's latest. They are stored as one value, since they share most of their logs,
// and a file for each would cost a cold build more than it saves the next.
type analyses struct {
	key     cache.Key
	records map[string]*record // by route id
	// packages logs what any of them read of npm packages' modules. An engine loads one once for many routes,
	// so they all depend on it.
	packages *footprint.Log
	unsaved  bool
}

type record struct {
	route convention.Route
	// log is nil if the analysis must not be used again.
	log *footprint.Log
	// analysis is nil until a stored record is first used.
	analysis *analyze.Analysis
	encoded  []byte
}

type storedAnalyses struct {
	Facts    footprint.Table
	Packages int
	Records  []storedRecord
}

type storedRecord struct {
	Route    convention.Route
	Log      int
	Analysis []byte
}

// Sources lists the first-party files that a route was last analysed from.
func (c *Cache) Sources(routeID string) []output.Digest {
	return c.analyses.of(routeID).Sources
}

func (a *analyses) of(id string) *analyze.Analysis {
	if found := a.records[id]; found != nil && found.analysis != nil {
		return found.analysis
	}
	return &analyze.Analysis{}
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
	c.loadAnalyses(r, cache.KeyOf("analyses", c.project, p.SkipReach))
	records := make([]*record, len(routes))
	parallel.Each(routes, func(i int, route convention.Route) { records[i] = c.analyses.holding(r, route) })
	var missing []convention.Route
	kept := map[string]*record{}
	for i, route := range routes {
		if kept[route.ID] = records[i]; records[i] == nil {
			missing = append(missing, route)
		}
	}
	for i, made := range p.analyzeLogged(r, missing) {
		kept[missing[i].ID], c.analyses.unsaved = made, c.analyses.unsaved || made.log != nil
	}
	c.analyses.records = kept
	for i, route := range routes {
		results[i] = *kept[route.ID].analysis
	}
	return results
}

func (p *Project) analyzeEach(analyzer *analyze.Analyzer, routes []convention.Route, step func(int, convention.Route)) {
	analyzer.SkipReach = p.SkipReach
	analyzer.Expect(len(routes))
	each(p, "analyze", routes, step)
}

func (p *Project) analyzeLogged(r *imports.Resolver, routes []convention.Route) []*record {
	c, records, packages := p.Cache, make([]*record, len(routes)), &footprint.Log{}
	if c.engines == nil {
		c.engines = analyze.NewEngines()
		c.engines.KeepReachIn(c.reach)
	}
	analyzer, logging := c.engines.Analyzer(r), r.LoggingPackages(packages)
	p.analyzeEach(analyzer, routes, func(i int, route convention.Route) {
		own := logging.Apart()
		analysis := analyzer.Through(own).Route(route)
		records[i] = &record{route: route, analysis: &analysis}
		// An error may come of a time limit. Any other route is as quick to read again as to check.
		if !analysis.Diagnostics.HasErrors() && route.Kind.Spec().Form == convention.Module {
			records[i].log = own.Log()
			records[i].encoded, _ = analysis.MarshalJSON() // The graph reports what JSON cannot hold.
		}
	})
	packages.Use(c.analyses.packages)
	c.analyses.packages = packages.Flat()
	// Reach is kept under a package's digest, which is wrong if an install was running.
	steady := c.reach.settle(func() bool { return r.Recording(c.stamps).Holds(c.analyses.packages) })
	if !steady || !c.Watching {
		c.dropEngines()
	}
	return records
}

func (c *Cache) dropEngines() {
	if c.engines != nil {
		c.engines.Close()
		c.engines = nil
	}
}

// loadAnalyses leaves in c.analyses only those whose packages are as they were.
func (c *Cache) loadAnalyses(r *imports.Resolver, key cache.Key) {
	if c.analyses == nil || c.analyses.key != key {
		c.analyses.save(c.store)
		c.analyses = &analyses{key: key, records: map[string]*record{}}
		if found := (storedAnalyses{}); c.store.Get(key, &found) {
			logs := found.Facts.Logs()
			c.analyses.packages = logs[found.Packages]
			for _, one := range found.Records {
				c.analyses.records[one.Route.ID] = &record{route: one.Route, log: logs[one.Log], encoded: one.Analysis}
			}
		}
	}
	if !r.Holds(c.analyses.packages) {
		c.analyses = &analyses{key: key}
		c.dropEngines()
	}
}

// holding gives a route's record if it is still right, and otherwise nil.
func (a *analyses) holding(r *imports.Resolver, route convention.Route) *record {
	found := a.records[route.ID]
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

func (a *analyses) save(store *cache.Store) {
	if a == nil || !a.unsaved || store == nil {
		return
	}
	a.unsaved = false
	var all storedAnalyses
	all.Packages = all.Facts.Add(a.packages)
	for _, id := range slices.Sorted(maps.Keys(a.records)) {
		if one := a.records[id]; one.encoded != nil {
			all.Records = append(all.Records, storedRecord{one.route, all.Facts.Add(one.log), one.encoded})
		}
	}
	store.Put(a.key, all)
}
