package graph

import (
	"cmp"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/hosts"
)

func (b *builder) addServers() {
	b.graph.Servers = []Server{}
	for _, found := range b.Tree.Servers {
		declared := b.Config.MCP.Servers[found.Name]
		server := Server{
			ID: found.Name, Mode: found.Mode, Command: declared.Command, Args: declared.Args, Env: declared.Env,
			RequiredEnv: declared.RequiredEnv, URL: declared.URL, BearerTokenEnv: declared.BearerTokenEnv,
		}
		server.Targets = slices.DeleteFunc(slices.Clone(b.graph.Targets), func(target string) bool {
			return declared.Targets != nil && !slices.Contains(declared.Targets, target)
		})
		files := b.ship(codeServerFiles, "mcp.servers."+found.Name+".files", declared.Files, server.Targets)
		server.Files, server.ContentHash, server.Digest = files.names, files.contentHash(), files.digest()
		b.graph.Servers = append(b.graph.Servers, server)
	}
}

// Server finds a server by name, or gives nil.
func (g *Graph) Server(name string) *Server {
	index := slices.IndexFunc(g.Servers, func(s Server) bool { return s.ID == name })
	if index < 0 {
		return nil
	}
	return &g.Servers[index]
}

// SharedServer is the server whose process also runs event routes, if there is one.
func (g *Graph) SharedServer() string {
	var tree convention.Tree
	for _, server := range g.Servers {
		tree.Servers = append(tree.Servers, convention.Server{Name: server.ID, Mode: server.Mode})
	}
	return tree.SharedServer()
}

func (b *builder) checkServers(host *hosts.Host) {
	for _, server := range b.graph.Servers {
		if !slices.Contains(server.Targets, host.Name) {
			continue
		}
		declared := hosts.Server{Env: server.Env, RequiredEnv: server.RequiredEnv, URL: server.URL, BearerTokenEnv: server.BearerTokenEnv}
		for _, limit := range host.ServerLimits(declared) {
			at := cmp.Or(b.Config.Spans["mcp.servers."+server.ID+"."+limit.Key], diag.InFile(convention.ConfigFile))
			b.report(diag.Warnf(codeDegraded, at, "the server %q is degraded on %s: %s", server.ID, host.Name, limit.Reason).
				About(diag.Subject{Server: server.ID, Target: host.Name}))
		}
	}
}
