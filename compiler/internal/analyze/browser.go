package analyze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

const codeServerCodeInApp diag.Code = "server-code-in-app"

// The modules that the compiler supplies, by where they run.
var (
	browserModules = []string{"agent-bundle", "agent-bundle/app"}
	serverModules  = []string{"agent-bundle/config", "agent-bundle/oauth", "agent-bundle/test", "@agent-bundle/runtime", "@agent-bundle/runtime/state"}
)

var serverPackages = []string{"server-only", "@modelcontextprotocol/server", "@modelcontextprotocol/node"}

// serverImports reports the imports of modules that work only on a server. The linker reports Node's own.
func (p page) serverImports() diag.List {
	var problems diag.List
	for _, module := range p.Modules {
		if module.File == "" {
			continue
		}
		file, _ := p.resolver.Imports(module)
		for _, found := range file.Imports {
			name, _ := imports.SplitPackage(found.Specifier)
			if (slices.Contains(serverPackages, name) || slices.Contains(serverModules, found.Specifier)) && p.isKept(module, found) {
				problems = append(problems, diag.Errorf(codeServerCodeInApp, found.Span, "%q is only for a server, and an App runs in a browser", found.Specifier))
			}
		}
	}
	return problems
}

// isKept is false for an import whose names are all types, which TypeScript drops.
func (p page) isKept(module imports.Module, found imports.Import) bool {
	if found.TypeOnly || found.Kind != imports.Static {
		return !found.TypeOnly
	}
	source, _ := p.reader.Open(module, forBrowser)
	return source == nil || slices.Contains(source.Scope.Root.Requests, found.Specifier)
}

// withChains shows how the App came to import server code. Where a package is to blame, it points
// at the user's own import of that package, once.
func (p page) withChains(problems diag.List) diag.List {
	var explained diag.List
	reported := map[diag.Span]bool{}
	for _, d := range problems.Sorted() {
		if d.Code != codeServerCodeInApp && d.Code != imports.CodeBrowserBuiltin {
			explained = append(explained, d)
			continue
		}
		chain, at := p.Chain(p.EntryPath, d.File), d.Span
		d = d.WithNote(diag.Span{}, "imported through %s", strings.Join(chain, " > ")).
			WithHint("do that work in a tool and use callTool, or move what the App needs to a module of its own")
		if d.Span = cmp.Or(p.entrance(chain), at); d.Span != at {
			d = d.WithNote(at, "the package imports it here")
		}
		if !reported[d.Span] {
			reported[d.Span] = true
			explained = append(explained, d)
		}
	}
	return explained
}

// entrance is the import by which a chain leaves the user's own code, if it does.
func (p page) entrance(chain []string) diag.Span {
	var from imports.Module
	for _, name := range chain {
		index, _ := slices.BinarySearchFunc(p.Modules, name, func(m imports.Module, name string) int { return strings.Compare(m.Path, name) })
		if p.Modules[index].Package == nil {
			from = p.Modules[index]
			continue
		}
		file, _ := p.resolver.Imports(from)
		for _, found := range file.Imports {
			if to, err := p.resolver.Resolve(from, found.Specifier, found.Options(forBrowser)); err == nil && !found.TypeOnly && to.Module.Path == name {
				return found.Span
			}
		}
		break
	}
	return diag.Span{}
}
