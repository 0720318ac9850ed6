package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
)

// Surface is what an entry is to whoever runs it.
type Surface string

// The surfaces. Each is also the first segment of its entries' names.
const (
	MCP    Surface = "mcp"
	CLI    Surface = "bin"
	Script Surface = "scripts"
	Hook   Surface = "hooks"
	App    Surface = "apps"
)

// Entry is one thing that gets bundled, and the routes that it serves.
type Entry struct {
	Name    string
	Surface Surface
	// File is its path in a target's directory.
	File string
	// Server is the name of an MCP entry's server.
	Server string
	// Routes is sorted by id. A server's include its Apps, whose code is in entries of their own.
	Routes []*Route
}

// Custom reports whether the user wrote the entry.
func (e *Entry) Custom() bool {
	return slices.ContainsFunc(e.Routes, func(r *Route) bool { return r.Kind.Spec().Custom })
}

// Entries groups the routes by entry, in order of name.
func (g *Graph) Entries() []*Entry {
	entries := map[string]*Entry{}
	add := func(name string, routes ...*Route) {
		if entries[name] == nil {
			entries[name] = g.newEntry(name)
		}
		entries[name].Routes = append(entries[name].Routes, routes...)
	}
	shared := g.SharedServer()
	var everywhere, inPrograms []*Route
	for i := range g.Routes {
		route := &g.Routes[i]
		if route.Kind.Spec().Browser && route.ServerID != "" {
			add(convention.ServerEntry(route.ServerID), route)
		}
		for _, name := range append(convention.Entries(route.Identity(), route.Config), viewEntries(route)...) {
			switch {
			case name == convention.EveryEntry:
				everywhere = append(everywhere, route)
			case name == convention.ProgramEntries:
				inPrograms = append(inPrograms, route)
			case name != convention.SharedEntry:
				add(name, route)
			case shared != "":
				add(convention.ServerEntry(shared), route)
			}
		}
	}
	if g.Plugin.Lineage {
		for _, event := range convention.LineageEvents {
			add(convention.HookEntry(event))
		}
	}
	for _, entry := range entries {
		if entry.Surface != App && !entry.Custom() {
			entry.Routes = append(entry.Routes, neededBy(entry.Routes, everywhere)...)
		}
		if entry.Surface != App && entry.Surface != Hook {
			entry.Routes = append(entry.Routes, inPrograms...)
		}
		slices.SortFunc(entry.Routes, func(a, b *Route) int { return cmp.Compare(a.ID, b.ID) })
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b *Entry) int { return cmp.Compare(a.Name, b.Name) })
}

func (g *Graph) newEntry(name string) *Entry {
	surface, rest, _ := strings.Cut(name, "/")
	entry := &Entry{Name: name, Surface: Surface(surface), File: name + ".mjs"}
	switch entry.Surface {
	case MCP:
		entry.Server = rest
	case CLI:
		entry.File = name + "/" + g.Plugin.Name + ".mjs"
	case App:
		entry.File = name + ".html"
	}
	return entry
}
