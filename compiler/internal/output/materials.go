package output

import (
	"cmp"
	"maps"
	"slices"
)

// Digest is a first-party file, by its project-relative path.
type Digest struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// Package is a third-party npm package.
type Package struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Digest is the SHA-256 of its content. Packages with one name and version may differ in it.
	Digest string `json:"digest,omitempty"`
	// License is the identifier that its package.json states, and Notice the text of its licence files.
	License string `json:"license,omitempty"`
	Notice  string `json:"notice,omitempty"`
}

// Release is name@version.
func (p Package) Release() string {
	return p.Name + "@" + p.Version
}

// Materials is what went into a stage's outputs.
type Materials struct {
	Sources  []Digest  `json:"sources,omitempty"`
	Packages []Package `json:"packages,omitempty"`
	// Outputs maps an output's path to the virtual paths of the files that it holds.
	Outputs map[string][]string `json:"outputs,omitempty"`
}

// Merge is the union of several stages' materials, sorted and without repeats.
func Merge(all ...Materials) Materials {
	sources, packages := map[string]Digest{}, map[string]Package{}
	merged := Materials{Outputs: map[string][]string{}}
	for _, materials := range all {
		for _, source := range materials.Sources {
			sources[source.Path] = source
		}
		for _, pkg := range materials.Packages {
			if key := pkg.Release() + " " + pkg.Digest; packages[key].Notice == "" {
				packages[key] = pkg
			}
		}
		maps.Copy(merged.Outputs, materials.Outputs)
	}
	// If one stage has a package's digest, drop the entry from a stage that had none.
	for _, pkg := range packages {
		if pkg.Digest != "" {
			delete(packages, pkg.Release()+" ")
		}
	}
	merged.Sources = slices.SortedFunc(maps.Values(sources), func(a, b Digest) int {
		return cmp.Compare(a.Path, b.Path)
	})
	merged.Packages = slices.SortedFunc(maps.Values(packages), func(a, b Package) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Digest, b.Digest))
	})
	return merged
}
