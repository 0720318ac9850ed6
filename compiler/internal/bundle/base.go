package bundle

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/output"
)

// A basePlan is all that decides an entry's base: the runtime, the SDK, and the packages and modules that its
// routes import. It has neither the entry's name nor its pieces, so it outlasts edits, and entries can share it.
type basePlan struct {
	// Plan has only the routes that are linked with the base, and not compiled as pieces.
	Plan       graph.Plan
	Middleware bool
	Tracked    bool
	// Facades is keyed by virtual path.
	Facades map[string]facade
	// Spread is the union of every piece's Spread.
	Spread map[string]bool
}

// baseName stands for the entry's name inside a base.
const baseName = "routec-base"

// A base is the result of linking a basePlan.
type base struct {
	// Usable is false if the entry must be linked whole, for example to report an error at the right route.
	Usable   bool
	Result   Result
	Warnings diag.List
	// Homes is keyed by the facade's virtual path.
	Homes map[string][]home
}

// planBase plans an entry's base. A route that another module imports must have one instance, so planBase
// deletes it from pieces and links it with the base.
func planBase(project *imports.Resolver, plan graph.Plan, pieces map[string]piece) basePlan {
	roots := map[string]bool{}
	for _, route := range plan.Routes {
		p, apart := pieces[route.Source]
		if !apart {
			roots[route.Source] = true
		}
		for _, specifier := range p.Needs.Specifiers {
			if own, ok := strings.CutPrefix(specifier, "./"); ok {
				roots[own] = true
			}
		}
	}
	reached, tracked := ownModules(project, slices.Collect(maps.Keys(roots)), imports.Options{Conditions: conditions(plan)})
	maps.DeleteFunc(pieces, func(source string, _ piece) bool { return reached[source] })

	b := basePlan{Plan: plan, Middleware: hasMiddleware(plan), Facades: map[string]facade{}, Spread: map[string]bool{}}
	b.Plan.Entry = path.Join(path.Dir(plan.File), baseName)
	b.Plan.File, b.Plan.Routes = b.Plan.Entry+".mjs", nil
	for _, route := range plan.Routes {
		p, apart := pieces[route.Source]
		if !apart {
			b.Plan.Routes = append(b.Plan.Routes, graph.PlannedRoute{ID: route.ID, Source: route.Source})
		} else if p.Needs.Specifiers != nil {
			if b.Facades[p.Facade].Exports == nil {
				b.Facades[p.Facade] = facade{Needs: p.Needs, Exports: map[string]bool{}}
			}
			for _, export := range p.Names {
				b.Facades[p.Facade].Exports[export] = true
			}
			for _, pkg := range p.Spread {
				b.Spread[pkg] = true
			}
		}
	}
	b.Tracked = tracked || slices.ContainsFunc(slices.Collect(maps.Values(b.Facades)), facade.takesAgent)
	return b
}

// mostKept is the size in bytes of the largest base that is cached. A base may ship a gigabyte of packages, and
// one process holds many bases.
const mostKept = 64 << 20

func (b basePlan) link(project *imports.Resolver, reuse Reuse) cache.Made[base] {
	name := fmt.Sprintf("base %x", cache.KeyOf("base", b))
	return cache.Do(reuse.Results, project, name, nil, func(r *imports.Resolver) (cache.Made[base], bool) {
		request := entryRequest(r, b.Plan, b.entryObject(), reuse.Memory)
		for name, f := range b.Facades {
			request.Files[name] = f.source()
			request.Others[facadeOutput(name)] = imports.Module{Path: name, ESM: f.Needs.ESM}
		}
		result, problems := forNode(r, b.Plan, request, b.Tracked)
		// Only Node can tell which members the namespace of an unbundled package has.
		isSpread := func(pkg Package) bool { return b.Spread[pkg.Name+"@"+pkg.Version] }
		if problems.HasErrors() || slices.ContainsFunc(result.Unbundled.Packages, isSpread) {
			return cache.Made[base]{}, true
		}
		made := base{Usable: true, Result: result, Warnings: problems, Homes: map[string][]home{}}
		for name, f := range b.Facades {
			made.Homes[name] = placeFacade(result, facadeOutput(name)+".mjs", f)
		}
		size := 0
		for name, file := range result.Files {
			size += len(file.Data)
			// A style sheet is named after its entry point.
			made.Usable = made.Usable && (path.Ext(name) != ".css" || !strings.HasPrefix(path.Base(name), "routec-"))
		}
		return cache.Made[base]{Value: made, Files: result.Files}, size <= mostKept
	})
}

func facadeOutput(name string) string { return "chunks/" + strings.TrimSuffix(name, ".js") }

// placeFacade takes a linked facade out of the result, or names it by its content if it holds code.
func placeFacade(result Result, file string, f facade) []home {
	code, sourceMap := withoutMapComment(result.Files[file].Data), result.Files[file+".map"]
	inputs := result.Materials.Outputs[file]
	delete(result.Files, file)
	delete(result.Files, file+".map")
	delete(result.Materials.Outputs, file)
	if homes, ok := lookThrough(code); ok {
		return homes
	}
	name, code := asChunk("imports", code, sourceMap.Data)
	result.Files[name], result.Files[name+".map"], result.Materials.Outputs[name] = output.File{Data: code}, sourceMap, inputs
	own := home{Specifier: "./" + path.Base(name), Exports: map[string]string{}}
	for export := range f.Exports {
		own.Exports[export] = export
	}
	return []home{own}
}

const mapComment = "//# sourceMappingURL="

func withoutMapComment(code []byte) []byte {
	return slices.Clip(code[:bytes.LastIndex(code, []byte(mapComment))])
}
