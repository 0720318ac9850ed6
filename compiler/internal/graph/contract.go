package graph

import "github.com/routec/routec/compiler/internal/contract"

// Contract is the part of the graph that people review.
func (g *Graph) Contract() contract.Contract {
	c := contract.Contract{FormatVersion: contract.FormatVersion, Plugin: g.Plugin.Name, Capabilities: []contract.Capability{}}
	for i := range g.Routes {
		c.Capabilities = append(c.Capabilities, g.Capability(&g.Routes[i]))
	}
	return c
}
