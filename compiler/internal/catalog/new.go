package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/reach"
	"github.com/routec/routec/compiler/parallel"
)

// Input is one project.
type Input struct {
	// Dir is its path from the repository's root, with slashes.
	Dir      string
	Contract *contract.Contract
	// Uses may explain each route's reach, by id. Nothing that is written depends on it.
	Uses map[string][]reach.Use
}

// New makes the catalog of some projects, given in any order. With nil owners, nothing has an owner.
func New(inputs []Input, owners *Owners) (*Catalog, error) {
	c := &Catalog{FormatVersion: FormatVersion, Projects: []Project{}}
	for _, input := range inputs {
		input.Dir = path.Clean(input.Dir)
		if input.Contract.FormatVersion < 2 {
			return nil, fmt.Errorf("the contract of %s has format 1, which records neither reach nor guards: run `routec contract snapshot`", input.Dir)
		}
		if slices.ContainsFunc(c.Projects, func(p Project) bool { return p.Dir == input.Dir }) {
			return nil, fmt.Errorf("the project %s is given twice", input.Dir)
		}
		project, err := projectOf(input, owners)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input.Dir, err)
		}
		c.Projects = append(c.Projects, project)
	}
	slices.SortFunc(c.Projects, func(a, b Project) int { return cmp.Compare(a.Dir, b.Dir) })
	return c, nil
}

func projectOf(input Input, owners *Owners) (Project, error) {
	declared := input.Contract
	lister, hooks := newLister(declared), denyingHooks(declared)
	routes, err := parallel.Map(declared.Capabilities, func(capability contract.Capability) (Route, error) {
		route := routeOf(input, capability)
		route.Owners = owners.Of(route.Source)
		route.Guards = guardsOf(declared, hooks, route)
		var err error
		route.Listing, err = lister.cost(route)
		return route, err
	})
	if err != nil {
		return Project{}, err
	}
	project := Project{
		Dir: input.Dir, Plugin: declared.Plugin, Description: declared.Description,
		Owners: owners.Of(path.Join(input.Dir, convention.ConfigFile)), Hosts: list(declared.Targets),
		Opaque: list(declared.Opaque), Servers: []Server{}, Routes: list(routes), Contract: declared,
	}
	for _, server := range declared.Servers {
		project.Servers = append(project.Servers, project.serverOf(server))
	}
	return project, nil
}

func routeOf(input Input, capability contract.Capability) Route {
	identity, _ := convention.ParseID(capability.ID)
	description, _ := capability.Config["description"].(string)
	annotations, _ := capability.Config["annotations"].(map[string]any)
	return Route{
		ID: capability.ID, Kind: capability.Kind, Server: capability.ServerID, Name: identity.WireName(capability.Config),
		Source: path.Join(input.Dir, capability.Source), Description: description, Annotations: annotations,
		Reach: capability.Reach, Hosts: list(capability.Targets), Capability: capability, Uses: input.Uses[capability.ID],
		Middleware: capability.Middleware,
	}
}

func (p *Project) serverOf(declared contract.Server) Server {
	server := Server{
		ID: declared.ID, Mode: declared.Mode, Command: declared.Command, URL: declared.URL, Owners: p.Owners,
		Hosts: list(declared.Targets), Auth: declared.Auth, Reach: declared.Reach(), Declared: declared,
		Secrets: set(append([]string{declared.BearerTokenEnv}, declared.RequiredEnv...)),
	}
	var owners []string
	var tools []Route
	for _, route := range p.Routes {
		if route.Server != server.ID {
			continue
		}
		owners = append(owners, route.Owners...)
		server.Owners = nil
		addReach(&server.Reach, route.Reach)
		if route.Kind == convention.Tool {
			tools = append(tools, route)
		}
	}
	server.Owners = set(append(owners, server.Owners...))
	server.Tools = len(tools)
	if server.Mode == convention.ModeRoutes {
		server.Listing = largestListing(server.Hosts, tools)
	}
	return server
}

func addReach(total *contract.Reach, more contract.Reach) {
	for _, access := range more.Accesses() {
		for _, origin := range more.Origins(access) {
			total.Add(access, origin)
		}
	}
}

// list gives a slice that JSON never writes as null.
func list[T any](items []T) []T {
	return append([]T{}, items...)
}

// set gives the names that are not empty, in order and once each.
func set(names []string) []string {
	return list(slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" }))
}
