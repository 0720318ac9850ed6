package assemble

import (
	"path"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
)

// plugin is this host's share of the graph, in the terms that its manifests need.
func (t *target) plugin() hosts.Plugin {
	identity := t.graph.Plugin
	plugin := hosts.Plugin{Name: identity.Name, Version: identity.Version, Description: identity.Description}
	for _, server := range t.servers() {
		plugin.Servers = append(plugin.Servers, Declared(t.graph, t.host, server))
	}
	for _, event := range convention.Events {
		if hook, found := t.hooks[event]; found {
			plugin.Hooks = append(plugin.Hooks, hook)
		}
	}
	return plugin
}

// Declared is Launch with what a host's manifest must also know of the server's files and tools.
func Declared(g *graph.Graph, host *hosts.Host, server graph.Server) hosts.Server {
	declared := Launch(server)
	declared.HasStore = g.Plugin.Store != ""
	declared.Foreign, declared.Ships = server.Command != "", len(server.Files)+len(g.Files) > 0
	for _, route := range g.Routes {
		if route.Kind == convention.Tool && route.ServerID == server.ID && route.Capabilities[host.Name].Ships() {
			declared.LongestCallMs = max(declared.LongestCallMs, hosts.CallTimeoutMs(route.Config))
		}
	}
	return declared
}

func (t *target) servers() []graph.Server {
	return slices.DeleteFunc(slices.Clone(t.graph.Servers), func(server graph.Server) bool {
		return !slices.Contains(server.Targets, t.host.Name)
	})
}

// Launch says how a server is started from a target's directory, or where it is reached.
func Launch(server graph.Server) hosts.Server {
	launch := hosts.Server{
		Name: server.ID, Env: server.Env, RequiredEnv: server.RequiredEnv, Generated: server.Mode == convention.ModeRoutes,
		URL: server.URL, BearerTokenEnv: server.BearerTokenEnv,
	}
	// A word that names a shipped file is a path, and must still lead there from any working directory.
	word := func(text string) hosts.Word {
		if file := path.Clean(text); slices.Contains(server.Files, file) {
			return hosts.Word{Text: file, InPlugin: true}
		}
		return hosts.Word{Text: text}
	}
	launch.Command = word(server.Command)
	if server.Mode == convention.ModeRoutes || server.Mode == convention.ModeEntry {
		launch.Command = hosts.Word{Text: "node"}
		launch.Args = []hosts.Word{{Text: convention.ServerEntry(server.ID) + ".mjs", InPlugin: true}}
	}
	for _, arg := range server.Args {
		launch.Args = append(launch.Args, word(arg))
	}
	return launch
}
