package convention

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/diag"
)

// Kind is what a route is. Each kind is declared in a file of its own, kind_<name>.go.
type Kind string

// Form is what a route is made of.
type Form int

// The forms.
const (
	// Module is a TypeScript or JavaScript file.
	Module Form = iota
	// Markdown is one .md file, which each host gets in its own form. Its front matter is its config.
	Markdown
	// Folder ships whole. The front matter of its Spec.MainFile is its config.
	Folder
	// Derived routes have no file of their own: another route's source declares them.
	Derived
)

// Spec describes a kind of route. The rest of routec asks it, and does not name kinds.
type Spec struct {
	Kind Kind
	// Order is the kind's place in lists.
	Order int

	// Where its routes are, and what they are called.

	// Prefix starts their ids.
	Prefix string
	Form   Form
	// Folder holds a route in each file, or in each folder. A kind that has one route at most has a File
	// instead, without its extension. One that is added after a release starts with markedPrefix.
	Folder, File string
	// InServer kinds lie in mcp/<server>/, the others directly in the routes' root.
	InServer bool
	// Nests says that Folder may hold folders.
	Nests bool
	// Joins says so too, and that a route has one flat name: see joinedName.
	Joins bool
	// OptIn kinds are routes only where `routes.enable` names their Folder. Every kind with a Folder that is
	// added after a release must be one, since a project may already have a folder of that name.
	OptIn bool
	// MainFile makes a folder a route of the form Folder.
	MainFile string
	// parse reads an id's part after the prefix, where neither Folder nor File says how.
	parse func(rest string) Route
	// claim gives what two routes may not share, where that is more than their names.
	claim func(name string) string
	// namedAmong is another kind whose routes' names its own must differ from.
	namedAmong Kind
	// checkName replaces the general rule for names.
	checkName func(Route) diag.List

	// What a route declares.

	// Keys are its own config keys. A Configured kind has CommonKeys too, unless it has OwnKeysOnly.
	Keys                    declare.Keys
	Configured, OwnKeysOnly bool
	// DerivedKeys are in its config in the graph and the contract, but nobody writes them.
	DerivedKeys declare.Keys
	// KeyHint may say what to do about a key that the kind lacks.
	KeyHint func(key string) string
	// Implied adds to a config what the route's path implies.
	Implied func(plugin string, route Route, config map[string]any)
	// Exports are the named exports that mean something, beside those that Configured and Callable bring.
	Exports []string

	// How it runs.

	// Callable routes go through the request pipeline, and may have schemas and guards.
	Callable bool
	// Wrapped routes run inside the Middleware of their folders.
	Wrapped bool
	// NoInput says that a call brings no `input`.
	NoInput bool
	// Browser routes run in a page. Their server only lists them.
	Browser bool
	// Ambient routes, such as providers, serve the other routes of an entry. No entry is made for them alone.
	Ambient bool
	// Custom routes replace a generated entry.
	Custom bool
	// entries names the entries that hold a route's code.
	entries func(route Route, config map[string]any) []string
	// Peers are the npm packages that its generated entry needs, beside a server's. PossiblePeers it may need.
	Peers, PossiblePeers []string

	// How it is shown.

	// Noun is what messages call one route.
	Noun string
	// Remedy starts the hint for a route that a host cannot carry, if there is more to do than to leave the host out.
	Remedy string
	// ConfigType names the TypeScript type of its config, if it has one of its own.
	ConfigType string
	// Globals are the types of agent-bundle that need no import, in a project that has this kind. Any other
	// project may have those names for types of its own.
	Globals []string
	// Receives is Markdown for the docs' table. Paths and IDs are there for a kind with neither Folder nor File.
	Receives, Paths, IDs string
	Workbench            Presentation
}

// Presentation is how the Workbench shows a kind.
type Presentation struct {
	One, Many string
	// Icon is an SVG path of strokes on a grid of 16, and Color the name of a CSS variable.
	Icon, Color string
	// Trial is the tab that tries a route, if it has one: Run, Simulate or Preview.
	Trial string
}

// markedPrefix starts the name of a file that is routec's. No route's own name can hold it.
const markedPrefix = "+"

func (s *Spec) isMarked() bool {
	return strings.HasPrefix(s.File, markedPrefix)
}

// convention is what `routes.disable` calls a kind with a File.
func (s *Spec) convention() string {
	return strings.TrimPrefix(s.File, markedPrefix)
}

var specs []*Spec

func declareKind(spec Spec) {
	specs = append(specs, &spec)
	slices.SortFunc(specs, func(a, b *Spec) int { return cmp.Compare(a.Order, b.Order) })
}

// Specs lists every kind, in order.
func Specs() []*Spec {
	return slices.Clone(specs)
}

// Spec describes the kind. One that is unknown, as in a later release's contract, has no traits.
func (k Kind) Spec() *Spec {
	if spec := findSpec(func(s *Spec) bool { return s.Kind == k }); spec != nil {
		return spec
	}
	return &Spec{Kind: k, Noun: string(k)}
}

func findSpec(wanted func(*Spec) bool) *Spec {
	if i := slices.IndexFunc(specs, wanted); i >= 0 {
		return specs[i]
	}
	return nil
}

// Route is the identity of one of the kind's routes. name is ignored for a kind with a File.
func (s *Spec) Route(server, name string) Route {
	switch {
	case s.File == "":
		return Route{ID: s.Prefix + ":" + path.Join(server, name), Kind: s.Kind, Server: server, Name: name}
	case s.InServer:
		return Route{ID: s.Prefix + ":" + server, Kind: s.Kind, Server: server, Name: s.File}
	}
	return Route{ID: s.Prefix, Kind: s.Kind, Name: s.File}
}

// GuardExports may refuse a call before the route runs.
var GuardExports = []string{"when", "precondition"}

// RevealingExports decide what a caller is told beside a result.
var RevealingExports = []string{"complete", "mapError"}

// CallExports take part in a call.
var CallExports = []string{"inputSchema", "resultSchema", "mapError", "when", "unavailableReason", "precondition"}

// NamedExports lists all the named exports that mean something for the kind.
func (s *Spec) NamedExports() []string {
	switch {
	case s.Callable:
		return slices.Concat(CallExports, []string{"config", "complete"}, s.Exports)
	case s.Configured:
		return append([]string{"config"}, s.Exports...)
	}
	return s.Exports
}

// folderNames lists the layout's folders of routes that lie in a server, or those that do not.
func (l Layout) folderNames(inServer bool) []string {
	var names []string
	for _, spec := range specs {
		if spec.Folder != "" && spec.InServer == inServer && l.has(spec) {
			names = append(names, spec.Folder)
		}
	}
	return names
}

// OptInConventions lists the names that `routes.enable` accepts.
func OptInConventions() []string {
	var names []string
	for _, spec := range specs {
		if spec.OptIn {
			names = append(names, spec.Folder)
		}
	}
	return names
}

// takes reports whether a file's name allows it to be a route in the kind's folder.
func (s *Spec) takes(file string) bool {
	if s.Form == Markdown {
		return path.Ext(file) == ".md"
	}
	return isModule(file)
}

// Conventions lists the names that `routes.disable` accepts. "mcp" covers everything under mcp/.
func Conventions() []string {
	names := []string{serversFolder}
	for _, spec := range specs {
		if spec.File != "" {
			names = append(names, spec.convention())
		}
	}
	return slices.Concat(names, Layout{}.folderNames(true), Layout{}.folderNames(false))
}
