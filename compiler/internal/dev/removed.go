package dev

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
)

// Removed is what an edit took out of the build.
type Removed struct {
	Sources []string       `json:"sources"`
	Routes  []RemovedRoute `json:"routes"`
	Entries []string       `json:"entries"`
}

// RemovedRoute is a route as the last build that had it made it.
type RemovedRoute struct {
	ID      string          `json:"id"`
	Kind    convention.Kind `json:"kind"`
	Sources []string        `json:"sources"`
	Entries []string        `json:"entries"`
}

func removedSince(before, after *Build) Removed {
	removed := Removed{
		Sources: missing(before.digests, after.digests),
		Routes:  []RemovedRoute{},
		Entries: missing(before.bundles, after.bundles),
	}
	ids := missing(before.routeHashes(), after.routeHashes())
	if len(ids) == 0 {
		return removed
	}
	holders := map[string][]string{}
	for _, entry := range before.Graph.Entries() {
		for _, route := range entry.Routes {
			holders[route.ID] = append(holders[route.ID], entry.Name)
		}
	}
	for _, id := range ids {
		removed.Routes = append(removed.Routes, RemovedRoute{
			ID: id, Kind: before.Route(id).Kind,
			Sources: append([]string{}, before.Sources[id]...), Entries: append([]string{}, holders[id]...),
		})
	}
	return removed
}

// missing lists the keys that are gone, in order.
func missing[Value any](before, after map[string]Value) []string {
	keys := []string{}
	for key := range before {
		if _, kept := after[key]; !kept {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
