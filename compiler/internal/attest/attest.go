// Package attest is the last stage: it records which inputs made which outputs, as provenance.
package attest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/internal/bundle"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/version"
	"github.com/routec/routec/provenance"
)

// File is the name of this stage's output.
const File = provenance.StatementFile

// The builders. Their names are all that differs between two builds of the same sources.
const (
	CLI   = "cli"
	Bazel = "bazel"
)

const builderPrefix = "https://github.com/routec/routec/builders/"

// Input is what the stage reads.
type Input struct {
	// Builder is CLI or Bazel.
	Builder string
	Graph   *graph.Graph
	// Materials are the graph's.
	Materials output.Materials
	// Bundles need only their materials.
	Bundles []bundle.Result
	// Outputs is the whole artifact.
	Outputs output.Tree
}

// Statement gives the contents of File.
func Statement(in Input) ([]byte, error) {
	all := []output.Materials{in.Materials}
	for _, bundled := range in.Bundles {
		all = append(all, bundled.Materials)
	}
	materials := output.Merge(all...)
	statement := provenance.Statement{
		Builder: builderPrefix + in.Builder, CompilerVersion: version.Number,
		Plugin: in.Graph.Plugin.Name, PluginVersion: in.Graph.Plugin.Version,
		Targets: in.Graph.Targets, GraphHash: in.Graph.Hash,
	}
	for _, source := range materials.Sources {
		statement.Sources = append(statement.Sources, provenance.Source(source))
	}
	for _, pkg := range materials.Packages {
		statement.Packages = append(statement.Packages, provenance.Package{Name: pkg.Name, Version: pkg.Version, License: pkg.License})
	}
	tracer := newTracer(in.Materials, materials)
	for _, name := range in.Outputs.Paths() {
		if name != File {
			statement.Outputs = append(statement.Outputs, tracer.trace(name, digest.Bytes(in.Outputs[name].Data)))
		}
	}
	return statement.Encode()
}

// tracer finds what went into each output.
type tracer struct {
	graph   output.Materials
	bundled map[string][]string
	sources map[string]bool
	// bySum lists the sources that have each digest.
	bySum map[string][]string
}

func newTracer(ofGraph, all output.Materials) *tracer {
	t := &tracer{graph: output.Merge(ofGraph), bundled: all.Outputs, sources: map[string]bool{}, bySum: map[string][]string{}}
	for _, source := range all.Sources {
		t.sources[source.Path] = true
		t.bySum[source.SHA256] = append(t.bySum[source.SHA256], source.Path)
	}
	return t
}

// trace knows four kinds of output: the graph, what was bundled, what was copied, and what was generated from the graph.
func (t *tracer) trace(name, sum string) provenance.Output {
	out := provenance.Output{Path: name, SHA256: sum}
	_, inTarget, _ := strings.Cut(name, "/")
	if name == graph.GraphFile {
		out.Inputs = t.graphInputs()
	} else if virtual, found := t.bundled[strings.TrimSuffix(inTarget, ".map")]; found {
		out.Inputs = t.inputs(virtual)
	} else {
		out.Inputs = t.originals(inTarget, sum)
	}
	if len(out.Inputs) == 0 {
		out.Inputs, out.DerivedFrom = nil, graph.GraphFile
	}
	return out
}

func (t *tracer) graphInputs() []string {
	var inputs []string
	for _, source := range t.graph.Sources {
		inputs = append(inputs, source.Path)
	}
	for _, pkg := range t.graph.Packages {
		inputs = append(inputs, provenance.Package{Name: pkg.Name, Version: pkg.Version}.URL())
	}
	return inputs
}

var inPackage = regexp.MustCompile(`^npm/((?:@[^/]+/)?[^/@]+)@([^/]+)/`)

// inputs names a package once for all its files. It drops the runtime's files, which the compiler's version stands for.
func (t *tracer) inputs(virtual []string) []string {
	inputs := map[string]bool{}
	for _, name := range virtual {
		if t.sources[name] {
			inputs[name] = true
		} else if match := inPackage.FindStringSubmatch(name); match != nil {
			inputs[provenance.Package{Name: match[1], Version: match[2]}.URL()] = true
		}
	}
	return slices.Sorted(maps.Keys(inputs))
}

// originals finds the source of a copy. Among sources with the same bytes, it takes those whose paths end most like the copy's.
func (t *tracer) originals(name, sum string) []string {
	for tail := name; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
		matches := slices.DeleteFunc(slices.Clone(t.bySum[sum]), func(source string) bool {
			return !strings.HasSuffix(path.Join("/", source), "/"+tail)
		})
		if len(matches) > 0 {
			return matches
		}
	}
	return nil
}
