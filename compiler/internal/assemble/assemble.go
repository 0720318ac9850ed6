// Package assemble is the stage that lays the bundled entries out as one host's installable directory.
package assemble

import (
	"path"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/bundle"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/output"
)

const codeUnshippable diag.Code = "unshippable-file"

// target is one host's directory while it is being made.
type target struct {
	cache    *cache.Results
	graph    *graph.Graph
	host     *hosts.Host
	entries  []*graph.Entry // those that the host gets
	hooks    map[string]hosts.Hook
	shared   string              // the server of the shared runtime, if the host gets it
	addons   map[string][]string // by name, the platforms of each
	files    output.Tree
	problems diag.List
}

// Target makes one host's directory. project needs to hold only the routes that ship as files, and the root config's `files`.
func Target(project *imports.Resolver, g *graph.Graph, host string, bundles []bundle.Result) (output.Tree, diag.List) {
	return Again(nil, project, g, host, bundles)
}

// Again is Target, but it takes from kept the parts of tables that have not changed.
func Again(kept *cache.Results, project *imports.Resolver, g *graph.Graph, host string, bundles []bundle.Result) (output.Tree, diag.List) {
	t := newTarget(g, host)
	t.cache = kept
	t.addBundles(bundles)
	t.addTables()
	t.addManifests()
	t.addDocuments(project)
	t.addShipped(project)
	if t.addons = AddonsIn(t.files); t.addons != nil {
		t.addTables() // again, now that the shipped files are known
	}
	return t.files, t.problems
}

// Bundles gives those of a build's bundles that a host's directory holds.
func Bundles(g *graph.Graph, host string, bundles []bundle.Result) []bundle.Result {
	return newTarget(g, host).own(bundles)
}

func newTarget(g *graph.Graph, host string) *target {
	t := &target{graph: g, host: hosts.Named(host), files: output.Tree{}}
	t.hooks, t.shared = Hooks(g, t.host), sharedServer(g, t.host)
	t.entries = slices.DeleteFunc(g.Entries(), func(entry *graph.Entry) bool { return !t.gets(entry) })
	return t
}

func (t *target) addManifests() {
	for name, manifest := range t.host.Manifests(t.plugin()) {
		data, err := output.JSON(manifest)
		t.addEncoded(name, data, err)
	}
}

func (t *target) ships(route *graph.Route) bool {
	return route.Capabilities[t.host.Name].Ships()
}

// gets reports whether this host needs an entry.
func (t *target) gets(entry *graph.Entry) bool {
	if entry.Surface == graph.MCP {
		return slices.Contains(t.graph.Server(entry.Server).Targets, t.host.Name)
	}
	if entry.Surface == graph.Hook {
		return len(t.hooksOf(entry)) > 0
	}
	return slices.ContainsFunc(entry.Routes, func(route *graph.Route) bool {
		return !route.Kind.Spec().Ambient && t.ships(route)
	})
}

func (t *target) own(bundles []bundle.Result) []bundle.Result {
	wanted := map[string]bool{}
	for _, entry := range t.entries {
		wanted[entry.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(bundles), func(result bundle.Result) bool { return !wanted[result.Entry] })
}

func (t *target) addBundles(bundles []bundle.Result) {
	layout, problems := bundle.NewLayout(bundles, t.graph.ShippedFiles())
	t.problems = append(t.problems, problems...)
	var materials []output.Materials
	for _, result := range t.own(bundles) {
		t.files.Add(".", layout.Files(result))
		materials = append(materials, result.Materials)
	}
	if packages := output.Merge(materials...).Packages; len(packages) > 0 {
		t.files[NoticesFile] = output.File{Data: notices(packages)}
	}
}

// addShipped copies the skills' folders, the project's files and the servers' files.
func (t *target) addShipped(project *imports.Resolver) {
	sources := map[string]string{}
	for i := range t.graph.Routes {
		route := &t.graph.Routes[i]
		spec := route.Kind.Spec()
		if spec.Form != convention.Folder || !t.ships(route) {
			continue
		}
		for _, file := range route.Provenance.Files {
			sources[path.Join(spec.Folder, route.Identity().Name, file[len(path.Dir(route.Source)):])] = file
		}
	}
	for _, file := range t.graph.Files {
		sources[file] = file
	}
	for _, server := range t.servers() {
		for _, file := range server.Files {
			sources[file] = file
		}
	}
	fsys, dir := project.FS()
	for name, source := range sources {
		file, err := output.ReadFile(fsys, path.Join(dir, source))
		if _, taken := t.files[name]; taken {
			t.problems = append(t.problems, diag.Errorf(codeUnshippable, diag.InFile(source), "this file would replace the %s that routec writes", name).
				WithHint("move it, or leave it out of `files`"))
		} else if err != nil {
			t.problems = append(t.problems, diag.Errorf(codeUnshippable, diag.InFile(source), "cannot read this file: %v", err))
		}
		t.files[name] = file
	}
}

func (t *target) addEncoded(name string, data []byte, err error) {
	if err != nil {
		t.problems = append(t.problems, diag.Errorf(codeUnshippable, diag.Span{}, "cannot write %s: %v", name, err))
	}
	t.files[name] = output.File{Data: data}
}
