package graph

import (
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/contract"
)

// Contract is the part of the graph that people review.
func (g *Graph) Contract() contract.Contract {
	c := contract.Contract{
		FormatVersion: contract.FormatVersion, Plugin: g.Plugin.Name, Description: g.Plugin.Description,
		Completeness: contract.Proven, Opaque: g.opaque(), Targets: g.Targets, Lineage: g.Plugin.Lineage, Store: g.Plugin.Store,
		BundleFacts: contract.BundleFacts{Omit: g.Omit, HostFiles: g.HostFiles, FilesHash: g.FilesDigest},
		Packages:    map[string][]string{}, Servers: []contract.Server{}, Capabilities: []contract.Capability{},
	}
	if len(c.Opaque) > 0 {
		c.Completeness = contract.Partial
	}
	for _, server := range g.Servers {
		c.Servers = append(c.Servers, contract.Server{
			ID: server.ID, Mode: server.Mode, Targets: server.Targets,
			Command: server.Command, Args: server.Args, Env: server.Env, URL: server.URL,
			FilesHash: server.Digest, Format1Hash: server.ContentHash,
			RequiredEnv: slices.Compact(slices.Sorted(slices.Values(server.RequiredEnv))), BearerTokenEnv: server.BearerTokenEnv,
			Auth: slices.ContainsFunc(g.routesOf(convention.Auth), func(auth *Route) bool { return auth.ServerID == server.ID }),
		})
	}
	for i := range g.Routes {
		route := &g.Routes[i]
		capability := g.Capability(route)
		capability.Facts = route.Facts
		capability.Reach = route.Reach
		c.Capabilities = append(c.Capabilities, capability)
		if zod := route.Provenance.Zod; zod != "" && !slices.Contains(c.Zod, zod) {
			c.Zod = append(c.Zod, zod)
		}
		for _, release := range route.Provenance.Packages {
			name := packageName(release)
			// Two versions of one package may both declare it.
			c.Packages[name] = slices.Compact(append(c.Packages[name], route.ID))
		}
	}
	slices.Sort(c.Zod)
	return c
}

// opaque names what offers capabilities that no route declares.
func (g *Graph) opaque() []string {
	var names []string
	for _, server := range g.Servers {
		if server.Mode != convention.ModeRoutes {
			names = append(names, contract.ServerID(server.ID))
		}
	}
	for _, route := range g.Routes {
		if route.Kind.Spec().Custom && route.ServerID == "" || route.Provenance.OwnConnection {
			names = append(names, route.ID)
		}
	}
	for _, file := range g.HostFiles {
		if top, _, _ := strings.Cut(file.Path, "/"); !slices.Contains(names, contract.FileID(top)) {
			names = append(names, contract.FileID(top))
		}
	}
	return names
}

// packageName takes the version off name@version.
func packageName(release string) string {
	return release[:max(strings.LastIndex(release, "@"), 0)]
}

// release gives the name@version of a package that declares the route, or else nothing.
func (p Provenance) release(name string) string {
	for _, release := range p.Packages {
		if packageName(release) == name {
			return release
		}
	}
	return ""
}
