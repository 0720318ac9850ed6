package gazelle_ext

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bazel-contrib/bazel-gazelle/v2/label"
	"github.com/bazel-contrib/bazel-gazelle/v2/resolve"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/parallel"
)

// A module is a first-party file, with what it imports.
type module struct {
	file      string
	edges     []edge
	packages  []npmPackage
	overrides []label.Label
	manifests []string // the package.json files of others that its imports pass through
	problems  diag.List
	// types holds the imports that only TypeScript follows, or is nil.
	types *module

	traits          trait
	mayExportConfig bool
	importers       []*module // those that import a value from it

	// owners are the hand-written rules that hold it, and route the target of
	// the route that its path declares.
	owners []*oldRule
	route  *route
	// used is set when a target lists the file, and imported when another needs it.
	used, imported bool
	kept           bool // listed with a keep comment in another file's library
	library        *target
	cycleSearch
}

// An edge is one import of a first-party file.
type edge struct {
	file     string
	to       *module
	at       *diag.Span
	typeOnly bool
}

type npmPackage struct{ dir, name string }

// A trait holds for a module if it holds for anything that the module runs.
type trait uint16

const (
	rendersJSX trait = 1 << iota
	importsZod
	importsPackage // other than zod and React
	importsHarness
	importsOAuth
	importsNodeTest
	mentionsCLI
	mentionsClient
	runsGenerated
	hasErrors
)

// followImports reads every module that a route, a config, a test or a
// hand-written library reaches, one level of imports at a time.
func (p *survey) followImports(searched []*directory) {
	var fresh []*module
	find := func(file string) *module {
		m := p.modules[file]
		if m == nil {
			m = &module{file: file}
			p.modules[file] = m
			fresh = append(fresh, m)
		}
		return m
	}
	findTypes := func(m *module) {
		for i := range m.edges {
			m.edges[i].to = find(m.edges[i].file)
		}
	}
	for _, project := range p.projects {
		for _, r := range project.routes {
			r.module = find(r.file())
			if !r.Override {
				r.module.route = r
			}
		}
		for _, file := range append(project.tests, path.Join(project.dir, convention.ConfigFile)) {
			find(file)
		}
		if project.typecheck != nil {
			findTypes(project.typecheck.seed)
		}
	}
	for _, d := range searched {
		for _, file := range p.pinnedSources(d) {
			find(file).imported = true
		}
	}
	for len(fresh) > 0 {
		level := fresh
		fresh = nil
		parallel.Each(level, func(_ int, m *module) { p.read(m) })
		for _, m := range level {
			if m.types != nil {
				findTypes(m.types)
			}
			if m.problems.HasErrors() {
				m.traits |= hasErrors
			}
			for i := range m.edges {
				e := &m.edges[i]
				e.to = find(e.file)
				if !e.typeOnly {
					e.to.importers = append(e.to.importers, m)
				}
			}
		}
	}
	for _, m := range p.modules {
		m.spreadTraits()
	}
}

// pinnedSources lists the files of a directory that keep their targets whether
// or not a route in the survey imports them.
func (p *survey) pinnedSources(d *directory) []string {
	var files []string
	for _, old := range slices.Concat(d.rules().libraries, d.rules().ours) {
		ours := old.isOurs()
		if old.kind != libraryKind || ours && !p.partial && len(old.kept) == 0 {
			continue
		}
		for _, src := range old.srcs {
			if file := path.Join(d.path, src); p.repo.lists(file) && canImport(src) {
				files = append(files, file)
			}
		}
	}
	return files
}

func canImport(file string) bool {
	return imports.IsCode(file) || path.Ext(file) == ".css"
}

func (m *module) spreadTraits() {
	for _, importer := range m.importers {
		if importer.traits|m.traits != importer.traits {
			importer.traits |= m.traits
			importer.spreadTraits()
		}
	}
}

// read scans a module and resolves its imports. It changes only m.
func (p *survey) read(m *module) {
	pkg := p.repo.nearestPackage(path.Dir(m.file))
	m.owners = pkg.rules().owners(relative(pkg.path, m.file))
	m.joinKept(p.repo, pkg)
	if p.repo.Pending(m.file) {
		m.traits |= runsGenerated
	}
	source, err := p.resolver.Open(m.file)
	if err != nil {
		m.problems = diag.List{imports.Diagnose(err, diag.InFile(m.file))}
		return
	}
	if source.File != m.file && canImport(m.file) {
		m.problems = diag.List{diag.Errorf(codeNoTarget, diag.InFile(m.file), "this is a symbolic link, which Bazel's actions would read as a copy").
			WithHint("replace it with a file that re-exports %s", source.File)}
		return
	}
	file, problems := p.resolver.Imports(source)
	m.problems = slices.Clip(problems)
	for i := range file.Imports {
		p.resolve(m, source, &file.Imports[i])
	}
	for _, pattern := range file.Patterns {
		for _, specifier := range p.resolver.Expand(source, pattern) {
			p.resolve(m, source, &imports.Import{Specifier: specifier, Span: pattern.Span, Kind: pattern.Kind})
		}
	}
	if file.JSX {
		p.addJSXRuntime(m, source, file)
	}
	if imports.IsCode(m.file) || path.Ext(m.file) == ".json" {
		src, _ := p.resolver.Read(source) // a failure is among the problems, or the build's to report
		p.addNamed(m, source, src)
		if p.checksTypes {
			p.readTypes(m, source, file, src)
		}
		m.mayExportConfig = hasWord(src, "config") || bytes.Contains(src, []byte("export *"))
		if hasWord(src, "cli") {
			m.traits |= mentionsCLI
		}
		if hasWord(src, "openMcpClient") {
			m.traits |= mentionsClient
		}
	}
}

// joinKept ties a source marked keep to the rest of its library, as a cycle would.
func (m *module) joinKept(repo *repository, pkg *directory) {
	old := pkg.rules().holder(libraryKind, relative(pkg.path, m.file))
	if old == nil || len(old.kept) == 0 {
		return
	}
	m.kept = slices.Contains(old.kept, relative(pkg.path, m.file))
	for _, src := range old.srcs {
		if file := path.Join(pkg.path, src); file != m.file && repo.lists(file) {
			m.edges = append(m.edges, edge{file: file, at: &diag.Span{File: m.file}, typeOnly: true})
		}
	}
}

// platforms are the ways in which the stages resolve a module's imports. Any
// module may be in both a server and an App, so it depends on what each finds.
var platforms = []imports.Options{
	{Declared: true},
	{Declared: true, Conditions: []string{"react-server"}},
	{Declared: true, Browser: true},
}

func (p *survey) resolve(m *module, source imports.Module, imp *imports.Import) {
	isPath := strings.HasPrefix(imp.Specifier, ".")
	if isPath && p.override(m, path.Join(path.Dir(m.file), imp.Specifier)) || !isPath && p.override(m, imp.Specifier) {
		return
	}
	var failure error
	resolved := false
	for _, platform := range platforms {
		found, err := p.resolver.Resolve(source, imp.Specifier, imp.Options(platform))
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		resolved = true
		p.record(m, imp, found)
		if !found.Conditional {
			return
		}
	}
	if resolved || imp.Optional && errors.Is(failure, fs.ErrNotExist) {
		return
	}
	// Types can be imported without the word type, from a package that has only types.
	if found, err := p.resolver.Resolve(source, imp.Specifier, imports.Options{Declared: true, TypeOnly: true}); err == nil {
		p.record(m, &imports.Import{Span: imp.Span, TypeOnly: true}, found)
		return
	}
	m.problems = append(m.problems, unresolved(m, imp, failure))
}

func unresolved(m *module, imp *imports.Import, err error) diag.Diagnostic {
	d := imports.Diagnose(err, imp.Span)
	if !errors.Is(err, fs.ErrNotExist) {
		return d
	}
	key := imp.Specifier
	if strings.HasPrefix(key, ".") {
		key = path.Join(path.Dir(m.file), key)
	}
	return d.WithHint("%s (or, if a target provides it, add `# gazelle:resolve %s %s //its:label`)", d.Hint, languageName, key)
}

// override applies a gazelle:resolve directive for a specifier or a path.
func (p *survey) override(m *module, key string) bool {
	c := p.repo.directory(path.Dir(m.file)).config
	target, ok := resolve.FindRuleWithOverride(c, resolve.ImportSpec{Lang: languageName, Imp: key}, languageName)
	if ok {
		m.overrides = append(m.overrides, target)
	}
	return ok
}

func (p *survey) record(m *module, imp *imports.Import, found imports.Resolution) {
	if found.DeclaredIn != "" {
		m.packages = append(m.packages, npmPackage{found.DeclaredIn, found.Name})
	}
	if !imp.TypeOnly {
		m.traits |= traitOf(found)
	}
	for _, file := range found.Via {
		if path.Base(file) == "package.json" {
			m.manifests = append(m.manifests, file)
		}
	}
	if found.Kind != imports.Resolved || p.override(m, found.Module.File) {
		return
	}
	if found.Module.Package != nil {
		m.problems = append(m.problems, diag.Errorf(codeNoTarget, imp.Span, "%q reaches into node_modules by path", imp.Specifier).
			WithHint("import the package by its name, %s", found.Module.Package.Name))
		return
	}
	if found.Linked {
		m.problems = append(m.problems, diag.Errorf(codeNoTarget, imp.Span, "%q goes through a symbolic link, which Bazel's actions do not see", imp.Specifier).
			WithHint("import %s by its real path, or through `paths` in tsconfig.json", found.Module.File))
		return
	}
	m.edges = append(m.edges, edge{file: found.Module.File, at: &imp.Span, typeOnly: imp.TypeOnly})
}

func traitOf(found imports.Resolution) trait {
	switch {
	case found.Kind == imports.Supplied && found.Name == "agent-bundle/test":
		return importsHarness
	case found.Kind == imports.Supplied && found.Name == convention.OAuthModule:
		return importsOAuth
	case found.Kind == imports.Builtin && found.Name == "node:test":
		return importsNodeTest
	case found.Kind != imports.Dependency:
		return 0
	case found.Name == "react":
		return rendersJSX
	case found.Name == "zod":
		return importsZod
	}
	return importsPackage
}

// addJSXRuntime adds the package that JSX imports unseen: React on a server, and
// in an App whatever jsxImportSource names.
func (p *survey) addJSXRuntime(m *module, source imports.Module, file imports.File) {
	m.traits |= rendersJSX
	settings, _ := p.resolver.Settings(source) // its agent_project reports a failure
	runtime := imports.Import{Specifier: "react/jsx-runtime", Span: diag.InFile(m.file)}
	if other := cmp.Or(file.JSXImportSource, settings.JSXImportSource, "react"); other != "react" {
		runtime.Optional = true
		p.resolve(m, source, &imports.Import{Specifier: other + "/jsx-runtime", Span: runtime.Span, Optional: file.JSXImportSource == ""})
	}
	p.resolve(m, source, &runtime)
}
