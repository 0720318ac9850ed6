package dev

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/output"
)

// Build is a good build, which is on disk.
type Build struct {
	// Number counts from 1.
	Number int
	Graph  *graph.Graph
	Files  output.Tree
	// Sources lists, by route id, the first-party files that the route is made of.
	Sources map[string][]string
	// Edit is what sets it apart from the build before. It is empty for the first.
	Edit Edit
	// Removed is what the build before had, and this one has not.
	Removed Removed
	Took    time.Duration

	digests map[string]string      // by source
	bundles map[string]output.Tree // by entry
}

// Edit follows a change from files, through routes, to the entries that came out different.
type Edit struct {
	Sources []string `json:"sources"`
	Routes  []string `json:"routes"`
	Entries []string `json:"entries"`
}

func (l *Loop) newBuild(result *build.Result, last *Build, started time.Time) *Build {
	b := &Build{
		Number: 1, Graph: result.Graph, Files: result.Files, Edit: Edit{[]string{}, []string{}, []string{}},
		Sources: map[string][]string{}, digests: map[string]string{}, bundles: map[string]output.Tree{},
	}
	for i := range b.Graph.Routes {
		route := &b.Graph.Routes[i]
		for _, source := range l.cache.Sources(route.ID) {
			b.Sources[route.ID] = append(b.Sources[route.ID], source.Path)
			b.digests[source.Path] = source.SHA256
		}
	}
	for _, made := range result.Bundles {
		b.bundles[made.Entry] = made.Files
	}
	b.Removed = removedSince(cmp.Or(last, b), b)
	if last != nil {
		b.Number = last.Number + 1
		b.Edit = Edit{
			Sources: differing(last.digests, b.digests),
			Routes:  differing(last.routeHashes(), b.routeHashes()),
			Entries: differing(last.bundles, b.bundles),
		}
	}
	b.Took = time.Since(started)
	return b
}

func (b *Build) routeHashes() map[string]string {
	hashes := map[string]string{}
	for i := range b.Graph.Routes {
		route := &b.Graph.Routes[i]
		hashes[route.ID] = route.Digest + route.ContractHash
	}
	return hashes
}

// differing lists the keys that are new or have another value, in order.
func differing[Value any](before, after map[string]Value) []string {
	keys := []string{}
	for key, value := range after {
		if !reflect.DeepEqual(before[key], value) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Route finds a route by id, or gives nil.
func (b *Build) Route(id string) *graph.Route {
	if i := slices.IndexFunc(b.Graph.Routes, func(r graph.Route) bool { return r.ID == id }); i >= 0 {
		return &b.Graph.Routes[i]
	}
	return nil
}

func isEvent(route graph.Route) bool {
	return route.Kind == convention.Event
}
