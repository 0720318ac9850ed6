package graph

import (
	"maps"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/hosts"
)

// Plan is all that the bundle stage knows of one entry. It holds nothing about any other, so an edit
// elsewhere leaves it byte-identical, and Bazel does not bundle this entry again.
type Plan struct {
	Entry   string  `json:"entry"`
	Surface Surface `json:"surface"`
	File    string  `json:"file"`
	Custom  bool    `json:"custom,omitempty"`
	// Handler says that a server also gets its HandlerFiles.
	Handler bool `json:"handler,omitempty"`
	// Routes is the entry's slice of the contract.
	Routes []PlannedRoute `json:"routes"`
	// JSX and Zod say whether any of its routes needs React's renderer, or zod to check a schema.
	JSX bool `json:"jsx,omitempty"`
	Zod bool `json:"zod,omitempty"`
	// Converters maps the other modules that its routes' schemas are checked with to their specifiers.
	Converters map[string]string `json:"converters,omitempty"`
	// FailsClosed marks a guard's hook, which must deny even when it cannot read its table.
	FailsClosed bool `json:"failsClosed,omitempty"`
	// Peers are the npm packages that the generated code imports from the project.
	Peers []string `json:"peers,omitempty"`
	// Addons maps members of the runtime's Entry to the files of the runtime that they import.
	Addons map[string]string `json:"addons,omitempty"`
	// Forked lists each name@version under which the project has packages with different content.
	Forked []string `json:"forked,omitempty"`
	// External and Omit are the root config's.
	External []string `json:"external,omitempty"`
	Omit     []string `json:"omit,omitempty"`
	// Page is set for an App.
	Page *Page `json:"page,omitempty"`
}

// PlannedRoute is a route that an entry may serve.
type PlannedRoute struct {
	ID     string `json:"id"`
	Hash   string `json:"hash"`
	Source string `json:"source"`
	// When says that the module exports `when`, so a server must load it to list it.
	When bool `json:"when,omitempty"`
	// Middleware has the ids of what runs around it, outermost first.
	Middleware []string `json:"middleware,omitempty"`
}

func (b *builder) plans(forked []string) []Plan {
	var plans []Plan
	for _, entry := range b.graph.Entries() {
		plan := b.plan(entry)
		plan.Forked = forked
		plans = append(plans, plan)
	}
	b.addHandlers(plans)
	return plans
}

func (b *builder) plan(entry *Entry) Plan {
	plan := Plan{Entry: entry.Name, Surface: entry.Surface, File: entry.File, Custom: entry.Custom(), Routes: []PlannedRoute{}}
	for _, route := range entry.Routes {
		// A server only lists its Apps, from its route table.
		if spec := route.Kind.Spec(); spec.Form == convention.Derived || spec.Browser && entry.Surface != App {
			continue
		}
		analysis := b.analyses[route.ID]
		plan.JSX = plan.JSX || analysis.JSX && !plan.Custom
		plan.Zod = plan.Zod || analysis.Zod != ""
		plan.addConverters(analysis.Converters)
		plan.FailsClosed = plan.FailsClosed || entry.Surface == Hook && hosts.FailsClosed(route.Identity().Name, route.Config)
		plan.Routes = append(plan.Routes, PlannedRoute{
			ID: route.ID, Hash: route.ContractHash, Source: route.Source, When: slices.Contains(analysis.Exports, "when"),
			Middleware: route.Facts.Middleware,
		})
	}
	switch entry.Surface {
	case App:
		b.planPage(entry, &plan)
		return plan
	case MCP:
		plan.Peers = convention.Peers(convention.Route{Server: entry.Server})
	}
	if slices.ContainsFunc(plan.Routes, func(route PlannedRoute) bool { return b.analyses[route.ID].OAuth }) {
		plan.Peers = append(plan.Peers, convention.OAuthPeer)
	}
	if plan.JSX {
		plan.Peers = slices.Concat(plan.Peers, convention.JSXPeers)
	}
	if slices.ContainsFunc(entry.Routes, func(route *Route) bool { return route.Kind == convention.Instrumentation }) {
		plan.add(convention.Tracing)
	}
	if !plan.Custom {
		hasState := slices.ContainsFunc(entry.Routes, func(route *Route) bool { return route.Kind == convention.State })
		plan.add(convention.StoreAddons(b.graph.Plugin.Store, entry.Surface == MCP, hasState)...)
	}
	if entry.Surface == MCP && slices.ContainsFunc(entry.Routes, func(route *Route) bool { return route.Config["task"] == true }) {
		plan.add(convention.Tasks)
		if b.graph.Plugin.Store == convention.PostgresStore {
			plan.add(convention.StoredTasks)
		}
	}
	return plan
}

func (p *Plan) add(addons ...convention.Addon) {
	for _, addon := range addons {
		p.Peers = slices.Concat(p.Peers, addon.Peers)
		if addon.Key == "" {
			continue
		}
		if p.Addons == nil {
			p.Addons = map[string]string{}
		}
		p.Addons[addon.Key] = addon.Module
	}
}

func (p *Plan) addConverters(converters map[string]string) {
	if p.Converters == nil && len(converters) > 0 {
		p.Converters = map[string]string{}
	}
	maps.Copy(p.Converters, converters)
}
