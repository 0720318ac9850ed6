package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/analyze"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/static"
)

const (
	codeNoRoutes   diag.Code = "no-routes"
	codeUnhashable diag.Code = "unhashable-value"
)

// Input is what the stage reads.
type Input struct {
	// Project needs to hold only what the root config reads, the `files` that it lists, the Apps'
	// templates, and the packages that the generated code imports.
	Project  *imports.Resolver
	Config   *static.Config
	Tree     convention.Tree
	Analyses []analyze.Analysis
	// Cache, if set, spares hashing and encoding the routes that have not changed.
	Cache *cache.Results
}

// Result is what the stage gives.
type Result struct {
	Graph     *Graph
	Plans     []Plan
	Materials output.Materials
	files     output.Tree
}

// Files gives graph.json, contract.json and routes.d.ts.
func (r *Result) Files() output.Tree {
	return r.files
}

// builder holds a graph while it is being made and checked.
type builder struct {
	Input
	graph     *Graph
	analyses  map[string]*analyze.Analysis
	materials []output.Materials
	// shipments holds projectFiles, and each server's files.
	shipments    []shipment
	projectFiles shipment
	problems     diag.List
}

// Draft is a graph that has passed its checks, and is not yet hashed or written.
type Draft struct {
	// Plans are final, so they can be bundled while the draft is sealed.
	Plans []Plan
	b     *builder
}

// Build makes the graph: it is Join and then Seal.
func Build(in Input) (*Result, diag.List) {
	draft, problems := Join(in)
	if draft == nil {
		return nil, problems
	}
	result, found := draft.Seal()
	return result, append(problems, found...)
}

// Join puts the graph together and checks it. The diagnostics include those of the analyses, and if any
// is an error the draft is nil.
func Join(in Input) (*Draft, diag.List) {
	b := &builder{Input: in, analyses: map[string]*analyze.Analysis{}}
	for i, analysis := range in.Analyses {
		b.analyses[analysis.ID] = &in.Analyses[i]
		b.problems = append(b.problems, analysis.Diagnostics...)
		b.materials = append(b.materials, output.Materials{Sources: analysis.Sources})
	}
	plugin := in.Config.Plugin
	b.graph = &Graph{
		FormatVersion: FormatVersion,
		Plugin:        Plugin{Name: plugin.Name, Version: plugin.Version, Description: plugin.Description, Settings: in.Config.Settings},
		Targets:       slices.Compact(slices.Sorted(slices.Values(in.Config.Targets))),
		External:      slices.Sorted(slices.Values(in.Config.External)),
		Omit:          slices.Sorted(slices.Values(in.Config.Omit)),
	}
	b.projectFiles = b.ship(codeProjectFiles, "files", in.Config.Files, b.graph.Targets)
	b.graph.Files, b.graph.FilesHash = b.projectFiles.names, b.projectFiles.contentHash()
	b.addServers()
	b.addRoutes()
	b.check()
	if b.problems.HasErrors() {
		return nil, b.problems
	}
	b.addHostFiles()
	b.addConfigSources()
	b.addDigests()
	installed := b.releases()
	b.addDeclaringPackages(installed)
	plans := b.plans(installed.forked())
	for i := range plans {
		plans[i].External, plans[i].Omit = b.graph.External, b.graph.Omit
	}
	return &Draft{Plans: plans, b: b}, b.problems
}

// Seal hashes the graph and writes its files. The result is nil if that fails.
func (d *Draft) Seal() (*Result, diag.List) {
	d.b.addPeersDigest(d.Plans)
	files, err := d.b.seal()
	if err != nil {
		return nil, diag.List{diag.Errorf(codeUnhashable, diag.InFile(convention.ConfigFile), "cannot write the graph: %v", err)}
	}
	return &Result{Graph: d.b.graph, Plans: d.Plans, Materials: output.Merge(d.b.materials...), files: files}, nil
}

func (b *builder) check() {
	if len(b.Tree.Routes) == 0 && len(b.Tree.Servers) == 0 {
		b.report(diag.Errorf(codeNoRoutes, diag.InFile(convention.ConfigFile), "the project has no routes").
			WithHint("add one, such as %s/mcp/<server>/tools/<name>.ts; files that git ignores do not count", b.Config.Routes.RootDir()))
	}
	b.checkApps()
	b.checkURIs()
	b.checkVariables()
	b.checkProviders()
	b.addMiddleware()
	b.checkState()
	b.addReach()
	b.checkListedTools()
	b.checkCommands()
	b.checkSharedRuntime()
	b.checkInputSchemas()
	b.checkEvents()
	b.checkReads()
	b.checkExternal()
	for _, target := range b.graph.Targets {
		b.checkToolNames(hosts.Named(target))
		b.checkServers(hosts.Named(target))
	}
	b.addFacts()
	b.hashRoutes()
	b.checkAllowed()
}

func (b *builder) addConfigSources() {
	var materials output.Materials
	for _, module := range b.Config.Sources {
		if module.Package != nil {
			materials.Packages = append(materials.Packages, output.Package{Name: module.Package.Name, Version: module.Package.Version, Digest: b.Project.Digest(module.Package)})
		} else if file, err := b.readFile(module.Path); err == nil {
			materials.Sources = append(materials.Sources, output.Digest{Path: module.Path, SHA256: digest.Bytes(file.Data)})
		}
	}
	b.materials = append(b.materials, materials)
}

func (b *builder) report(d diag.Diagnostic) {
	b.problems = append(b.problems, d)
}

// at is the place of a key of a route's config, or the nearest place that is known.
func (b *builder) at(route *Route, key string) diag.Span {
	var spans map[string]diag.Span
	if analysis := b.analyses[route.ID]; analysis != nil {
		spans = analysis.Spans
	}
	return cmp.Or(spans["config."+key], b.Config.Spans["routes.defaults."+key], spans["config"], diag.InFile(route.Source))
}

func suggest(name string, known []string, otherwise string) string {
	if meant, found := diag.Nearest(name, known); found {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	if len(known) > 0 {
		return fmt.Sprintf("use one of %s, or %s", strings.Join(known, ", "), otherwise)
	}
	return otherwise
}

// routesOf lists the graph's routes of the given kinds.
func (g *Graph) routesOf(kinds ...convention.Kind) []*Route {
	var routes []*Route
	for i := range g.Routes {
		if slices.Contains(kinds, g.Routes[i].Kind) {
			routes = append(routes, &g.Routes[i])
		}
	}
	return routes
}
