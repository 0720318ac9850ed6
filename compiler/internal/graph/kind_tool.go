package graph

import (
	"cmp"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/listing"
)

const (
	codeToolCollision diag.Code = "tool-name-collision"
	codeIgnoredHeader diag.Code = "ignored-header"
)

func (b *builder) checkToolNames(host *hosts.Host) {
	if !host.MergesTools {
		return
	}
	owners := map[string]*Route{}
	for _, tool := range b.graph.routesOf(convention.Tool) {
		if !tool.Capabilities[host.Name].Ships() {
			continue
		}
		name := host.ToolName(b.graph.Plugin.Name, tool.ServerID, tool.WireName())
		// checkWireNames has reported two tools of one server that have the very same name.
		if first := owners[name]; first != nil && (first.ServerID != tool.ServerID || first.WireName() != tool.WireName()) {
			b.report(diag.Errorf(codeToolCollision, diag.InFile(tool.Source), "%s calls both %s and %s %q", host.Title, first.ID, tool.ID, name).
				WithNote(diag.InFile(first.Source), "the other tool").
				WithHint("rename one, so that they differ in more than '.', '-' and '_'"))
		}
		owners[name] = cmp.Or(owners[name], tool)
	}
}

func (b *builder) checkHeaders(route *Route, at diag.Span) {
	if route.Kind != convention.Tool {
		return
	}
	for _, header := range listing.IgnoredHeaders(route.InputSchema) {
		b.report(diag.Warnf(codeIgnoredHeader, at, "%s is listed without its `x-mcp-header` %s, for which HTTP clients would drop the tool", route.ID, header.Name).
			About(diag.Subject{Route: route.ID}).
			WithHint("%s", header.Remedy))
	}
}

// withInput adds to a tool's state what the host makes of its input schema.
func withInput(host *hosts.Host, state hosts.Support, route *Route) hosts.Support {
	if route.Kind != convention.Tool {
		return state
	}
	return host.WithInput(state, route.InputSchema)
}
