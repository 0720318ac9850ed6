package contract

import (
	"maps"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/contract/schemadiff"
)

// pluginID names the changes that belong to the bundle as a whole.
const pluginID = "plugin"

// Diff classifies every difference between two contracts, so no changes means that they are the
// same. A nil contract before makes everything new. It compares content, and trusts no recorded hash.
func Diff(before, after *Contract) Changes {
	if before == nil {
		before = &Contract{FormatVersion: after.FormatVersion, Plugin: after.Plugin, Completeness: Proven}
	}
	changes := append(Changes{}, Downgrade(before, after)...)
	relied := relianceOf(before.Capabilities, after.Capabilities)
	before, after = alike(before, after)
	changes = append(changes, diffPlugin(*before, *after, relied)...)
	changes = append(changes, diffHostFiles(before.HostFiles, after.HostFiles)...)
	oldServers, newServers := serversByID(before.Servers), serversByID(after.Servers)
	for _, id := range schemadiff.Keys(oldServers, newServers) {
		changes = append(changes, diffServer(id, oldServers[id], newServers[id])...)
	}
	for _, change := range diffCapabilities(before.Capabilities, after.Capabilities, relied) {
		// Authentication that goes with its server leaves nothing unguarded.
		if name, isAuth := strings.CutPrefix(change.ID, "auth:"); isAuth && oldServers[ServerID(name)] != nil && newServers[ServerID(name)] == nil {
			change.Class = Narrowing
		}
		changes = append(changes, change)
	}
	return changes
}

func serversByID(servers []Server) map[string]*Server {
	byID := map[string]*Server{}
	for i, server := range servers {
		byID[ServerID(server.ID)] = &servers[i]
	}
	return byID
}

func diffPlugin(was, now Contract, relied *reliance) Changes {
	r := &recorder{id: pluginID}
	// It is part of the names by which users allow and deny tools, skills and commands.
	r.value(Widening, "plugin", was.Plugin, now.Plugin)
	r.value(Neutral, "description", was.Description, now.Description)
	r.rank("completeness", was.Completeness, now.Completeness, Proven, Partial)
	r.set("opaque", was.Opaque, now.Opaque, Widening, Narrowing)
	r.set("targets", was.Targets, now.Targets, Widening, Narrowing)
	r.value(classIf(now.Lineage || relied.inRequest, Widening, Narrowing), "lineage", was.Lineage, now.Lineage)
	// With a store, data leaves the machine. Without it, a limit that is kept in state holds for each replica apart.
	r.value(Widening, "store", was.Store, now.Store)
	// A module that is left out fails when it is used, and a check that needs it may then let a call pass.
	r.set("omit", was.Omit, now.Omit, classIf(len(relied.deciders) > 0, Widening, Narrowing), Widening)
	r.value(Widening, "filesHash", was.FilesHash, now.FilesHash)
	r.set("zod", was.Zod, now.Zod, Neutral, Neutral)
	for _, name := range schemadiff.Keys(was.Packages, now.Packages) {
		r.set(schemadiff.Member("packages", name), was.Packages[name], now.Packages[name], Neutral, Neutral)
	}
	// The digest covers only these changes, whose details are complete, and not the rest of the plugin.
	return r.sealed(nil, r.changes)
}

func diffServer(id string, was, now *Server) Changes {
	r := &recorder{id: id}
	switch {
	case was == nil:
		r.add(Widening, "", "added: "+schemadiff.Show(now))
	case now == nil:
		r.add(Narrowing, "", "removed")
	default:
		r.server(was, now)
	}
	return r.sealed(was, now)
}

func (r *recorder) server(was, now *Server) {
	r.value(classIf(now.Mode == convention.ModeRoutes, Narrowing, Widening), "mode", was.Mode, now.Mode)
	r.set("targets", was.Targets, now.Targets, Widening, Narrowing)
	r.grant("command", was.Command, now.Command)
	r.grant("url", was.URL, now.URL)
	r.grant("bearerTokenEnv", was.BearerTokenEnv, now.BearerTokenEnv)
	// Without its token, a server starts and admits anyone.
	losesToken := slices.Contains(without(was.RequiredEnv, now.RequiredEnv), "ROUTEC_HTTP_TOKEN")
	r.set("requiredEnv", was.RequiredEnv, now.RequiredEnv, Widening, classIf(losesToken, Widening, Narrowing))
	r.guard("auth", was.Auth, now.Auth)
	// Taking away an argument, a variable or a file can lift a restriction: think of --read-only.
	if !slices.Equal(was.Args, now.Args) {
		r.value(Widening, "args", append([]string{}, was.Args...), append([]string{}, now.Args...))
	}
	if !maps.Equal(was.Env, now.Env) {
		for _, name := range schemadiff.Keys(was.Env, now.Env) {
			r.value(Widening, schemadiff.Member("env", name), variable(was.Env, name), variable(now.Env, name))
		}
	}
	r.value(Widening, "filesHash", was.FilesHash, now.FilesHash)
}

// variable tells a variable that is empty from one that is not set.
func variable(env map[string]string, name string) any {
	if value, found := env[name]; found {
		return &value
	}
	return nil
}
