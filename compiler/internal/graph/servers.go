package graph

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
)

func (b *builder) addServers() {
	b.graph.Servers = []Server{}
	for _, found := range b.Tree.Servers {
		declared := b.Config.Servers[found.Name]
		server := Server{
			ID: found.Name, Mode: found.Mode, Command: declared.Command, Args: declared.Args, Env: declared.Env,
			RequiredEnv: declared.RequiredEnv, URL: declared.URL, BearerTokenEnv: declared.BearerTokenEnv,
		}
		server.Targets = slices.DeleteFunc(slices.Clone(b.graph.Targets), func(target string) bool {
			return declared.Targets != nil && !slices.Contains(declared.Targets, target)
		})
		server.Files, server.ContentHash = b.ship(codeServerFiles, "mcp.servers."+found.Name+".files", declared.Files)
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
