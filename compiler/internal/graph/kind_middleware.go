package graph

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
)

// addMiddleware gives each route its middleware, and the providers that those need.
func (b *builder) addMiddleware() {
	needs := map[string][]any{}
	for _, middleware := range b.graph.routesOf(convention.Middleware) {
		needs[middleware.ID], _ = middleware.Config["providers"].([]any)
	}
	for i := range b.graph.Routes {
		route := &b.graph.Routes[i]
		route.Facts.Middleware = b.Tree.Middleware[route.ID]
		providers, listed := route.Config["providers"].([]any)
		if !listed {
			continue
		}
		for _, id := range route.Facts.Middleware {
			for _, name := range needs[id] {
				if !slices.Contains(providers, name) {
					providers = append(providers, name)
				}
			}
		}
		route.Config["providers"] = providers
	}
}

// withWrapped adds to some pinned routes those that a middleware among them wraps. All that runs in
// their calls can feed that middleware, or answer in its place.
func (g *Graph) withWrapped(pinned []*Route) []*Route {
	middleware := map[string]bool{}
	for _, route := range pinned {
		middleware[route.ID] = route.Kind == convention.Middleware
	}
	for i := range g.Routes {
		if route := &g.Routes[i]; slices.ContainsFunc(route.Facts.Middleware, func(id string) bool { return middleware[id] }) {
			pinned = append(pinned, route)
		}
	}
	return pinned
}
