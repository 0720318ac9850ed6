package bundle

import (
	"regexp"
	"slices"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/link"
)

// linkWhole links a build that has no splitting. There, esbuild wraps all that a lazy import reaches
// in initialisers. If other code gets at a wrapped module through an `export *` in a package with
// `sideEffects: false`, esbuild drops the file that would call the initialiser, and the page dies at
// start-up. A lazy import of zod, which ext-apps uses, is enough. Such a build is linked again with
// those files kept. Ignoring every annotation would also work, and make every App larger.
func linkWhole(project *imports.Resolver, request link.Request) (link.Result, diag.List) {
	linked, problems := link.Build(project, request)
	if problems.HasErrors() {
		return linked, problems
	}
	if request.Effectful = initialisers(project, linked, wrapped(project, linked, request.Resolve)); len(request.Effectful) == 0 {
		return linked, problems
	}
	return link.Build(project, request)
}

// wrapped gives the virtual paths of all that an import() or a require() reaches.
func wrapped(project *imports.Resolver, linked link.Result, how imports.Options) map[string]bool {
	var queue []string
	for _, m := range linked.Modules {
		if m.File == "" {
			continue
		}
		file, _ := project.Imports(m)
		all := slices.Clone(file.Imports)
		for _, pattern := range file.Patterns {
			for _, specifier := range project.Expand(m, pattern) {
				all = append(all, imports.Import{Specifier: specifier, Kind: pattern.Kind})
			}
		}
		for _, found := range all {
			if found.TypeOnly || found.Kind != imports.Dynamic && found.Kind != imports.Require {
				continue
			}
			if to, err := project.Resolve(m, found.Specifier, found.Options(how)); err == nil {
				queue = append(queue, to.Module.Path)
			}
		}
	}
	return reach(linked.Edges, queue)
}

var exportStar = regexp.MustCompile(`\bexport\s*\*`)

// initialisers gives the files whose `export *` leads to a wrapped module, and those modules.
func initialisers(project *imports.Resolver, linked link.Result, wrapped map[string]bool) map[string]bool {
	barrelsOf := map[string][]string{}
	for _, m := range linked.Modules {
		if !m.NoSideEffects || wrapped[m.Path] {
			continue
		}
		if text, _ := project.Read(m); exportStar.Match(text) {
			for _, to := range linked.Edges[m.Path] {
				barrelsOf[to] = append(barrelsOf[to], m.Path)
			}
		}
	}
	var queue []string
	for name := range barrelsOf {
		if wrapped[name] {
			queue = append(queue, name)
		}
	}
	return reach(barrelsOf, queue)
}

func reach(edges map[string][]string, queue []string) map[string]bool {
	reached := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, edges[queue[0]]...)
		}
	}
	return reached
}
