package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/catalog"
	"github.com/routec/routec/compiler/internal/contract"
)

// A subject is a route or a server that rules judge.
type subject struct {
	id, project string
	// file is where a violation is reported, from the repository's root.
	file string
	// value is a *route or a *server.
	value  any
	tokens int64
	// parts are the route itself, or those of the server.
	parts []*part
}

// String names the subject in a message. A project at the root of the repository has no path worth giving.
func (s *subject) String() string {
	if s.project == "." {
		return s.id
	}
	return s.id + " of " + s.project
}

// A survey is a catalog as rules see it.
type survey struct {
	Place
	projects []string
	subjects map[string][]*subject // by variable
}

func surveyOf(c *catalog.Catalog, place Place) *survey {
	s := &survey{Place: place, subjects: map[string][]*subject{}}
	for i := range c.Projects {
		project := &c.Projects[i]
		s.projects = append(s.projects, project.Dir)
		byServer := map[string][]*part{}
		for _, p := range partsOf(project) {
			byServer[p.Server] = append(byServer[p.Server], p)
			s.subjects["route"] = append(s.subjects["route"], &subject{p.ID, p.Project, p.Source, p.route, p.Tokens, []*part{p}})
		}
		for _, listed := range project.Servers {
			parts := byServer[listed.ID]
			value := serverOf(project, listed, parts)
			s.subjects["server"] = append(s.subjects["server"], &subject{value.ID, project.Dir, configOf(project), value, value.Tokens, parts})
		}
	}
	return s
}

func configOf(project *catalog.Project) string {
	return path.Join(project.Dir, convention.ConfigFile)
}

// partsOf adds a route for each thing that has no code in the project, so that no rule about routes passes it over.
func partsOf(project *catalog.Project) []*part {
	var parts []*part
	for _, listed := range project.Routes {
		parts = append(parts, &part{route: routeOf(project, listed), reach: listed.Reach, uses: listed.Uses})
	}
	for _, listed := range project.Servers {
		if listed.Mode == convention.ModeCommand || listed.Mode == convention.ModeURL {
			p := unreadPart(project, contract.ServerID(listed.ID), serverKind, listed.Hosts, "it is a `"+string(listed.Mode)+"` server, whose code routec cannot see")
			p.Server, p.Reach = listed.ID, origins(listed.Reach)
			parts = append(parts, p)
		}
	}
	for _, file := range project.Contract.HostFiles {
		parts = append(parts, unreadPart(project, contract.FileID(file.Path), fileKind, file.Targets, "hosts load it, and routec does not read it"))
	}
	return parts
}

func unreadPart(project *catalog.Project, id, kind string, hosts []string, why string) *part {
	return &part{unread: why, route: &route{
		ID: id, Kind: kind, Project: project.Dir, Source: configOf(project), Owners: project.Owners, Hosts: hosts,
		Annotations: annotationsOf(nil), Tokens: unknownTokens, Opaque: true, Can: anything,
	}}
}

func routeOf(project *catalog.Project, listed catalog.Route) *route {
	r := &route{
		ID: listed.ID, Kind: string(listed.Kind), Project: project.Dir, Source: listed.Source, Server: listed.Server,
		Description: strings.TrimSpace(listed.Description), Owners: listed.Owners, Hosts: listed.Hosts,
		Annotations: annotationsOf(listed.Annotations), Can: canOf(listed.Reach.Accesses()), Reach: origins(listed.Reach),
		Opaque:     listed.Kind.Spec().Custom || slices.Contains(project.Opaque, listed.ID),
		Middleware: listed.Middleware,
	}
	for _, guard := range listed.Guards {
		r.Scopes = append(r.Scopes, guard.Scopes...)
		// A hook that some host does not run leaves the route open there.
		if (guard.Kind != catalog.GuardHook || len(guard.Hosts) == len(listed.Hosts)) && !slices.Contains(r.Guards, guard.Kind) {
			r.Guards = append(r.Guards, guard.Kind)
		}
	}
	switch {
	case listed.Listing != nil:
		r.Tokens = int64(listed.Listing.Tokens)
	case listed.Kind.Spec().Custom && listed.Server != "":
		r.Tokens = unknownTokens
	}
	return r
}

func annotationsOf(given map[string]any) annotations {
	readOnly := given["readOnlyHint"] == true
	return annotations{
		ReadOnly:    readOnly,
		Destructive: !readOnly && given["destructiveHint"] != false,
		Idempotent:  given["idempotentHint"] == true,
		OpenWorld:   given["openWorldHint"] != false,
	}
}

func serverOf(project *catalog.Project, listed catalog.Server, parts []*part) *server {
	s := &server{
		ID: contract.ServerID(listed.ID), Name: listed.ID, Mode: string(listed.Mode), Project: project.Dir, Owners: listed.Owners, Hosts: listed.Hosts,
		Auth: listed.Auth, Tokens: unknownTokens, Opaque: listed.Mode != convention.ModeRoutes, Can: canOf(listed.Reach.Accesses()),
	}
	if listed.Listing != nil {
		s.Tokens = int64(listed.Listing.Tokens)
	}
	for _, p := range parts {
		if s.Routes = append(s.Routes, p.route); p.unread != "" {
			s.Can = anything
		}
	}
	return s
}
