// Package analyze is the first stage of a build. For one route it finds the exports, the config, the
// JSON Schemas and the content hash, from the route's module and what that imports. It runs no
// handler and no top-level statement.
package analyze

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/reach"
	"github.com/routec/routec/compiler/internal/schema"
	"github.com/routec/routec/compiler/static"
)

const codeMissingTemplate diag.Code = "missing-template"

// Engines keeps JavaScript engines warm from one Analyzer to the next, for a process that builds
// many times. Only npm packages stay in them, and only while the project's copies are the same.
type Engines struct {
	pool  *schema.Pool
	reach reach.Memory
}

// NewEngines returns a set of engines, none of which has started yet.
func NewEngines() *Engines {
	return &Engines{pool: schema.NewPool()}
}

// KeepReachIn has what packages reach taken from a store, and added to it. Call it first.
func (e *Engines) KeepReachIn(store reach.Store) {
	e.reach.Store = store
}

// Analyzer returns an analyzer that uses these engines. Closing it leaves them running.
func (e *Engines) Analyzer(resolver *imports.Resolver) *Analyzer {
	a := &Analyzer{resolver: resolver, reader: static.NewReader(resolver), schemas: schema.NewEvaluator(e.pool), engines: e, memos: &memos{}}
	a.finder = reach.NewFinder(resolver, &e.reach, func(r *imports.Resolver, root *imports.Package) string {
		return a.installed.Value(r, root, func(r *imports.Resolver) Installed { return Install(r, root) }).Digest
	})
	return a
}

// Close frees the engines.
func (e *Engines) Close() {
	e.pool.Close()
}

// Analyzer analyses the routes of one state of a project. It is safe for concurrent use.
type Analyzer struct {
	// SkipReach is for a caller that writes no contract.
	SkipReach bool

	finder   *reach.Finder
	resolver *imports.Resolver
	reader   *static.Reader
	schemas  *schema.Evaluator
	engines  *Engines
	own      bool // the engines
	// transcript is the latest of the one route that Again has made this Analyzer for.
	transcript *Transcript
	*memos
}

// memos is what an Analyzer shares with those that Through makes from it.
type memos struct {
	nodes     imports.Memo[nodeKey, *node]
	packages  imports.Memo[*imports.Package, []string]
	installed imports.Memo[*imports.Package, Installed]
}

// Through returns the same analyzer, reading through a resolver that was made from its own.
func (a *Analyzer) Through(resolver *imports.Resolver) *Analyzer {
	view := *a
	view.resolver, view.reader, view.finder = resolver, a.reader.Through(resolver), a.finder.Through(resolver)
	return &view
}

// Expect says how many routes are coming, so that enough engines start at once.
func (a *Analyzer) Expect(routes int) {
	a.engines.pool.Expect(routes)
}

// New returns an analyzer with engines of its own.
func New(resolver *imports.Resolver) *Analyzer {
	analyzer := NewEngines().Analyzer(resolver)
	analyzer.own = true
	return analyzer
}

// Close frees the engines that New started.
func (a *Analyzer) Close() {
	if a.own {
		a.engines.Close()
	}
}

// kindCode is what this stage does for one kind alone. Each part may be nil.
type kindCode struct {
	// implementation replaces the check that the default export is a function.
	implementation func(convention.Route, *static.Source, *Analysis) diag.List
	// export checks one of convention.CallExports.
	export func(route convention.Route, name string, at diag.Span) diag.List
	// source checks the parsed module.
	source func(*static.Source) diag.List
	// finish adds to an analysis that has no errors.
	finish func(*Analyzer, convention.Route, *Analysis) diag.List
}

// ownCode is filled by the files kind_<name>.go.
var ownCode = map[convention.Kind]kindCode{}

// Route analyses one route. What is wrong with it is in the result's Diagnostics.
func (a *Analyzer) Route(route convention.Route) Analysis {
	analysis, _ := a.Again(route, nil)
	return analysis
}

// A Transcript records how a route's schemas were evaluated. It holds only while the packages that were read do.
type Transcript = schema.Transcript

// Again is Route, but does not run schemas whose code is the same as in last, which may be nil.
// It also gives the transcript for the next time.
func (a *Analyzer) Again(route convention.Route, last *Transcript) (Analysis, *Transcript) {
	own := *a
	own.transcript = last
	analysis := own.route(route)
	return analysis, own.transcript
}

func (a *Analyzer) route(route convention.Route) Analysis {
	analysis := Analysis{ID: route.ID, Source: route.Source, Config: map[string]any{}, Spans: map[string]diag.Span{}}
	var problems diag.List
	if route.Kind.Spec().Form == convention.Module {
		problems = a.module(route, &analysis)
	} else {
		problems = a.shipped(route, &analysis)
	}
	if finish := ownCode[route.Kind].finish; finish != nil && !problems.HasErrors() {
		problems = append(problems, finish(a, route, &analysis)...)
	}
	if len(problems) > 0 {
		analysis.Diagnostics = problems.Sorted()
	}
	return analysis
}

func (a *Analyzer) module(route convention.Route, analysis *Analysis) diag.List {
	source, problems := a.reader.OpenRoute(route)
	if source == nil {
		return problems
	}
	root := source.Scope.Root
	analysis.Exports = source.Exports()
	for _, name := range analysis.Exports {
		analysis.Spans[name] = root.ExportSpan(name)
		if (slices.Contains(convention.GuardExports, name) || slices.Contains(convention.RevealingExports, name)) && source.IsUnset(name) {
			analysis.Unset = append(analysis.Unset, name)
		}
	}
	problems = checkExports(route, source, analysis)

	config, found := source.RouteConfig(route.Kind)
	problems = append(problems, found...)
	analysis.Config, analysis.ConfigPackages = config.Values, config.Packages
	maps.Copy(analysis.Spans, config.Spans)
	problems = append(problems, a.readSchemas(route, source, analysis)...)
	if check := ownCode[route.Kind].source; check != nil {
		problems = append(problems, check(source)...)
	}

	template, found := a.template(route, analysis)
	closure := a.Closure(static.OptionsFor(route.Kind), append(template, root.Module)...)
	analysis.JSX, analysis.ContentHash, analysis.Sources = closure.JSX, closure.ContentHash, closure.Sources
	analysis.Pin, analysis.OAuth = closure.Pin, closure.OAuth
	analysis.Digest, analysis.Packages, analysis.Reads = closure.Digest, closure.Packages, closure.Reads
	analysis.Reach = a.moduleReach(route, root)
	return slices.Concat(problems, found, closure.Diagnostics)
}

// template finds an App's HTML file, which is part of its content. Its path starts at the route's folder.
func (a *Analyzer) template(route convention.Route, analysis *Analysis) ([]imports.Module, diag.List) {
	name, ok := analysis.Config["template"].(string)
	if !ok {
		return nil, nil
	}
	file := path.Join(path.Dir(route.Source), name)
	module, err := a.resolver.Open(file)
	if err != nil {
		return nil, diag.List{diag.Errorf(codeMissingTemplate, analysis.Spans["config.template"], "there is no file %s", file).
			WithHint("give the template's path from the App's own folder")}
	}
	return []imports.Module{module}, nil
}

var schemaExports = []schema.Export{{Name: "inputSchema", IO: schema.Input}, {Name: "resultSchema", IO: schema.Output}}

func (a *Analyzer) readSchemas(route convention.Route, source *static.Source, analysis *Analysis) diag.List {
	var wanted []schema.Export
	for _, export := range schemaExports {
		if slices.Contains(analysis.Exports, export.Name) && route.Kind.Spec().Callable {
			wanted = append(wanted, export)
		}
	}
	if wanted == nil {
		return nil
	}
	result, problems := a.schemas.Evaluate(source.Scope, wanted, a.transcript)
	a.transcript = cmp.Or(result.Transcript, a.transcript)
	for _, name := range result.Literals {
		found := source.CheckSchema(name, result.Schemas[name])
		if problems = append(problems, found...); found.HasErrors() {
			delete(result.Schemas, name)
		}
	}
	analysis.InputSchema, analysis.OutputSchema, analysis.Zod = result.Schemas["inputSchema"], result.Schemas["resultSchema"], result.Zod
	analysis.Converters, analysis.Checks = result.Converters, result.Checks
	return append(problems, checkInput(route.Kind, analysis)...)
}
