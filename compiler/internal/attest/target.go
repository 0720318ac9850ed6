package attest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/bundle"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/sbom"
	"github.com/routec/routec/provenance"
)

// Target adds to one host's assembled files their own SBOM and provenance, with which a copy verifies by
// itself. Neither names the builder, so the directory has the same bytes whatever built it.
// It gives the SHA-256 of each file, by its path in the build.
func Target(files output.Tree, g *graph.Graph, host string, bundles []bundle.Result) (map[string]string, error) {
	for name := range files {
		if provenance.Takes(name, provenance.Aside+sbom.File, provenance.Aside+provenance.StatementFile, provenance.Aside+provenance.EnvelopeFile) {
			return nil, fmt.Errorf("%s cannot be shipped, as routec keeps that name for itself: rename it, or leave it out of `files`", name)
		}
	}
	own := assemble.Bundles(g, host, bundles)
	shipped := materialsOf(own)
	bill, err := sbom.Encode(g.Plugin.Name, g.Plugin.Version, shipped)
	if err != nil {
		return nil, err
	}
	addSBOM(files, bill)
	statement := newStatement(anyBuilder, g, shipped.Packages)
	statement.Scope, statement.Targets = provenance.Target, []string{host}
	layout, _ := bundle.NewLayout(bundles, g.ShippedFiles()) // Assembly has reported any problem.
	inTarget, err := addStatement(files, digestsOf(files, own), statement, packagesByFile(g, own, shipped, layout.Materials()))
	sums := make(map[string]string, len(inTarget))
	for name, sum := range inTarget {
		sums[host+"/"+name] = sum
	}
	return sums, err
}

// digestsOf gives the SHA-256 of each file. If a file's bytes are the very slice that a bundle made, it reuses the
// bundle's sum.
func digestsOf(files output.Tree, bundles []bundle.Result) map[string]string {
	sums := make(map[string]string, len(files))
	for _, bundled := range bundles {
		for name, sum := range bundled.Sums {
			if made, laid := bundled.Files[name].Data, files[name].Data; len(made) > 0 && len(made) == len(laid) && &made[0] == &laid[0] {
				sums[name] = sum
			}
		}
	}
	for name, file := range files {
		if sums[name] == "" {
			sums[name] = digest.Bytes(file.Data)
		}
	}
	return sums
}

// packagesByFile gives the URLs of the packages in each file, by which a package of fewer files lists fewer.
func packagesByFile(g *graph.Graph, own []bundle.Result, materials ...output.Materials) map[string][]string {
	own = slices.Clone(own)
	for i := range own {
		own[i].Materials.Sources = nil
	}
	return newTracer(Input{Graph: g, Bundles: own}, output.Materials{Outputs: output.Merge(materials...).Outputs}).bundled
}

// addSBOM adds the SBOM, under another name if the project ships a file with the usual one.
func addSBOM(files output.Tree, bill []byte) {
	name := sbom.File
	for file := range files {
		if provenance.Takes(file, sbom.File) {
			name = provenance.Aside + sbom.File
		}
	}
	files[name] = output.File{Data: bill}
}

// addStatement lists the files in the statement, and then makes it one of them. It gives sums, the SHA-256 of each, with its own.
func addStatement(files output.Tree, sums map[string]string, statement *provenance.Statement, inputs map[string][]string) (map[string]string, error) {
	statement.Outputs = nil
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		statement.Outputs = append(statement.Outputs, provenance.Output{Path: name, SHA256: sums[name], Inputs: inputs[name]})
	}
	data, err := statement.Encode()
	name, _ := statement.Files()
	added := output.Tree{name: {Data: data}}
	maps.Copy(files, added)
	maps.Copy(sums, added.Digests())
	return sums, err
}
