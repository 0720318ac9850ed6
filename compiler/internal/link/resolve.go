package link

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

const (
	entrySpecifier = "routec:entry"
	emptyPath      = "routec/empty.cjs"
)

// A build is the state of one run of esbuild.
type build struct {
	Request
	resolver *imports.Resolver
	// generated holds the text of the modules that Divert gave, by path.
	generated sync.Map

	mu       sync.Mutex
	copies   *copies
	nodes    map[string]*node // by the name that esbuild prints
	failures map[failure]error
	problems diag.List
}

// A node is a module as esbuild knows it.
type node struct {
	module          imports.Module
	namespace, path string
	imports         []string
}

type failure struct{ importer, specifier string }

func newBuild(r *imports.Resolver, request Request, settled map[*imports.Package]int) *build {
	return &build{Request: request, resolver: r, copies: newCopies(r, settled), nodes: map[string]*node{}, failures: map[failure]error{}}
}

func (b *build) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if args.Kind == api.ResolveEntryPoint {
		if other, ok := b.Others[strings.TrimPrefix(args.Path, entrySpecifier)]; ok {
			return b.answer(nil, "", other), nil
		}
		entry := b.Module
		entry.Path = b.EntryPath
		return b.answer(nil, "", entry), nil
	}
	from, ok := args.PluginData.(*node)
	if !ok {
		from = &node{} // loaded by one of Tune's plugins
	}
	found, err := b.find(from.module, args)
	if result, ok := b.diverted(from, args, found, err); ok {
		return result, nil
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// Give no answer. esbuild then reports the import, unless the code handles its failure. It has no directory to
		// search, so it finds nothing itself.
		b.mu.Lock()
		defer b.mu.Unlock()
		b.failures[failure{from.module.Path, args.Path}] = err
		return api.OnResolveResult{}, nil
	case err != nil:
		return api.OnResolveResult{}, err
	case found.Kind == imports.Builtin:
		return api.OnResolveResult{Path: found.Name, External: true, SideEffects: api.SideEffectsFalse}, nil
	case found.Kind == imports.External:
		return api.OnResolveResult{Path: args.Path, External: true}, nil
	case found.Kind == imports.Empty:
		return b.answer(from, args.Path, imports.Module{Path: emptyPath}), nil
	}
	return b.answer(from, args.Path, found.Module), nil
}

func (b *build) find(from imports.Module, args api.OnResolveArgs) (imports.Resolution, error) {
	specifier := args.Path
	virtual := specifier
	if from.File == "" && (strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")) {
		virtual = path.Join(path.Dir(from.Path), specifier)
		if path.Dir(from.Path) != "." {
			specifier = "./" + virtual
		}
	}
	if supplied, ok := b.Supplied[specifier]; ok {
		virtual = supplied
	}
	if b.isVirtual(virtual) {
		return imports.Resolution{Module: imports.Module{Path: virtual}}, nil
	}
	how := b.Resolve
	if b.Unconditioned[from.Path] {
		how.Conditions = nil
	}
	how.Require = args.Kind == api.ResolveJSRequireCall || args.Kind == api.ResolveJSRequireResolve
	how.CSS = args.Kind == api.ResolveCSSImportRule || args.Kind == api.ResolveCSSURLToken || args.Kind == api.ResolveCSSComposesFrom
	found, err := b.resolver.Resolve(from, specifier, how)
	if err != nil || found.Kind != imports.Supplied {
		return found, err
	}
	if supplied, ok := b.Supplied[found.Name]; ok {
		return imports.Resolution{Module: imports.Module{Path: supplied}}, nil
	}
	return found, b.notSupplied(found.Name)
}

func (b *build) isVirtual(name string) bool {
	if _, ok := b.Files[name]; ok {
		return true
	}
	rest, ok := strings.CutPrefix(name, RuntimePrefix)
	if !ok || b.Runtime == nil {
		return false
	}
	info, err := fs.Stat(b.Runtime, rest)
	return err == nil && !info.IsDir()
}

// answer gives esbuild a name for a module. Only a path that ends in .mjs makes
// it import CommonJS as Node does, so an ES module's path is given that ending,
// and the real one moves to the namespace to keep names apart.
func (b *build) answer(from *node, specifier string, m imports.Module) api.OnResolveResult {
	b.mu.Lock()
	defer b.mu.Unlock()
	ext := path.Ext(m.Path)
	n := &node{module: m, path: m.Path, namespace: fmt.Sprintf("m%d%s", b.copies.variant(m.Package), ext)}
	if m.ESM {
		n.path = strings.TrimSuffix(m.Path, ext) + ".mjs"
	}
	name := n.namespace + ":" + n.path
	if known := b.nodes[name]; known != nil {
		n = known
	}
	b.nodes[name] = n
	if from != nil {
		from.imports = append(from.imports, m.Path)
		b.copies.link(from.module.Package, m.Package, specifier)
	}
	result := api.OnResolveResult{Path: n.path, Namespace: n.namespace, PluginData: n}
	if m.NoSideEffects && from != nil && !b.Effectful[m.Path] {
		result.SideEffects = api.SideEffectsFalse
	}
	return result
}
