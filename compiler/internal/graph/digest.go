package graph

import (
	"slices"
	"strings"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/analyze"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/output"
)

// addDigests gives each route its digest.
func (b *builder) addDigests() {
	for i := range b.graph.Routes {
		route := &b.graph.Routes[i]
		if analysis := b.analyses[route.ID]; analysis != nil {
			route.Digest = analysis.Digest
		}
	}
	b.addPageDigests()
}

// addPeersDigest covers the packages that the generated code imports. The bundler reports one that is missing.
func (b *builder) addPeersDigest(plans []Plan) {
	var names, facts []string
	for _, plan := range plans {
		names = append(names, plan.Peers...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if peer, err := b.Project.Package(imports.Module{}, name); err == nil {
			facts = append(facts, analyze.Install(b.Project, peer).Digest)
		}
	}
	if facts != nil {
		b.graph.PeersDigest = digest.Facts(facts...)
	}
}

// releases maps name@version to each content that the routes have under that name.
type releases map[string][]output.Package

func (b *builder) releases() releases {
	all := releases{}
	for _, analysis := range b.Analyses {
		for _, pkg := range analysis.Packages {
			if release := pkg.Release(); !slices.Contains(all[release], pkg) {
				all[release] = append(all[release], pkg)
			}
		}
	}
	return all
}

// forked lists the releases that have more than one content.
func (r releases) forked() []string {
	var forked []string
	for release, contents := range r {
		if len(contents) > 1 {
			forked = append(forked, release)
		}
	}
	slices.Sort(forked)
	return forked
}

// addDeclaringPackages records those that shaped the graph, whether or not any of their code is bundled.
func (b *builder) addDeclaringPackages(installed releases) {
	declaring := map[string]bool{}
	for i := range b.graph.Routes {
		from := b.graph.Routes[i].Provenance
		if from.Zod != "" {
			declaring["zod@"+from.Zod] = true
		}
		for _, release := range from.Packages {
			declaring[release] = true
		}
	}
	for release := range declaring {
		packages := installed[release]
		if at := strings.LastIndex(release, "@"); packages == nil {
			// No digest is known: the package was imported by another that does not list it as a dependency.
			packages = []output.Package{{Name: release[:at], Version: release[at+1:]}}
		}
		b.materials = append(b.materials, output.Materials{Packages: packages})
	}
}
