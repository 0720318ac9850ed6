package assemble

import (
	"path"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
)

// stateEnv decides where durable state lives. A server must see the same values as the hooks do.
var stateEnv = []string{"ROUTEC_STATE_DIR", "XDG_STATE_HOME"}

// plugin is this host's share of the graph, in the terms that its manifests need.
func (t *target) plugin() hosts.Plugin {
	identity := t.graph.Plugin
	plugin := hosts.Plugin{Name: identity.Name, Version: identity.Version, Description: identity.Description}
	hasState := slices.ContainsFunc(t.graph.Routes, func(route graph.Route) bool { return route.Kind == convention.State })
	for _, server := range t.servers() {
		launch := Launch(server)
		if hasState && server.Mode == convention.ModeRoutes {
			launch.OptionalEnv = stateEnv
		}
		plugin.Servers = append(plugin.Servers, launch)
	}
	for _, event := range convention.Events {
		if hook, found := t.hooks[event]; found {
			plugin.Hooks = append(plugin.Hooks, hook)
		}
	}
	return plugin
}

func (t *target) servers() []graph.Server {
	return slices.DeleteFunc(slices.Clone(t.graph.Servers), func(server graph.Server) bool {
		return !slices.Contains(server.Targets, t.host.Name)
	})
}

// Launch says how a server is started from a target's directory, or where it is reached.
func Launch(server graph.Server) hosts.Server {
	launch := hosts.Server{
		Name: server.ID, Env: server.Env, RequiredEnv: server.RequiredEnv,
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
