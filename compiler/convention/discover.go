package convention

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
)

const (
	codeDuplicateRoute    diag.Code = "duplicate-route"
	codeUnmatchedOverride diag.Code = "unmatched-override"
	codeShadowedRoute     diag.Code = "shadowed-route"
)

// Tree is everything that a project's paths declare.
type Tree struct {
	// Routes is sorted by id, and Servers by name.
	Routes  []Route
	Servers []Server
	// Overridden lists the conventional files that `routes.overrides` disables or redirects.
	// Discover gives the same tree from just these and the sources of the routes without Override.
	Overridden []string
	// Middleware has the ids of the middleware around each route that has any, outermost first.
	Middleware map[string][]string
}

// Discover turns the project-relative paths of a project's files into routes. Their order does not matter.
func Discover(files []string, layout Layout) (Tree, diag.List) {
	var routes []Route
	var problems diag.List
	places := map[string]string{}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		route, found := classify(file, layout)
		problems = append(problems, found...)
		if route.ID != "" {
			routes, places[route.ID] = append(routes, route), file
		}
	}
	problems = append(problems, duplicates(routes)...)

	var tree Tree
	var overrideProblems, modeProblems, unused diag.List
	routes, tree.Overridden, overrideProblems = applyOverrides(routes, layout.Overrides)
	tree.Routes, tree.Servers, modeProblems = chooseModes(routes, layout)
	slices.SortFunc(tree.Routes, func(a, b Route) int { return cmp.Compare(a.ID, b.ID) })
	tree.Routes = slices.CompactFunc(tree.Routes, func(a, b Route) bool { return a.ID == b.ID })
	tree.Routes, tree.Middleware, unused = chains(tree.Routes, places)
	return tree, slices.Concat(problems, overrideProblems, modeProblems, unused).Sorted()
}

// duplicates finds files that claim one name. Letter case does not tell names apart, because it does
// not on every file system that the project may be checked out on.
func duplicates(routes []Route) diag.List {
	claims := map[string][]Route{}
	servers := map[string]Route{}
	var problems diag.List
	for _, route := range routes {
		key := strings.ToLower(route.ID)
		if spec := route.Kind.Spec(); spec.claim != nil {
			key = spec.Prefix + ":" + strings.ToLower(spec.claim(route.Name))
		} else if spec.namedAmong != "" {
			key = strings.ToLower(spec.namedAmong.Spec().Route(route.Server, route.Name).ID)
		}
		claims[key] = append(claims[key], route)
		first, seen := servers[strings.ToLower(route.Server)]
		if !seen {
			servers[strings.ToLower(route.Server)] = route
		} else if first.Server != route.Server {
			problems = append(problems, diag.Errorf(codeDuplicateRoute, diag.InFile(route.Source),
				"the servers %q and %q differ only in letter case", route.Server, first.Server).
				WithNote(diag.InFile(first.Source), "this belongs to %q", first.Server).
				WithHint("merge the two folders, or rename one"))
		}
	}
	for _, rivals := range claims {
		if len(rivals) == 1 {
			continue
		}
		d := diag.Errorf(codeDuplicateRoute, diag.InFile(rivals[0].Source), "%d files declare %s", len(rivals), rivals[0].ID)
		for _, rival := range rivals[1:] {
			d = d.WithNote(diag.InFile(rival.Source), "this declares %s", rival.ID)
		}
		problems = append(problems, d.WithHint("keep one, and rename or delete the others"))
	}
	return problems
}

func applyOverrides(routes []Route, overrides map[string]Override) (kept []Route, overridden []string, problems diag.List) {
	unmatched := maps.Clone(overrides)
	var ids []string
	for _, route := range routes {
		ids = append(ids, route.ID)
		override, found := overrides[route.ID]
		if !found {
			kept = append(kept, route)
			continue
		}
		delete(unmatched, route.ID)
		overridden = append(overridden, route.Source)
		if override.Source == "" {
			continue
		}
		if source := path.Clean(override.Source); source != route.Source {
			problems = append(problems, diag.Warnf(codeShadowedRoute, override.At, "%s comes from %s, which shadows %s", route.ID, source, route.Source).
				About(diag.Subject{Route: route.ID}).
				WithHint("edits to %s have no effect while this override stands", route.Source))
			route.Source, route.Override = source, true
		}
		kept = append(kept, route)
	}
	for id, override := range unmatched {
		d := diag.Errorf(codeUnmatchedOverride, override.At, "this override matches nothing: no file declares %s", id)
		if meant, found := diag.Nearest(id, ids); found {
			d = d.WithHint("did you mean %q?", meant)
		} else {
			d = d.WithHint("remove it, or use a route's id, such as \"tool:<server>/<name>\"")
		}
		problems = append(problems, d)
	}
	return kept, overridden, problems
}
