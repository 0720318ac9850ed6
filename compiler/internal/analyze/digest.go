package analyze

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/output"
)

// Installed is an npm package with all that it needs in turn.
type Installed struct {
	// Digest covers the content of each of them, and which of them needs which.
	Digest   string
	Packages []output.Package
}

// Install describes a package as it is installed. A workspace package is first-party, and adds nothing.
func Install(resolver *imports.Resolver, root *imports.Package) Installed {
	var installed Installed
	facts := map[string]bool{}
	seen := map[*imports.Package]bool{root: true}
	for queue := []*imports.Package{root}; len(queue) > 0; queue = queue[1:] {
		current := queue[0]
		fact := resolver.Digest(current)
		if fact == "" {
			continue
		}
		installed.Packages = append(installed.Packages, output.Package{Name: current.Name, Version: current.Version, Digest: fact})
		for _, next := range resolver.Needs(current) {
			if sum := resolver.Digest(next); sum != "" {
				fact += " " + sum
			}
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
		facts[fact] = true
	}
	installed.Digest = digest.Facts(append(slices.Sorted(maps.Keys(facts)), resolver.Digest(root))...)
	return installed
}

func (a *Analyzer) install(root *imports.Package) Installed {
	return a.installed.Value(a.resolver, root, func(r *imports.Resolver) Installed { return Install(r, root) })
}

// describe gives a module its digest: of its text, of the settings that change how it compiles, and of
// what each of its imports leads to.
func (a *Analyzer) describe(n *node, text []byte, file imports.File, how imports.Options) {
	facts, imported := []string{n.module.Path, digest.Bytes(text)}, slices.Concat(n.imports, n.kept)
	pinned := slices.Clone(facts)
	for _, module := range imported {
		pinned = append(pinned, module.Path)
	}
	n.pin = digest.Facts(pinned...)
	if imports.IsCode(n.module.Path) {
		settings, _ := a.resolver.Settings(n.module) // The bundler reports a bad tsconfig.
		facts = append(facts, fmt.Sprint(n.module.ESM, n.module.NoSideEffects))
		if bytes.Contains(text, []byte("class")) {
			facts = append(facts, fmt.Sprint(settings.ExperimentalDecorators, settings.AssignFields))
		}
		if settings.KeepsImports && !how.Browser {
			facts = append(facts, "verbatimModuleSyntax")
		}
		source := file.JSXImportSource
		if how.Browser {
			source = cmp.Or(source, settings.JSXImportSource)
		}
		// React is among the packages of the generated code.
		if file.JSX && source != "" && source != "react" {
			if found, err := a.resolver.Resolve(n.module, source+"/jsx-runtime", how); err == nil {
				imported = append(slices.Clip(imported), found.Module)
			}
		}
	}
	for _, module := range imported {
		facts = append(facts, module.Path)
		if module.Package != nil {
			n.packages = append(n.packages, module.Package)
			facts = append(facts, a.install(module.Package).Digest)
		}
	}
	n.digest = digest.Facts(facts...)
}

// pinOf covers a closure's modules and the versions of its packages. Contracts hold it, so it cannot change.
// It leaves out the packages' content, since install scripts write there.
func (a *Analyzer) pinOf(nodes []*node, entered []imports.Module) string {
	var facts, releases []string
	for _, n := range nodes {
		facts = append(facts, n.pin)
	}
	for _, module := range entered {
		releases = append(releases, module.Path)
		releases = append(releases, a.releases(module.Package)...)
	}
	slices.Sort(releases)
	return digest.Facts(append(facts, slices.Compact(releases)...)...)
}

// digestOf covers a closure's modules, and lists the packages that they lead to.
func (a *Analyzer) digestOf(nodes []*node, entered []imports.Module) (string, []output.Package) {
	var facts []string
	roots := map[*imports.Package]bool{}
	for _, n := range nodes {
		facts = append(facts, n.digest)
		for _, root := range n.packages {
			roots[root] = true
		}
	}
	// A route's own file, or its template, may lie in a package.
	for _, module := range entered {
		roots[module.Package] = true
	}
	var all []output.Materials
	sums := map[string]bool{}
	for root := range roots {
		installed := a.install(root)
		all, sums[installed.Digest] = append(all, output.Materials{Packages: installed.Packages}), true
	}
	facts = append(facts, strings.Join(slices.Sorted(maps.Keys(sums)), " "))
	return digest.Facts(facts...), output.Merge(all...).Packages
}
