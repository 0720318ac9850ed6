// Package static reads what a project declares without running any of it: a module's exports, a
// route's config and the root config.
//
// It evaluates only what the source text fixes (see evaluate.go), and checks the result against the
// declared keys (see declared.go). The root config's are declared in rootkeys.go. It links a parser but
// no JavaScript engine, so Gazelle can use it.
package static

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

const (
	codeDynamicValue  diag.Code = "dynamic-value"
	codeChangedValue  diag.Code = "changed-value"
	codeValueTooLarge diag.Code = "value-too-large"
	codeUnknownKey    diag.Code = "unknown-key"
	codeMissingKey    diag.Code = "missing-key"
	codeInvalidValue  diag.Code = "invalid-value"
	codeServerMode    diag.Code = "server-mode"
	codeRootConfig    diag.Code = "root-config"
)

// Reader reads one project. It parses a shared module once, and is safe for concurrent use.
type Reader struct {
	resolver *imports.Resolver
	loader   *esm.Loader
}

// NewReader returns a reader of the project that a resolver sees.
func NewReader(resolver *imports.Resolver) *Reader {
	return &Reader{resolver: resolver, loader: esm.NewLoader(resolver)}
}

// Through returns the same reader, reading through a resolver that was made from its own.
func (r *Reader) Through(resolver *imports.Resolver) *Reader {
	return &Reader{resolver: resolver, loader: r.loader.Through(resolver)}
}

// Source is a parsed module. It belongs to one goroutine.
type Source struct {
	// Scope is its syntax and its imports, for the compiler's other stages.
	Scope *esm.Scope
}

// Open parses a module. It gives nil if that fails.
func (r *Reader) Open(module imports.Module, how imports.Options) (*Source, diag.List) {
	scope, problems := r.loader.Open(module, how)
	if scope == nil {
		return nil, problems
	}
	return &Source{Scope: scope}, nil
}

func (r *Reader) openPath(file string, how imports.Options) (*Source, diag.List) {
	module, err := r.resolver.Open(file)
	if err != nil {
		return nil, diag.List{imports.Diagnose(err, diag.InFile(file))}
	}
	return r.Open(module, how)
}

// Exports lists the module's exports in order, re-exports included.
func (s *Source) Exports() []string {
	return s.Scope.ExportNames(s.Scope.Root)
}

// Evaluation is the static value of an export.
type Evaluation struct {
	// Value is nil when there is no such export. A part that has a diagnostic is left out of it.
	Value *Value
	// Packages holds each npm package that some of the value came from, as name@version, in order.
	Packages []string
}

// Evaluate reads an export as a static value.
func (s *Source) Evaluate(export string) (Evaluation, diag.List) {
	root := s.Scope.Root
	target, problems := s.Scope.Export(root, export)
	if problems != nil || !slices.Contains(s.Exports(), export) {
		return Evaluation{}, problems
	}
	e := &evaluator{scope: s.Scope, subject: "`" + export + "`", bindings: map[*esm.Binding]*term{}}
	if export == "default" {
		e.subject = "the default export"
	}
	var value *Value
	if result := e.target(target, place{module: root, export: export}); result != nil {
		value = e.settle(result, 0)
	}
	for _, change := range s.Scope.Changes(e.units) {
		e.problems = append(e.problems, change.Diagnostic(codeChangedValue, e.subject))
	}
	slices.Sort(e.packages)
	return Evaluation{Value: value, Packages: slices.Compact(e.packages)}, e.problems
}

// IsUnset reports whether the source fixes an export as undefined, null or false, which the runtime takes for no export.
func (s *Source) IsUnset(export string) bool {
	root := s.Scope.Root
	target, _ := s.Scope.Export(root, export)
	if target.Binding == nil {
		return false
	}
	e := &evaluator{scope: s.Scope, bindings: map[*esm.Binding]*term{}}
	value := known(e.target(target, place{module: root, export: export}))
	return value != nil && (value.data == nil || value.data == false || value.data == undefined{}) && len(s.Scope.Changes(e.units)) == 0
}

// HelperCalls finds the module's own calls of a static helper, such as defineAgentComponentContract.
// It gives the exports that are declared as such a call, and the place of each other call.
func (s *Source) HelperCalls(helper string) (exports []string, others []diag.Span) {
	root := s.Scope.Root
	exported := map[ast.Node]string{}
	for _, name := range slices.Backward(s.Exports()) {
		if export := root.Exports[name]; export.Specifier == "" && root.Bindings[export.Name] != nil {
			exported[root.Bindings[export.Name].Initialiser()] = name
		}
	}
	e := &evaluator{scope: s.Scope}
	for _, unit := range root.Units {
		esm.Inspect(unit.Node, func(node ast.Node) bool {
			call, ok := node.(*ast.CallExpression)
			if !ok || e.helper(root, call.Callee) != helper {
				return true
			}
			if name, ok := exported[node]; ok {
				exports = append(exports, name)
			} else {
				others = append(others, root.Span(call))
			}
			return true
		})
	}
	return exports, others
}
