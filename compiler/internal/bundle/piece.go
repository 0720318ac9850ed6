package bundle

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/patch"
	"github.com/routec/routec/compiler/parallel"
)

// A piece is a route's own module, compiled apart from all that it imports.
type piece struct {
	Source output.Digest
	// Builtins declares its imports of Node's own modules.
	Builtins string `json:",omitempty"`
	// Needs holds its other imports, and Facade is the path of the facade that supplies them. Names maps the
	// piece's variables to the facade's exports.
	Needs  needs
	Facade string
	Names  map[string]string
	// Spread lists the packages whose namespaces it reads, by name@version.
	Spread []string `json:",omitempty"`

	code, sourceMap []byte
}

// usualGroup is how many pieces are cached together, on average. Editing a route compiles its group again.
const usualGroup = 16

// piecesOf compiles each route that can be compiled alone. The result is keyed by source path.
func piecesOf(project *imports.Resolver, plan graph.Plan, kept *cache.Results) map[string]piece {
	groups := cache.Cut(sourcesOf(plan), func(source *string) string { return *source }, usualGroup)
	made := make([]cache.Made[[]piece], len(groups))
	parallel.Each(groups, func(i int, group []string) {
		name, inputs := "routes of "+plan.Entry+" from "+group[0], []any{group, plan.Omit, plan.External}
		made[i] = cache.Do(kept, project, name, inputs, func(r *imports.Resolver) (cache.Made[[]piece], bool) {
			compiled := cache.Made[[]piece]{Value: compilePieces(r, plan, group), Files: output.Tree{}}
			for _, p := range compiled.Value {
				compiled.Files[p.Source.Path], compiled.Files[p.Source.Path+".map"] = output.File{Data: p.code}, output.File{Data: p.sourceMap}
			}
			return compiled, true
		})
	})
	pieces := make(map[string]piece, len(plan.Routes))
	for _, group := range made {
		for _, p := range group.Value {
			p.code, p.sourceMap = group.Files[p.Source.Path].Data, group.Files[p.Source.Path+".map"].Data
			pieces[p.Source.Path] = p
		}
	}
	return pieces
}

// compilePieces compiles routes alone. It skips a route that must be linked with the base, and a route with an
// error, which linking then reports.
func compilePieces(project *imports.Resolver, plan graph.Plan, sources []string) []piece {
	fsys, _ := project.FS()
	var modules []imports.Module
	sums := map[string]string{}
	for _, source := range sources {
		m, err := project.Open(source)
		if err != nil || m.Path != source || sums[source] != "" || hasOwnManifest(project, source) {
			continue
		}
		src, err := fs.ReadFile(fsys, m.File)
		if err == nil && imports.Named(src) == nil && !slices.ContainsFunc(plan.External, func(name string) bool { return quotes(src, name) }) {
			modules, sums[source] = append(modules, m), digest.Bytes(src)
		}
	}
	request := nodeRequest(plan)
	request.Rewrite = func(m imports.Module, src []byte) []byte { return patch.ForNode(project, m, src) }
	compiled := link.Compile(project, request, modules)
	var pieces []piece
	for _, m := range modules {
		alone, apart := compiled[m.Path]
		p := piece{
			Source: output.Digest{Path: m.Path, SHA256: sums[m.Path]}, Needs: needs{ESM: m.ESM}, Names: map[string]string{},
			code: alone.Code, sourceMap: alone.Map,
		}
		for _, taken := range alone.Imports {
			apart = apart && !isOmitted(plan.Omit, taken.Specifier) && p.take(project, m, taken, request.Resolve)
		}
		if apart {
			p.Facade = p.Needs.path()
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// hasOwnManifest reports whether a file is below a nested package.json, where imports may resolve differently.
func hasOwnManifest(project *imports.Resolver, source string) bool {
	for dir := path.Dir(source); dir != "."; dir = path.Dir(dir) {
		if _, err := project.Open(path.Join(dir, "package.json")); err == nil {
			return true
		}
	}
	return false
}

// take adds one import. It reports false if a facade, which lies in the project's directory, cannot stand for it.
func (p *piece) take(project *imports.Resolver, from imports.Module, taken link.Taken, how imports.Options) bool {
	specifier := taken.Specifier
	if supplied[specifier] == "" {
		found, err := project.Resolve(from, specifier, how)
		if err == nil && found.Kind == imports.Builtin {
			if len(taken.Names) > 0 {
				p.Builtins += importOf(found.Name, taken.Names)
			}
			return imports.IsBuiltin(specifier)
		}
		to := found.Module
		if err != nil || found.Kind != imports.Resolved || imports.IsBuiltin(specifier) {
			return false
		}
		// A bare import of a module without side effects is left to the link, where esbuild warns of it.
		if taken.Bare && to.NoSideEffects || mayChangeExports(project, to, taken) {
			return false
		}
		if to.Package == nil {
			specifier = "./" + to.Path
		} else if taken.Spread {
			p.Spread = append(p.Spread, release(to.Package))
		}
		if same, err := project.Resolve(imports.Module{}, specifier, how); err != nil || same.Module != to {
			return false
		}
	}
	for local, name := range taken.Names {
		p.Names[local] = facadeName(len(p.Needs.Specifiers), name)
	}
	p.Needs.Specifiers = append(p.Needs.Specifiers, specifier)
	return true
}

var exportStatement = regexp.MustCompile(`(?m)(^|[;}])\s*export(\s*[{*]|\s+(const|let|var|function|async|class|default)\b)`)

// mayChangeExports reports whether names are taken from a CommonJS module. In one link each use reads the
// module's exports anew, where a facade would copy them once.
func mayChangeExports(project *imports.Resolver, m imports.Module, taken link.Taken) bool {
	if m.ESM || !slices.Contains([]string{".js", ".cjs", ".cts"}, path.Ext(m.Path)) || m.Package != nil && isPinned(m.Package) {
		return false
	}
	for _, name := range taken.Names {
		if name != "default" {
			src, _ := project.Read(m)
			return !exportStatement.Match(src)
		}
	}
	return false
}

// chunk gives the piece as a file of a target, which takes its imports from where the base has put them.
func (p piece) chunk(homes []home) (name string, code []byte) {
	code = slices.Concat(p.code, []byte(p.Builtins))
	for _, from := range homes {
		names := map[string]string{}
		for local, inFacade := range p.Names {
			if name := from.Exports[inFacade]; name != "" {
				names[local] = name
			}
		}
		code = append(code, importOf(from.Specifier, names)...)
	}
	stem := strings.TrimSuffix(path.Base(p.Source.Path), path.Ext(p.Source.Path))
	return asChunk(stem, append(code, '\n'), p.sourceMap)
}
