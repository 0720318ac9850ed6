package convention

import (
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
)

const (
	codeRouteName    diag.Code = "route-name"
	codeNestedRoute  diag.Code = "nested-route"
	codeUnknownEvent diag.Code = "unknown-event"
	codeMisplaced    diag.Code = "misplaced-route"
)

// SkillFile is the file that makes a folder under skills/ a skill.
const SkillFile = "SKILL.md"

var extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs"}

// IsTest reports whether a file is a test module: *.test.* or *.spec.*.
func IsTest(file string) bool {
	role := path.Ext(stem(file))
	return slices.Contains(extensions, path.Ext(file)) && (role == ".test" || role == ".spec")
}

// isModule reports whether a file's name allows it to be a route.
func isModule(file string) bool {
	role := path.Ext(stem(file))
	return slices.Contains(extensions, path.Ext(file)) && !IsTest(file) && role != ".d" && role != ".stories"
}

func isPrivate(segment string) bool {
	return strings.HasPrefix(segment, "_") || strings.HasPrefix(segment, ".") || segment == "node_modules"
}

func stem(file string) string {
	return strings.TrimSuffix(file, path.Ext(file))
}

// candidate is one file under the routes' root, on its way to being a route or not.
type candidate struct {
	layout   Layout
	file     string
	segments []string // from the root
}

// classify gives the route that a file's path declares. The route has no ID if the file is not one.
func classify(file string, layout Layout) (Route, diag.List) {
	inRoot, inside := file, true
	if root := layout.RootDir(); root != "." {
		inRoot, inside = strings.CutPrefix(file, root+"/")
	}
	c := candidate{layout: layout, file: file, segments: strings.Split(inRoot, "/")}
	if !inside || slices.ContainsFunc(c.segments, isPrivate) || !layout.selects(file, inRoot) {
		return Route{}, nil
	}
	route, problems := c.identify()
	if route.ID == "" {
		return Route{}, problems
	}
	route.Source = file
	if problems = checkName(route); problems != nil {
		return Route{}, problems
	}
	return route, nil
}

func (c candidate) identify() (Route, diag.List) {
	top, rest := c.segments[0], c.segments[1:]
	switch {
	case c.layout.disables(top):
		return Route{}, nil
	case top == "skills":
		return c.skill(rest)
	case !isModule(c.file):
		return Route{}, nil
	case len(rest) == 0 && stem(top) == "state" && !c.layout.disables("state"):
		return stateRoute(), nil
	case len(rest) == 0 && stem(top) == "cli" && !c.layout.disables("cli"):
		return cliEntryRoute(), nil
	case len(rest) == 0:
		return Route{}, nil
	case top == "mcp":
		return c.inServer(rest[0], rest[1:])
	}
	return c.inFolder("", top, rest)
}

func (c candidate) inServer(server string, rest []string) (Route, diag.List) {
	switch {
	case len(rest) == 0:
		return serverEntryRoute(stem(server)), nil
	case len(rest) > 1:
		return c.inFolder(server, rest[0], rest[1:])
	case stem(rest[0]) == "auth" && !c.layout.disables("auth"):
		return authRoute(server), nil
	case slices.Contains(folderNames(true), server):
		return Route{}, diag.List{c.errorf(codeMisplaced, "%s/ lies directly in mcp/, so this route has no server", server).
			WithHint("move it to %s", path.Join(c.layout.RootDir(), "mcp/<server>", server, rest[0]))}
	}
	return Route{}, nil
}

func (c candidate) inFolder(server, name string, rest []string) (Route, diag.List) {
	index := slices.IndexFunc(folders, func(f folder) bool { return f.name == name && f.inServer == (server != "") })
	if index < 0 {
		return Route{}, c.misspeltFolder(name, server != "")
	}
	f := folders[index]
	if c.layout.disables(f.name) {
		return Route{}, nil
	}
	if len(rest) > 1 && !f.nests {
		return Route{}, diag.List{c.errorf(codeNestedRoute, "%s/ cannot hold the folder %s/", f.name, rest[0]).
			WithHint("move a route up into %s/; for other code, rename the folder to _%s/", f.name, rest[0])}
	}
	return f.route(server, stem(path.Join(rest...))), nil
}

// misspeltFolder speaks up about tool/ or Tools/. In a server that is surely a mistake. Higher up,
// event/ or script/ may be ordinary code, so it only warns.
func (c candidate) misspeltFolder(name string, inServer bool) diag.List {
	meant, found := intendedFolder(name, inServer)
	if !found || c.layout.disables(meant) {
		return nil
	}
	d := c.errorf(codeMisplaced, "%s/ is not a route folder, so this file is not a route", name).
		WithHint("rename the folder to %s/; if it holds no routes, list it in routes.exclude", meant)
	if !inServer {
		d.Severity = diag.Warning
	}
	return diag.List{d}
}

func intendedFolder(name string, inServer bool) (string, bool) {
	if inServer {
		return diag.Nearest(name, folderNames(true))
	}
	for _, meant := range append(folderNames(false), "mcp") {
		if strings.EqualFold(name, meant) || strings.EqualFold(name+"s", meant) {
			return meant, true
		}
	}
	return "", false
}

func (c candidate) skill(rest []string) (Route, diag.List) {
	if len(rest) == 0 || len(rest) > 2 || !strings.EqualFold(rest[len(rest)-1], SkillFile) {
		return Route{}, nil
	}
	if len(rest) == 1 || rest[1] != SkillFile {
		return Route{}, diag.List{c.errorf(codeMisplaced, "hosts would not find this skill").
			WithHint("a skill's file is skills/<name>/%s, in capitals", SkillFile)}
	}
	route, _ := ParseID("skill:" + rest[0])
	return route, nil
}

func (c candidate) errorf(code diag.Code, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(code, diag.InFile(c.file), format, args...)
}

func checkName(route Route) diag.List {
	at := diag.InFile(route.Source)
	if route.Kind == Event && !slices.Contains(Events, route.Name) {
		d := diag.Errorf(codeUnknownEvent, at, "there is no event %q", route.Name)
		if meant, found := diag.Nearest(route.Name, Events); found {
			return diag.List{d.WithHint("did you mean events/%s%s?", meant, path.Ext(route.Source))}
		}
		return diag.List{d.WithHint("the events are %s", strings.Join(Events, ", "))}
	}
	for name := range strings.SplitSeq(path.Join(route.Server, route.Name), "/") {
		if !ValidName(name) {
			return diag.List{invalidName(name, at)}
		}
	}
	return nil
}

func invalidName(name string, at diag.Span) diag.Diagnostic {
	return diag.Errorf(codeRouteName, at, "%q cannot name a route or a server", name).
		WithHint("use at most %d of A-Z, a-z, 0-9, '.', '_' and '-'; a file or folder that starts with _ is not a route", MaxName)
}
