// Package inspect explains a graph: how well each target carries its servers and routes, and what the routes reach.
package inspect

import (
	"fmt"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
)

// Remark is what there is to know about one server or route, beyond its state on each target.
type Remark struct {
	// Subject is a route's id, or "server" and a server's name.
	Subject string
	Lines   []string
}

// Remarks gives those on servers, and then those on routes.
func Remarks(g *graph.Graph) []Remark {
	var remarks []Remark
	for _, server := range g.Servers {
		for _, target := range server.Targets {
			host := hosts.Named(target)
			if hazard := host.Hazard(assemble.Declared(g, host, server)); hazard != "" && len(assemble.Hooks(g, host)) > 0 {
				remarks = append(remarks, Remark{"server " + server.ID, []string{target + ": " + hazard}})
			}
		}
	}
	for _, route := range g.Routes {
		if lines := remarksOn(g, route); len(lines) > 0 {
			remarks = append(remarks, Remark{route.ID, lines})
		}
	}
	return remarks
}

// remarksOn explains what one word per target cannot.
func remarksOn(g *graph.Graph, route graph.Route) []string {
	var remarks []string
	if identity := route.Identity(); identity.WireName(route.Config) != identity.Name {
		remarks = append(remarks, "name: "+identity.WireName(route.Config))
	}
	if around := route.Facts.Middleware; around != nil {
		remarks = append(remarks, "inside: "+strings.Join(around, ", "))
	}
	if scopes := convention.ScopesOf(route.Kind, route.Config); len(scopes) > 0 {
		remarks = append(remarks, "scopes: "+strings.Join(scopes, " "))
	}
	if route.Kind == convention.Event {
		mode := convention.RuntimeOf(route.Config)
		if g.SharedServer() == "" {
			mode = convention.Standalone
		}
		remarks = append(remarks, "runtime: "+string(mode))
	}
	for _, target := range g.Targets {
		if state := route.Capabilities[target]; state.State != hosts.Supported {
			remarks = append(remarks, fmt.Sprintf("%s: %s", target, state.Reason))
		}
		if route.Kind == convention.Event && route.Capabilities[target].Ships() {
			if gap := hosts.Named(target).Unseen(route.Identity().Name, route.Config); gap != "" {
				remarks = append(remarks, fmt.Sprintf("%s: %s", target, gap))
			}
		}
	}
	return remarks
}
