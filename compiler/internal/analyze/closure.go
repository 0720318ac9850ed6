package analyze

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/output"
)

// Closure is all that some modules import for its value, lazy imports included.
type Closure struct {
	// Modules lists the first-party modules in order of path, and Sources their digests.
	Modules []imports.Module
	Sources []output.Digest
	// Entered lists the modules of npm packages that those import. The walk stops at them.
	Entered []imports.Module
	// JSX says that some of it has JSX or uses React, and OAuth that some imports convention.OAuthModule.
	JSX, OAuth  bool
	ContentHash string
	// Pin, Digest and Packages are an Analysis's.
	Pin         string
	Digest      string
	Packages    []output.Package
	Reads       []Read
	Diagnostics diag.List
}

// node is what the walk needs of one first-party module.
type node struct {
	module       imports.Module
	imports      []imports.Module
	kept         []imports.Module // those that it takes only types from, and that verbatimModuleSyntax keeps
	text, sha256 string
	pin, digest  string
	packages     []*imports.Package
	jsx, oauth   bool
	reads        []Read
	problems     diag.List
}

type nodeKey struct {
	path    string
	browser bool
}

// Closure walks the imports of some modules.
func (a *Analyzer) Closure(how imports.Options, roots ...imports.Module) Closure {
	var closure Closure
	// Contracts hold the content hash, so what only verbatimModuleSyntax brings in stays out of it.
	nodes, entered := a.walk(how, roots, false)
	packages := map[*imports.Package]bool{}
	for _, module := range entered {
		packages[module.Package] = true
	}
	var content [][]byte
	for _, n := range nodes {
		closure.JSX, closure.OAuth = closure.JSX || n.jsx, closure.OAuth || n.oauth
		closure.Diagnostics = append(closure.Diagnostics, n.problems...)
		closure.Reads = append(closure.Reads, n.reads...)
		content = append(content, []byte(n.module.Path), []byte(n.text))
	}
	releases := map[string]bool{}
	for installed := range packages {
		closure.JSX = closure.JSX || usesReact(installed)
		for _, release := range a.releases(installed) {
			releases[release] = true
		}
	}
	closure.ContentHash = digest.Content(append(content, []byte(strings.Join(slices.Sorted(maps.Keys(releases)), "\n")))...)
	if slices.ContainsFunc(nodes, func(n *node) bool { return len(n.kept) > 0 }) {
		nodes, entered = a.walk(how, roots, true)
	}
	for _, n := range nodes {
		closure.Modules = append(closure.Modules, n.module)
		closure.Sources = append(closure.Sources, output.Digest{Path: n.module.Path, SHA256: n.sha256})
	}
	closure.Entered, closure.Pin = entered, a.pinOf(nodes, entered)
	closure.Digest, closure.Packages = a.digestOf(nodes, entered)
	return closure
}

// walk gives the first-party modules that roots reach, in order of path, and the modules of packages that those import.
func (a *Analyzer) walk(how imports.Options, roots []imports.Module, withKept bool) (nodes []*node, entered []imports.Module) {
	seen := map[string]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		module := queue[0]
		if seen[module.Path] {
			continue
		}
		seen[module.Path] = true
		if module.Package != nil {
			entered = append(entered, module)
			continue
		}
		found := a.nodes.Value(a.resolver, nodeKey{module.Path, how.Browser}, func(r *imports.Resolver) *node {
			return a.Through(r).readNode(module, how)
		})
		nodes, queue = append(nodes, found), append(queue, found.imports...)
		if withKept {
			queue = append(queue, found.kept...)
		}
	}
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.module.Path, b.module.Path) })
	return nodes, entered
}

func usesReact(installed *imports.Package) bool {
	return installed.Name == "react" || installed.PeerDependencies["react"] != "" || installed.Dependencies["react"] != ""
}

func (a *Analyzer) readNode(module imports.Module, how imports.Options) *node {
	n := &node{module: module}
	text, err := a.resolver.Read(module)
	if err == nil {
		// The content hash ignores how a file was saved, but provenance is about its bytes on disk.
		fsys, _ := a.resolver.FS()
		var raw []byte
		raw, err = fs.ReadFile(fsys, module.File)
		text = withoutShebang(PlainText(text))
		n.text, n.sha256 = digest.Content(text), digest.Bytes(raw)
	}
	if err != nil {
		n.problems = diag.List{imports.Diagnose(err, diag.InFile(module.Path))}
		return n
	}
	scanned, problems := a.resolver.Imports(module)
	n.jsx, n.problems = scanned.JSX, slices.Clone(problems)
	all := slices.Clone(scanned.Imports)
	for _, pattern := range scanned.Patterns {
		for _, specifier := range a.resolver.Expand(module, pattern) {
			all = append(all, imports.Import{Specifier: specifier, Span: pattern.Span, Kind: pattern.Kind})
		}
	}
	for _, imported := range all {
		if imported.TypeOnly {
			continue
		}
		found, err := a.resolver.Resolve(module, imported.Specifier, imported.Options(how))
		n.oauth = n.oauth || found.Kind == imports.Supplied && found.Name == convention.OAuthModule
		if err == nil && found.Kind == imports.Resolved {
			n.imports = append(n.imports, found.Module)
		} else if err != nil && a.needs(module, imported, how) {
			n.problems = append(n.problems, imports.Diagnose(err, imported.Span))
		}
	}
	src, _ := a.resolver.Read(module)
	for _, kept := range a.resolver.KeptImports(module, scanned, src, how) {
		if kept.TypeOnly {
			n.kept = append(n.kept, kept.Module)
		}
	}
	if !how.Browser {
		n.reads = readsOf(module, src, n.imports)
	}
	n.problems = append(n.problems, a.decoratorMetadata(module, scanned)...)
	a.describe(n, text, scanned, how)
	return n
}

func withoutShebang(text []byte) []byte {
	if bytes.HasPrefix(text, []byte("#!")) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text
}

// needs reports whether this stage should report an import that does not resolve. It should not if all the import's
// names are types, as TypeScript drops it. An App's imports are left to its bundler, which can show the chain.
func (a *Analyzer) needs(module imports.Module, imported imports.Import, how imports.Options) bool {
	if imported.Optional || how.Browser {
		return false
	}
	if imported.Kind != imports.Static {
		return true
	}
	source, _ := a.reader.Open(module, how)
	return source != nil && slices.Contains(source.Scope.Root.Requests, imported.Specifier)
}

// releases lists name@version for a package and all that it depends on. Contracts hold the hash of this
// list, so it cannot change. Optional dependencies are
// left out, because which of them are installed depends on the machine, and so are peers, which
// are the project's to import.
func (a *Analyzer) releases(root *imports.Package) []string {
	return a.packages.Value(a.resolver, root, func(r *imports.Resolver) []string { return listReleases(r, root) })
}

func listReleases(resolver *imports.Resolver, root *imports.Package) []string {
	var releases []string
	seen := map[*imports.Package]bool{root: true}
	for queue := []*imports.Package{root}; len(queue) > 0; queue = queue[1:] {
		current := queue[0]
		release := current.Name + "@" + current.Version
		releases = append(releases, release)
		from := imports.Module{Path: "npm/" + release + "/package.json", File: current.Dir + "/package.json", Package: current}
		for name := range current.Dependencies {
			if _, optional := current.OptionalDependencies[name]; optional {
				continue
			}
			if next, err := resolver.Package(from, name); err == nil && !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return releases
}
