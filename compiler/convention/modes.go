package convention

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/routec/routec/compiler/diag"
)

const (
	codeModeConflict diag.Code = "mode-conflict"
	codeEmptyServer  diag.Code = "empty-server"
)

// Server is an MCP server and what implements it.
type Server struct {
	Name string `json:"name"`
	Mode Mode   `json:"mode"`
}

// rivals holds the two possible implementations of one server or the CLI: its routes, and a custom entry. Only one may
// be used.
type rivals struct {
	routes, entry, auth []Route
}

// chooseModes puts each server and the CLI in exactly one mode, and drops the routes of the other.
func chooseModes(routes []Route, layout Layout) (kept []Route, servers []Server, problems diag.List) {
	const cli = "" // No server has this name.
	owners := map[string]rivals{}
	for _, route := range routes {
		owner := owners[route.Server]
		switch {
		case route.Kind == CustomEntry:
			owner.entry = append(owner.entry, route)
		case route.Kind == Auth:
			owner.auth = append(owner.auth, route)
		case route.Kind == CLI || route.Server != "" && route.Kind != Middleware:
			owner.routes = append(owner.routes, route)
		default:
			kept = append(kept, route)
			continue
		}
		owners[route.Server] = owner
	}
	if owner, found := owners[cli]; found {
		_, chosen, found := owner.choose("the CLI", "cli.mode", layout.CLIMode, layout.CLIAt)
		kept, problems = append(kept, chosen...), append(problems, found...)
		delete(owners, cli)
	}
	for name, declared := range layout.Servers {
		if !ValidName(name) {
			problems = append(problems, invalidName(name, declared.At))
			continue
		}
		owners[name] = owners[name].withEntry(name, declared.Entry)
	}
	for _, name := range slices.Sorted(maps.Keys(owners)) {
		declared := layout.Servers[name]
		mode, chosen, found := owners[name].choose(fmt.Sprintf("the server %q", name), "mcp.servers."+name+".mode", declared.Mode, declared.At)
		kept, problems = append(kept, chosen...), append(problems, found...)
		if mode != "" {
			servers = append(servers, Server{Name: name, Mode: mode})
		}
	}
	return kept, servers, problems
}

// withEntry adds the custom entry that the root config names, unless its path has already declared it.
func (r rivals) withEntry(server, source string) rivals {
	if source == "" || len(r.entry) > 0 && r.entry[0].Source == path.Clean(source) {
		return r
	}
	entry := serverEntryRoute(server)
	entry.Source, entry.Override = path.Clean(source), true
	r.entry = append(r.entry, entry)
	return r
}

func (r rivals) choose(owner, modeKey string, mode Mode, at diag.Span) (Mode, []Route, diag.List) {
	all := slices.Concat(r.entry, r.routes, r.auth)
	if len(all) > 0 {
		at = cmp.Or(at, diag.InFile(all[0].Source))
	}
	switch {
	case (mode == ModeCommand || mode == ModeURL) && len(all) > 0:
		return mode, nil, diag.List{diag.Errorf(codeModeConflict, at, "%s has a %s, and source files too", owner, mode).
			WithNote(diag.InFile(all[0].Source), "this would never run").
			WithHint("remove the %s, or rename or remove the files", mode)}
	case mode == ModeCommand || mode == ModeURL:
		return mode, nil, nil
	case len(r.entry) > 1 && r.entry[len(r.entry)-1].Override:
		return "", nil, diag.List{diag.Errorf(codeModeConflict, at, "%s has two custom entries: %s and %s", owner, r.entry[0].Source, r.entry[len(r.entry)-1].Source).
			WithHint("remove its `entry`, or rename %s", r.entry[0].Source)}
	case mode == "" && len(r.entry) > 0 && len(r.routes) > 0:
		return "", nil, diag.List{diag.Errorf(codeModeConflict, diag.InFile(r.entry[0].Source), "%s has both this custom entry and routes", owner).
			WithNote(diag.InFile(r.routes[0].Source), "one of its routes").
			WithHint("choose in %s: set %s to 'routes' or 'entry'", ConfigFile, modeKey)}
	case mode != ModeRoutes && len(r.entry) > 0:
		return ModeEntry, slices.Concat(r.entry, r.auth), nil
	case mode != ModeEntry && len(r.routes) > 0:
		return ModeRoutes, slices.Concat(r.routes, r.auth), nil
	case mode != "":
		return "", nil, diag.List{diag.Errorf(codeEmptyServer, at, "%s is in mode '%s', but has no %s", owner, mode, mode).
			WithHint("add the missing file, or remove %s", modeKey)}
	}
	return "", nil, diag.List{diag.Errorf(codeEmptyServer, at, "%s has no routes, entry, command or url", owner).
		WithHint("give it one of them, or check that its name matches its folder under mcp/")}
}
