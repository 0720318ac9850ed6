package client

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/artifact"
	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/graph"
)

// ToolCall names a tool of a finished build, and its input.
type ToolCall struct {
	// Out is the build's directory.
	Out string
	// Target is the copy to call. If it is empty, that is the first that has the tool.
	Target       string
	Server, Tool string
	// ByID says that Tool is from the route's id, and is not the name that clients see.
	ByID      bool
	Arguments map[string]json.RawMessage
	// Actor, if set, is who the call acts as. Scopes then apply, as they do over HTTP.
	// A server ignores it unless Options.NodeFlags load the launcher.
	Actor json.RawMessage
}

// Call starts the tool's server, calls the tool once and stops the server. It gives the result to
// use before that, as a server may take a while to stop.
func Call(ctx context.Context, call ToolCall, options Options, use func(*mcp.CallToolResult) error) error {
	g, err := artifact.Graph(call.Out)
	if err != nil {
		return err
	}
	var targets []string
	if tool := call.route(g); tool != nil {
		call.Tool, targets = tool.WireName(), g.Capability(tool).Targets
	}
	server, target, err := call.locate(g, targets)
	if err != nil {
		return err
	}
	meta := mcp.Meta{"progressToken": "call"}
	if call.Actor != nil {
		if server.Mode != convention.ModeRoutes {
			return fmt.Errorf("only a server made of routes can be called as an actor, and %q has the mode %q", call.Server, server.Mode)
		}
		meta["routec/actor"] = call.Actor
	}
	transport, err := transportTo(filepath.Join(call.Out, target), assemble.Launch(*server), options)
	if err != nil {
		return err
	}
	session, err := connect(ctx, transport, options)
	if err != nil {
		return fmt.Errorf("cannot start the server %q: %w", call.Server, err)
	}
	defer session.Close()
	params := &mcp.CallToolParams{Name: call.Tool, Arguments: call.Arguments, Meta: meta}
	result, err := session.CallTool(ctx, params)
	if err != nil {
		return err
	}
	return use(result)
}

// route finds the tool by the name that clients see, or else by its id.
func (c ToolCall) route(g *graph.Graph) *graph.Route {
	var byID *graph.Route
	for i := range g.Routes {
		switch route := &g.Routes[i]; {
		case route.Kind != convention.Tool || route.ServerID != c.Server:
		case route.WireName() == c.Tool && !c.ByID:
			return route
		case route.Identity().Name == c.Tool:
			byID = route
		}
	}
	return byID
}

// locate finds the server, and chooses among the targets that have the tool.
func (c ToolCall) locate(g *graph.Graph, targets []string) (*graph.Server, string, error) {
	server, name := g.Server(c.Server), c.Server+"/"+c.Tool
	if server != nil && server.Mode != convention.ModeRoutes {
		targets = server.Targets // Only the server itself knows its tools.
	}
	if len(targets) > 0 {
		target, err := artifact.ChooseTarget(name, targets, c.Target)
		return server, target, err
	}
	hint := "`routec inspect` lists the routes"
	if meant, found := diag.Nearest(name, ToolNames(g)); found {
		hint = "did you mean " + meant + "?"
	}
	return nil, "", fmt.Errorf("the build in %s has no tool %s; %s", c.Out, name, hint)
}

// ToolNames lists each tool as SERVER/TOOL.
func ToolNames(g *graph.Graph) []string {
	var names []string
	for _, route := range g.Routes {
		if route.Kind == convention.Tool {
			names = append(names, route.ServerID+"/"+route.WireName())
		}
	}
	return names
}
