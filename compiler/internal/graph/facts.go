package graph

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/analyze"
	"github.com/routec/routec/compiler/internal/digest"
)

// addFacts gives each route what the contract records beside its declaration. A view has no analysis, and no facts.
func (b *builder) addFacts() {
	var pinned, ambient []*Route
	for i := range b.graph.Routes {
		route := &b.graph.Routes[i]
		analysis := b.analyses[route.ID]
		if analysis == nil {
			continue
		}
		if route.Kind.Spec().Callable {
			route.Facts.Guards = exportsAmong(analysis, convention.GuardExports)
			route.Facts.Exports = exportsAmong(analysis, convention.RevealingExports)
		}
		if route.Kind == convention.State {
			route.Facts.Lifetime, route.Facts.Per = analysis.Lifetime, analysis.Per
		}
		route.Facts.Checks = analysis.Checks
		if route.Config["pin"] == true {
			route.Pin, route.Facts.Format1Hash = b.pinOf(analysis), analysis.ContentHash
			pinned = append(pinned, route)
		}
		if route.Kind.Spec().Ambient {
			ambient = append(ambient, route)
		}
	}
	pinned = b.graph.withWrapped(pinned)
	if slices.ContainsFunc(pinned, func(route *Route) bool { return route.Kind.Spec().Callable }) {
		for _, route := range neededBy(pinned, ambient) {
			route.Pin = b.pinOf(b.analyses[route.ID])
		}
	}
}

func exportsAmong(analysis *analyze.Analysis, names []string) []string {
	var found []string
	for _, name := range names {
		if slices.Contains(analysis.Exports, name) && !slices.Contains(analysis.Unset, name) {
			found = append(found, name)
		}
	}
	return found
}

// pinOf covers a route's code, and the shipped files that it looks for beside itself.
func (b *builder) pinOf(analysis *analyze.Analysis) string {
	read := b.projectFiles.without(func(file string) bool {
		return !slices.ContainsFunc(analysis.Reads, func(read analyze.Read) bool { return read.Finds(file) })
	})
	if read.names == nil {
		return analysis.Pin
	}
	return digest.Facts(analysis.Pin, read.digest())
}
