package graph

import (
	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/analyze"
)

func (b *builder) addRoutes() {
	b.graph.Routes = make([]Route, 0, len(b.Tree.Routes))
	for _, found := range b.Tree.Routes {
		analysis := b.analyses[found.ID]
		route := Route{
			ID: found.ID, Kind: found.Kind, Source: found.Source, ServerID: found.Server,
			Config:      b.effectiveConfig(found, analysis.Config),
			InputSchema: analysis.InputSchema, OutputSchema: analysis.OutputSchema,
			ContentHash: analysis.ContentHash,
			Provenance:  provenanceOf(found, analysis),
		}
		route.Capabilities = b.capabilities(&route)
		// Skip a route with errors: its config was not read, and may leave out the targets that this would complain of.
		if !analysis.Diagnostics.HasErrors() {
			b.checkCapabilities(&route)
		}
		b.graph.Routes = append(b.graph.Routes, route)
	}
	b.checkWireNames()
	b.addViews()
}

// effectiveConfig adds the root config's defaults, and the URI that a route's path implies.
func (b *builder) effectiveConfig(route convention.Route, own map[string]any) map[string]any {
	config := convention.WithDefaults(route.Kind, b.Config.Routes.Defaults, own)
	listTools(route.Kind.Spec(), config)
	if imply := route.Kind.Spec().Implied; imply != nil {
		imply(b.graph.Plugin.Name, route, config)
	}
	return config
}

func provenanceOf(route convention.Route, analysis *analyze.Analysis) Provenance {
	provenance := Provenance{Origin: "convention", Zod: analysis.Zod, Packages: analysis.ConfigPackages}
	if route.Override {
		provenance.Origin = "config"
	}
	provenance.OwnConnection = analysis.Views != nil && analysis.Views.OwnConnection
	if route.Kind.Spec().Form != convention.Module {
		for _, source := range analysis.Sources {
			provenance.Files = append(provenance.Files, source.Path)
		}
	}
	return provenance
}

// Identities lists the routes that have a file of their own, as discovery found them.
func (g *Graph) Identities() []convention.Route {
	var routes []convention.Route
	for i := range g.Routes {
		if g.Routes[i].Kind.Spec().Form != convention.Derived {
			routes = append(routes, g.Routes[i].Identity())
		}
	}
	return routes
}
