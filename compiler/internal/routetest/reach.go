package routetest

import (
	"slices"

	"github.com/routec/routec/compiler/imports"
)

// reach gives the virtual paths of all that some sources import, with their own. It does not enter
// the modules in skip. What cannot be read or resolved is for the bundler to report.
func reach(project *imports.Resolver, sources []string, how imports.Options, skip map[string]bool) map[string]bool {
	reached := map[string]bool{}
	var visit func(imports.Module)
	visit = func(m imports.Module) {
		if reached[m.Path] || skip[m.Path] {
			return
		}
		reached[m.Path] = true
		for _, found := range resolveAll(project, m, how) {
			if found.Kind == imports.Resolved {
				visit(found.Module)
			}
		}
	}
	for _, source := range sources {
		if m, err := project.Open(source); err == nil {
			visit(m)
		}
	}
	return reached
}

// UsesNodeTest reports whether a test, or a module of the project's own that it reaches, imports node:test.
func UsesNodeTest(project *imports.Resolver, source string) bool {
	m, err := project.Open(source)
	if err != nil {
		return true // The build says what is wrong with it.
	}
	seen := map[string]bool{m.Path: true}
	for queue := []imports.Module{m}; len(queue) > 0; queue = queue[1:] {
		for _, found := range resolveAll(project, queue[0], imports.Options{}) {
			if found.Kind == imports.Builtin && found.Name == "node:test" {
				return true
			}
			if found.Kind == imports.Resolved && found.Module.Package == nil && !seen[found.Module.Path] {
				seen[found.Module.Path] = true
				queue = append(queue, found.Module)
			}
		}
	}
	return false
}

func resolveAll(project *imports.Resolver, from imports.Module, how imports.Options) []imports.Resolution {
	if !imports.IsCode(from.Path) {
		return nil
	}
	file, _ := project.Imports(from)
	all := slices.Clone(file.Imports)
	if file.JSX {
		all = append(all, imports.Import{Specifier: "react/jsx-runtime"})
	}
	for _, pattern := range file.Patterns {
		for _, specifier := range project.Expand(from, pattern) {
			all = append(all, imports.Import{Specifier: specifier, Kind: pattern.Kind})
		}
	}
	var resolved []imports.Resolution
	for _, imported := range all {
		if found, err := project.Resolve(from, imported.Specifier, imported.Options(how)); err == nil && !imported.TypeOnly {
			resolved = append(resolved, found)
		}
	}
	return resolved
}
