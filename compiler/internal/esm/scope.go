package esm

import (
	"maps"
	"slices"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

// CodeMissingExport is an import of a name that its module does not export.
const CodeMissingExport diag.Code = "missing-export"

// Loader parses each file once. It is safe for concurrent use.
type Loader struct {
	resolver *imports.Resolver
	modules  *imports.Memo[string, parsed] // by Module.File
}

type parsed struct {
	module   *Module
	problems diag.List
}

// NewLoader returns a loader of the files that a resolver sees.
func NewLoader(resolver *imports.Resolver) *Loader {
	return &Loader{resolver: resolver, modules: &imports.Memo[string, parsed]{}}
}

// Through returns the same loader, reading through a resolver that was made from its own.
func (l *Loader) Through(resolver *imports.Resolver) *Loader {
	return &Loader{resolver: resolver, modules: l.modules}
}

func (l *Loader) load(file imports.Module) (*Module, diag.List) {
	found := l.modules.Value(l.resolver, file.File, func(r *imports.Resolver) parsed {
		module, problems := l.Through(r).read(file)
		return parsed{module, problems}
	})
	return found.module, found.problems
}

func (l *Loader) read(file imports.Module) (*Module, diag.List) {
	if _, problems := l.resolver.Imports(file); problems.HasErrors() {
		return nil, problems
	}
	source, err := l.resolver.Read(file)
	if err != nil {
		return nil, diag.List{imports.Diagnose(err, diag.InFile(file.Path))}
	}
	return parse(file, source)
}

// Scope is one module and whatever has been read on its behalf. It belongs to one goroutine.
type Scope struct {
	Root *Module

	loader  *Loader
	options imports.Options
	// whole picks the modules of packages that are not to be cut into units. It may be nil.
	whole   func(from *Module, file imports.Module) bool
	modules map[string]*Module
	order   []*Module
}

// Open parses a module as the root of a new scope. The loader does not keep a root: most are routes,
// which nothing imports, and ten thousand syntax trees would not fit in memory.
func (l *Loader) Open(file imports.Module, options imports.Options) (*Scope, diag.List) {
	read := l.read
	if l.modules.Has(file.File) {
		read = l.load
	}
	root, problems := read(file)
	if root == nil {
		return nil, problems
	}
	return &Scope{Root: root, loader: l, options: options, modules: map[string]*Module{file.File: root}, order: []*Module{root}}, nil
}

// Leaving returns a copy of the scope in which the package modules that whole picks are Foreign.
func (s *Scope) Leaving(whole func(from *Module, file imports.Module) bool) *Scope {
	return &Scope{Root: s.Root, loader: s.loader, options: s.options, whole: whole, modules: maps.Clone(s.modules), order: slices.Clone(s.order)}
}

// Resolver is the resolver that the scope reads through.
func (s *Scope) Resolver() *imports.Resolver { return s.loader.resolver }

// Has reports whether a file has been read on the scope's behalf.
func (s *Scope) Has(file imports.Module) bool { return s.modules[file.File] != nil }

// Modules lists the modules read so far, the root first.
func (s *Scope) Modules() []*Module { return s.order }

// Load parses a file.
func (s *Scope) Load(file imports.Module) (*Module, diag.List) {
	if m := s.modules[file.File]; m != nil {
		return m, nil
	}
	m, problems := s.loader.load(file)
	if m != nil {
		s.modules[file.File] = m
		s.order = append(s.order, m)
	}
	return m, problems
}

// Target is what a name stands for. The zero Target is a name that nothing declares: a global.
type Target struct {
	// Binding is set for a declaration, and Namespace for all the exports of an ES module.
	Binding   *Binding
	Namespace *Module
	// Foreign is set for an export of a module that is not cut into units.
	Foreign *Foreign
}

// Foreign is an export of a Node built-in, a supplied module, an asset, a CommonJS module, or a
// package's module that runs whole.
type Foreign struct {
	Specifier string
	imports.Resolution
	// Name is the export, or "*" for all of them.
	Name string
	// Importer is the module that asks for it.
	Importer *Module
	// CommonJS is the module, if it is one.
	CommonJS *Module
	// Whole says that the scope leaves it to run whole.
	Whole bool
	// Pending says that a rule has yet to generate it.
	Pending bool
}

// IsZod reports whether a file belongs to zod, which is always loaded whole.
func IsZod(file imports.Module) bool {
	return file.Package != nil && file.Package.Name == "zod"
}

// Lookup finds what a name means at the top level of a module.
func (s *Scope) Lookup(m *Module, name string) (Target, diag.List) {
	return s.lookup(m, name, map[exportKey]bool{})
}

// Export finds what a module exports under a name. It is the zero Target if there is no such export.
func (s *Scope) Export(m *Module, name string) (Target, diag.List) {
	return s.export(m, name, map[exportKey]bool{})
}

// Import finds a module's namespace by the specifier that another imports it with.
func (s *Scope) Import(from *Module, specifier string) (Target, diag.List) {
	return s.open(from, Reference{Specifier: specifier, Name: "*"})
}

type exportKey struct {
	module *Module
	name   string
}

func (s *Scope) lookup(m *Module, name string, asked map[exportKey]bool) (Target, diag.List) {
	if binding := m.Bindings[name]; binding != nil {
		return Target{Binding: binding}, nil
	}
	if reference, ok := m.Imports[name]; ok {
		return s.follow(m, reference, asked)
	}
	return Target{}, nil
}

func (s *Scope) follow(from *Module, reference Reference, asked map[exportKey]bool) (Target, diag.List) {
	module, problems := s.open(from, reference)
	if module.Namespace == nil || reference.Name == "*" {
		return module, problems
	}
	target, problems := s.export(module.Namespace, reference.Name, asked)
	if target != (Target{}) || problems != nil {
		return target, problems
	}
	at := from.SpanAt(reference.offset + indexWord(from.Code[reference.offset:], reference.Name))
	problem := diag.Errorf(CodeMissingExport, at, "%s has no export named %q", module.Namespace.Path, reference.Name).
		WithHint("export it there, or correct the name")
	if nearest, ok := diag.Nearest(reference.Name, s.ExportNames(module.Namespace)); ok {
		problem = problem.WithHint("did you mean %q?", nearest)
	}
	return Target{}, diag.List{problem}
}

// open gives the namespace of the module that a reference points into, or the foreign export.
func (s *Scope) open(from *Module, reference Reference) (Target, diag.List) {
	return s.reach(from, reference, false)
}

func (s *Scope) runsWhole(from *Module, file imports.Module) bool {
	return s.whole != nil && file.Package != nil && s.whole(from, file)
}

// reach does the work of open. With look set, it also parses a module that would run whole, to see what it exports.
func (s *Scope) reach(from *Module, reference Reference, look bool) (Target, diag.List) {
	options := s.options
	// A module that requires zod gets the same copy as those that import it.
	name, _ := imports.SplitPackage(reference.Specifier)
	options.Require = from.CommonJS && name != "zod"
	found, err := s.loader.resolver.Resolve(from.Module, reference.Specifier, options)
	if err != nil {
		return Target{}, diag.List{imports.Diagnose(err, s.specifierSpan(from, reference.Specifier))}
	}
	foreign := &Foreign{Specifier: reference.Specifier, Resolution: found, Name: reference.Name, Importer: from}
	foreign.Pending = found.Kind == imports.Resolved && s.loader.resolver.Pending(found.Module)
	if found.Kind != imports.Resolved || foreign.Pending || IsZod(found.Module) || !Readable(found.Module.Path) {
		return Target{Foreign: foreign}, nil
	}
	if foreign.Whole = !look && s.runsWhole(from, found.Module); foreign.Whole {
		return Target{Foreign: foreign}, nil
	}
	m, problems := s.Load(found.Module)
	if m != nil && m.CommonJS {
		foreign.CommonJS = m
		return Target{Foreign: foreign}, nil
	}
	return Target{Namespace: m}, problems
}

func (s *Scope) specifierSpan(m *Module, specifier string) diag.Span {
	scanned, _ := s.loader.resolver.Imports(m.Module)
	for _, found := range scanned.Imports {
		if found.Specifier == specifier && !found.TypeOnly {
			return found.Span
		}
	}
	return diag.InFile(m.Path)
}

func (s *Scope) export(m *Module, name string, asked map[exportKey]bool) (Target, diag.List) {
	if asked[exportKey{m, name}] {
		return Target{}, nil
	}
	asked[exportKey{m, name}] = true
	if export, ok := m.Exports[name]; ok {
		if export.Specifier == "" {
			return s.lookup(m, export.Name, asked)
		}
		return s.follow(m, export, asked)
	}
	if name == "default" {
		return Target{}, nil
	}
	// What a foreign module exports is not known, so it is asked only if no other has the name.
	var fallback Target
	var failures diag.List
	for _, specifier := range m.Stars {
		reference := Reference{Specifier: specifier, Name: name}
		target, problems := s.reach(m, reference, true)
		if starred := target.Namespace; starred != nil {
			target, problems = s.export(starred, name, asked)
			certain := target != (Target{}) && (target.Foreign == nil || target.Foreign.Whole)
			if certain && s.runsWhole(m, starred.Module) {
				return s.open(m, reference)
			} else if certain {
				return target, nil
			}
		}
		if failures == nil {
			failures = problems
		}
		if fallback.Foreign == nil {
			fallback = target
		}
	}
	if failures != nil {
		return Target{}, failures
	}
	return fallback, nil
}

// ExportNames lists a module's exports in order, with those of `export *` from other ES modules.
func (s *Scope) ExportNames(m *Module) []string {
	names := map[string]bool{}
	seen := map[*Module]bool{m: true}
	for queue := []*Module{m}; len(queue) > 0; queue = queue[1:] {
		for name := range queue[0].Exports {
			if name != "default" || queue[0] == m {
				names[name] = true
			}
		}
		for _, specifier := range queue[0].Stars {
			if next, _ := s.reach(queue[0], Reference{Specifier: specifier, Name: "*"}, true); next.Namespace != nil && !seen[next.Namespace] {
				seen[next.Namespace] = true
				queue = append(queue, next.Namespace)
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// LoadFirstParty reads every first-party module that loading the root would run.
func (s *Scope) LoadFirstParty() {
	for i := 0; i < len(s.order); i++ {
		m := s.order[i]
		for _, specifier := range m.Requests {
			found, err := s.loader.resolver.Resolve(m.Module, specifier, s.options)
			if err == nil && found.Kind == imports.Resolved && found.Module.Package == nil && Readable(found.Module.Path) {
				s.Load(found.Module)
			}
		}
	}
}
