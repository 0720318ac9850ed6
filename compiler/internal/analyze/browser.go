package analyze

import (
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

const codeServerCodeInApp diag.Code = "server-code-in-app"

// The modules that the compiler supplies, by where they run.
var (
	browserModules = []string{"agent-bundle", "agent-bundle/app"}
	serverModules  = []string{"agent-bundle/config", "agent-bundle/test", "@agent-bundle/runtime", "@agent-bundle/runtime/state"}
)

var serverPackages = []string{"server-only", "@modelcontextprotocol/server", "@modelcontextprotocol/node"}

// serverCode reports the imports that cannot work in a browser, once for each line of the user's
// own code that leads to one.
func (p page) serverCode() diag.List {
	// A package may keep its Node half in a module that tree shaking drops.
	kept := map[string]bool{}
	for _, file := range p.Outputs {
		for _, module := range file.Inputs {
			kept[module.Path] = true
		}
	}
	var problems diag.List
	reported := map[diag.Span]bool{}
	for _, module := range p.Modules {
		if module.File == "" || module.Package != nil && !kept[module.Path] {
			continue
		}
		file, _ := p.resolver.Imports(module)
		for _, found := range file.Imports {
			what := p.serverOnly(module, found)
			if what == "" {
				continue
			}
			chain := p.Chain(p.Entry, module.Path)
			if at := p.entrance(chain, found); !reported[at] {
				reported[at] = true
				problems = append(problems, diag.Errorf(codeServerCodeInApp, at, "an App runs in a browser, and %q is %s", found.Specifier, what).
					WithNote(diag.Span{}, "imported through %s > %s", strings.Join(chain, " > "), found.Specifier).
					WithHint("do that work in a tool and use callTool, move what the App needs to a module of its own, or write `import type`"))
			}
		}
	}
	return problems
}

// serverOnly says why an import belongs on a server, or nothing if it does not.
func (p page) serverOnly(module imports.Module, found imports.Import) string {
	if found.TypeOnly || found.Optional {
		return ""
	}
	what := ""
	name, _ := imports.SplitPackage(found.Specifier)
	switch to, err := p.resolver.Resolve(module, found.Specifier, found.Options(forBrowser)); {
	case err == nil && to.Kind == imports.Builtin:
		what = "built into Node"
	case slices.Contains(serverPackages, name), err == nil && to.Kind == imports.Supplied && slices.Contains(serverModules, to.Name):
		what = "only for a server"
	}
	if what == "" || found.Kind != imports.Static || module.Package != nil {
		return what
	}
	// TypeScript drops an import whose names are all types.
	if source, _ := p.reader.Open(module, forBrowser); source != nil && !slices.Contains(source.Scope.Root.Requests, found.Specifier) {
		return ""
	}
	return what
}

// entrance is the last import in the user's own code along a chain that ends in the given import.
func (p page) entrance(chain []string, last imports.Import) diag.Span {
	for i, name := range slices.Backward(chain) {
		index, _ := slices.BinarySearchFunc(p.Modules, name, func(m imports.Module, name string) int { return strings.Compare(m.Path, name) })
		from := p.Modules[index]
		if from.Package != nil {
			continue
		}
		if i == len(chain)-1 {
			break
		}
		file, _ := p.resolver.Imports(from)
		for _, found := range file.Imports {
			to, err := p.resolver.Resolve(from, found.Specifier, found.Options(forBrowser))
			if err == nil && !found.TypeOnly && to.Module.Path == chain[i+1] {
				return found.Span
			}
		}
	}
	return last.Span
}
