package convention

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
)

const (
	codeRouteName   diag.Code = "route-name"
	codeNestedRoute diag.Code = "nested-route"
	codeMisplaced   diag.Code = "misplaced-route"
)

// serversFolder holds a folder of routes, or a custom entry, for each MCP server.
const serversFolder = "mcp"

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
	if !inside || slices.ContainsFunc(c.segments, isPrivate) {
		return Route{}, nil
	}
	if !layout.selects(file, inRoot) {
		return Route{}, c.leftOutMiddleware()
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
	switch spec := c.layout.folderSpec(top, false); {
	case c.layout.disables(top):
		return Route{}, nil
	case c.isMiddleware():
		return c.middleware()
	case spec != nil && spec.Form == Folder:
		return c.mainFile(spec, rest)
	case len(rest) > 0 && top != serversFolder:
		return c.inFolder("", top, rest)
	case !isModule(c.file):
		return Route{}, nil
	case len(rest) == 0 && stem(top) == "cli" && !c.layout.disables("cli"):
		return cliEntryRoute(), nil
	case len(rest) == 0:
		return c.single("", top)
	}
	return c.inServer(rest[0], rest[1:])
}

func (l Layout) folderSpec(name string, inServer bool) *Spec {
	return findSpec(func(s *Spec) bool { return s.Folder == name && s.InServer == inServer && l.has(s) })
}

// single gives the route of a kind that has one file, such as state.ts.
func (c candidate) single(server, file string) (Route, diag.List) {
	spec := findSpec(func(s *Spec) bool { return s.File == stem(file) && s.InServer == (server != "") })
	if spec == nil {
		return Route{}, c.misspeltFile(stem(file))
	}
	if c.layout.disables(spec.convention()) {
		return Route{}, nil
	}
	return spec.Route(server, ""), nil
}

// misspeltFile warns of a near miss such as +Middleware.ts, and of a + file in the wrong folder. Either would silently
// do nothing.
func (c candidate) misspeltFile(name string) diag.List {
	if !strings.HasPrefix(name, markedPrefix) {
		return nil
	}
	spec := findSpec(func(s *Spec) bool {
		_, near := diag.Nearest(name, []string{s.File})
		return s.isMarked() && near && !c.layout.disables(s.convention())
	})
	if spec == nil {
		return nil
	}
	dir := c.layout.RootDir()
	if spec.Kind == Middleware {
		dir = path.Dir(c.file)
	}
	return diag.List{diag.Warnf(codeMisplaced, diag.InFile(c.file), "routec ignores this file").
		WithHint("did you mean %s? If not, list it in routes.exclude", path.Join(dir, spec.File+path.Ext(c.file)))}
}

func (c candidate) inServer(server string, rest []string) (Route, diag.List) {
	switch {
	case len(rest) == 0:
		return serverEntryRoute(stem(server)), nil
	case len(rest) > 1:
		return c.inFolder(server, rest[0], rest[1:])
	}
	route, problems := c.single(server, rest[0])
	if route.ID == "" && c.layout.folderSpec(server, true) != nil {
		return Route{}, diag.List{c.errorf(codeMisplaced, "%s/ lies directly in mcp/, so this route has no server", server).
			WithHint("move it to %s", path.Join(c.layout.RootDir(), "mcp/<server>", server, rest[0]))}
	}
	return route, problems
}

func (c candidate) inFolder(server, name string, rest []string) (Route, diag.List) {
	spec := c.layout.folderSpec(name, server != "")
	if spec == nil {
		return Route{}, c.misspeltFolder(name, server != "")
	}
	if c.layout.disables(name) || !spec.takes(c.file) {
		return Route{}, nil
	}
	if spec.Joins {
		joined, problems := c.joinedName(rest)
		if problems != nil {
			return Route{}, problems
		}
		return spec.Route(server, joined), nil
	}
	if len(rest) > 1 && !spec.Nests {
		return Route{}, diag.List{c.errorf(codeNestedRoute, "%s/ cannot hold the folder %s/", name, rest[0]).
			WithHint("move a route up into %s/; for other code, rename the folder to _%s/", name, rest[0])}
	}
	return spec.Route(server, stem(path.Join(rest...))), nil
}

// joinedName makes orders_get of orders/get.ts. A folder in parentheses only groups files, and adds nothing.
func (c candidate) joinedName(segments []string) (string, diag.List) {
	var words []string
	last := len(segments) - 1
	for _, folder := range segments[:last] {
		isGroup := strings.HasPrefix(folder, "(") && strings.HasSuffix(folder, ")") && ValidName(folder[1:len(folder)-1])
		if isGroup {
			continue
		}
		if !ValidName(folder) {
			return "", diag.List{invalidName(folder, diag.InFile(c.file))}
		}
		words = append(words, folder)
	}
	return strings.Join(append(words, stem(segments[last])), "_"), nil
}

// misspeltFolder speaks up about tool/ or Tools/. In a server that is surely a mistake. Higher up,
// event/ or script/ may be ordinary code, so it only warns.
func (c candidate) misspeltFolder(name string, inServer bool) diag.List {
	meant, found := c.layout.intendedFolder(name, inServer)
	// The servers' folder has no kind of its own, and holds modules.
	if !found || c.layout.disables(meant) || !cmp.Or(c.layout.folderSpec(meant, inServer), &Spec{}).takes(c.file) {
		return nil
	}
	d := c.errorf(codeMisplaced, "%s/ is not a route folder, so this file is not a route", name).
		WithHint("rename the folder to %s/; if it holds no routes, list it in routes.exclude", meant)
	if !inServer {
		d.Severity = diag.Warning
	}
	return diag.List{d}
}

func (l Layout) intendedFolder(name string, inServer bool) (string, bool) {
	if inServer {
		return diag.Nearest(name, l.folderNames(true))
	}
	for _, meant := range append(l.folderNames(false), serversFolder) {
		if strings.EqualFold(name, meant) || strings.EqualFold(name+"s", meant) {
			return meant, true
		}
	}
	return "", false
}

// mainFile gives the route that is a whole folder, if this is the file that makes it one.
func (c candidate) mainFile(spec *Spec, rest []string) (Route, diag.List) {
	if len(rest) == 0 || len(rest) > 2 || !strings.EqualFold(rest[len(rest)-1], spec.MainFile) {
		return Route{}, nil
	}
	if len(rest) == 1 || rest[1] != spec.MainFile {
		return Route{}, diag.List{c.errorf(codeMisplaced, "hosts would not find this %s", spec.Noun).
			WithHint("a %s's file is %s/<name>/%s, in capitals", spec.Noun, spec.Folder, spec.MainFile)}
	}
	return spec.Route("", rest[0]), nil
}

func (c candidate) errorf(code diag.Code, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(code, diag.InFile(c.file), format, args...)
}

func checkName(route Route) diag.List {
	if check := route.Kind.Spec().checkName; check != nil {
		return check(route)
	}
	if route.Kind.Spec().isMarked() {
		return nil
	}
	for name := range strings.SplitSeq(path.Join(route.Server, route.Name), "/") {
		if !ValidName(name) {
			return diag.List{invalidName(name, diag.InFile(route.Source))}
		}
	}
	return nil
}

func invalidName(name string, at diag.Span) diag.Diagnostic {
	return diag.Errorf(codeRouteName, at, "%q cannot name a route or a server", name).
		WithHint("use at most %d of A-Z, a-z, 0-9, '.', '_' and '-'; a file or folder that starts with _ is not a route", MaxName)
}
