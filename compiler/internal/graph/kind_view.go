package graph

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/static"
)

const codeViewConflict diag.Code = "view-conflict"

// component is one contract, and the Apps whose module graphs hold it.
type component struct {
	static.Component
	apps []*Route
}

// addViews gives each observation and action a route. A contract that several Apps import is
// declared once, so a view belongs to no server: its provenance names its Apps.
func (b *builder) addViews() {
	components := map[string]*component{}
	for _, app := range b.graph.routesOf(convention.App) {
		views := b.analyses[app.ID].Views
		if views == nil {
			continue
		}
		var types []string
		for _, declared := range views.Components {
			types = append(types, declared.Type)
			known := cmp.Or(components[declared.Type], &component{Component: declared})
			components[declared.Type] = known
			b.join(known, declared, app)
		}
		// The contract must change when an App takes up a component that another has already declared.
		for _, name := range slices.Compact(slices.Sorted(slices.Values(types))) {
			listed, _ := app.Config["components"].([]any)
			app.Config["components"] = append(listed, name)
		}
	}
	var routes []Route
	for _, name := range slices.Sorted(maps.Keys(components)) {
		for _, view := range components[name].Views {
			routes = append(routes, components[name].route(view))
		}
	}
	b.graph.Routes = append(b.graph.Routes, routes...)
	slices.SortFunc(b.graph.Routes, func(a, b Route) int { return cmp.Compare(a.ID, b.ID) })
}

// join records that an App declares a contract. Exact copies are one contract, as when a package is installed twice.
func (b *builder) join(known *component, declared static.Component, app *Route) {
	if known.Description != declared.Description || !slices.Equal(known.Views, declared.Views) {
		b.report(diag.Errorf(codeViewConflict, declared.Span, "two different contracts have the type %q", declared.Type).
			WithNote(known.Span, "the other contract").
			WithHint("give each its own `type`, or import one contract in both places"))
	}
	packages := slices.Concat(known.Packages, declared.Packages)
	if len(known.Packages) == 0 && len(packages) > 0 {
		known.Component = declared
	}
	known.Packages = slices.Compact(slices.Sorted(slices.Values(packages)))
	if !slices.Contains(known.apps, app) {
		known.apps = append(known.apps, app)
	}
}

func (c *component) route(view static.View) Route {
	route := Route{
		ID: "view:" + c.Type + "." + view.Name, Kind: convention.View, Source: c.Span.File,
		Config: map[string]any{
			"component": c.Description, "description": view.Description, "effect": view.Effect, "confirmation": view.Confirmation,
		},
		Capabilities: map[string]hosts.Support{},
		Provenance:   Provenance{Origin: "app", Packages: c.Packages},
	}
	if view.InputSchema != "" {
		route.InputSchema = json.RawMessage(view.InputSchema)
	} else {
		route.OutputSchema = json.RawMessage(view.OutputSchema)
	}
	// Any code in its Apps may implement the view, so its hash covers them all. It ships to a host if one of them does.
	var content [][]byte
	for _, app := range c.apps {
		content = append(content, []byte(app.ContentHash))
		route.Provenance.Apps = append(route.Provenance.Apps, app.ID)
		for target, state := range app.Capabilities {
			if !route.Capabilities[target].Ships() {
				route.Capabilities[target] = state
			}
		}
	}
	route.ContentHash = digest.Content(content...)
	return route
}

// viewEntries names the entries that hold a view: its Apps', and their servers'.
func viewEntries(view *Route) []string {
	var names []string
	for _, id := range view.Provenance.Apps {
		app, _ := convention.ParseID(id)
		names = append(append(names, convention.Entries(app, nil)...), convention.ServerEntry(app.Server))
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
