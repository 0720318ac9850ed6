package convention

import (
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/diag"
)

// Middleware runs around the routes in and below its folder. Its name is that folder's path from the routes' root.
const Middleware Kind = "middleware"

const (
	middlewareFile                 = markedPrefix + "middleware"
	codeUnusedMiddleware diag.Code = "unused-middleware"
)

func init() {
	declareKind(Spec{
		Kind: Middleware, Order: 105, Prefix: "middleware", File: middlewareFile, parse: middlewareRoute,
		Configured: true, OwnKeysOnly: true, Ambient: true,
		Keys: declare.Keys{
			{Name: "description", Shape: declare.Text, Change: declare.Neutral, NoDefault: true, Doc: "What it is for."},
			{
				Name: "providers", Shape: declare.SetOf(declare.FilledText), Change: declare.By(declare.RuleSet), NoDefault: true,
				Doc: "The providers that it needs. They run even for a route that lists others.",
			},
			pinKey,
		},
		Noun: "middleware", ConfigType: "MiddlewareConfig", Receives: "[`{invocation, actor, input, signal}` and `next`](middleware.md)",
		Globals: []string{"MiddlewareConfig", "MiddlewareProps", "Next"},
		Paths:   "`+middleware`, `<folder>/+middleware`", IDs: "`middleware`, `middleware:<folder>`",
		Workbench: Presentation{One: "Middleware", Many: "Middleware", Icon: "M5 2.5H2.5v11H5M11 2.5h2.5v11H11M6 8h4"},
	})
}

func middlewareRoute(folder string) Route {
	if folder == "" {
		return Middleware.Spec().Route("", "")
	}
	route := Route{ID: "middleware:" + folder, Kind: Middleware, Name: folder}
	if inServers, found := strings.CutPrefix(folder, serversFolder+"/"); found {
		route.Server, _, _ = strings.Cut(inServers, "/")
	}
	return route
}

// middleware identifies a file named +middleware. In a folder that holds no routes, that is an ordinary name.
func (c candidate) middleware() (Route, diag.List) {
	folders := c.segments[:len(c.segments)-1]
	var holds *Spec
	switch {
	case c.layout.disables(Middleware.Spec().convention()):
		return Route{}, nil
	case len(folders) == 0, folders[0] == serversFolder && len(folders) <= 2:
		return middlewareRoute(path.Join(folders...)), nil
	case folders[0] == serversFolder:
		holds = c.layout.folderSpec(folders[2], true)
	default:
		holds = c.layout.folderSpec(folders[0], false)
	}
	switch {
	case holds == nil || holds.Form != Module || c.layout.disables(holds.Folder):
		return Route{}, nil
	case !holds.Wrapped:
		return Route{}, diag.List{c.errorf(codeMisplaced, "middleware does not run around what is in %s/", holds.Folder).
			WithHint("it wraps tools, resources, prompts and commands; move it among those, or remove it")}
	}
	return middlewareRoute(path.Join(folders...)), nil
}

// leftOutMiddleware warns of middleware that `routes.include` leaves out, as a glob that was written for routes easily
// does.
func (c candidate) leftOutMiddleware() diag.List {
	if !c.isMiddleware() || !(Layout{Exclude: c.layout.Exclude}).selects(c.file, path.Join(c.segments...)) {
		return nil
	}
	if route, _ := c.identify(); route.ID == "" {
		return nil
	}
	return diag.List{diag.Warnf(codeUnusedMiddleware, diag.InFile(c.file), "this middleware never runs: routes.include leaves it out").
		WithHint("add it to routes.include; if it is not for routec, list it in routes.exclude")}
}

func (c candidate) isMiddleware() bool {
	return isModule(c.file) && stem(path.Base(c.file)) == middlewareFile
}

// chains gives the ids of the middleware around each route that has any, outermost first, and drops the
// middleware that is around none. places has the file that declared each route, before any override.
func chains(routes []Route, places map[string]string) (kept []Route, around map[string][]string, problems diag.List) {
	inFolder := map[string]string{}
	for _, route := range routes {
		if route.Kind == Middleware && !implementsAnother(route, routes) {
			inFolder[path.Dir(places[route.ID])] = route.ID
		}
	}
	used := map[string]bool{}
	for _, route := range routes {
		if len(inFolder) == 0 || !route.Kind.Spec().Wrapped {
			continue
		}
		for dir := places[route.ID]; dir != "."; {
			dir = path.Dir(dir)
			if id, found := inFolder[dir]; found {
				if around == nil {
					around = map[string][]string{}
				}
				around[route.ID], used[id] = slices.Insert(around[route.ID], 0, id), true
			}
		}
	}
	for _, route := range routes {
		if route.Kind != Middleware || used[route.ID] {
			kept = append(kept, route)
		} else if !implementsAnother(route, routes) {
			problems = append(problems, diag.Warnf(codeUnusedMiddleware, diag.InFile(route.Source),
				"this middleware never runs: no tool, resource, prompt or command is in or below its folder").
				WithHint("move it above the routes that it is for; it does not wrap a custom entry"))
		}
	}
	return kept, around, problems
}

// implementsAnother reports whether the root config makes the file the source of a route of another kind.
func implementsAnother(middleware Route, routes []Route) bool {
	return slices.ContainsFunc(routes, func(r Route) bool { return r.Source == middleware.Source && r.Kind != Middleware })
}
