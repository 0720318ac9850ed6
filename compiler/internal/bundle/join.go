package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/output"
)

// inParts bundles an entry as a base and pieces, so that an edit of a route links nothing. It reports false if
// the entry must be linked whole. Sources alone decide that, so the bytes never depend on what was kept.
func inParts(project *imports.Resolver, plan graph.Plan, reuse Reuse) (Result, diag.List, bool) {
	pieces := piecesOf(project, plan, reuse.Results)
	planned := planBase(project, plan, pieces)
	made := planned.link(project, reuse)
	linked := made.Value.Result
	isPiece := func(source output.Digest) bool { return pieces[source.Path].Source.Path != "" }
	if !made.Value.Usable || slices.ContainsFunc(linked.Materials.Sources, isPiece) {
		return Result{}, nil, false
	}

	result := Result{Entry: plan.Entry, Files: maps.Clone(made.Files), Unbundled: linked.Unbundled}
	own := output.Materials{Outputs: map[string][]string{}}
	chunks := make(map[string]string, len(pieces))
	for source, p := range pieces {
		name, code := p.chunk(made.Value.Homes[p.Facade])
		result.Files[name], result.Files[name+".map"] = output.File{Data: code}, output.File{Data: p.sourceMap}
		own.Sources, own.Outputs[name], chunks[source] = append(own.Sources, p.Source), []string{source}, name
	}
	result.Materials = output.Merge(linked.Materials, own)

	table := ownTable(plan, chunks)
	result.placeEntry(planned.Plan.File, plan.File, table)
	if plan.Handler {
		baseCode, baseTypes := graph.HandlerFiles(planned.Plan.Entry)
		code, types := graph.HandlerFiles(plan.Entry)
		result.placeEntry(baseCode, code, table)
		result.rename(baseTypes, types)
	}
	return result, made.Value.Warnings, true
}

// tableName is the variable through which a base's entry gets what the base does not know.
const tableName = "$_entry"

// ownTable declares the entry's name and routes, and the loading of its pieces.
func ownTable(plan graph.Plan, chunks map[string]string) string {
	var cases strings.Builder
	for _, route := range plan.Routes {
		if chunk, ok := chunks[route.Source]; ok {
			fmt.Fprintf(&cases, "case%s:return $_lazy(%s);", output.JSString(route.ID), output.JSString("../"+chunk))
		}
	}
	return fmt.Sprintf("const %s={name:%s,routes:%s,load(id){switch(id){%s}}};", tableName, output.JSString(plan.Entry), routesOf(plan), &cases)
}

// placeEntry gives one of the base's entry points its name and its table. The table goes on the banner's
// line, which has no mappings, so the source map stays right.
func (r Result) placeEntry(from, to, table string) {
	r.rename(from, to)
	r.rename(from+".map", to+".map")
	file := r.Files[to]
	code := bytes.Replace(withoutMapComment(file.Data), []byte(banner), []byte(banner+table), 1)
	if !bytes.HasSuffix(code, []byte(chunkLoader)) {
		code = append(code, chunkLoader...)
	}
	file.Data = withMapComment(code, to)
	r.Files[to] = file
}

func (r Result) rename(from, to string) {
	file := r.Files[from]
	delete(r.Files, from)
	r.Files[to] = file
	if inputs, ok := r.Materials.Outputs[from]; ok {
		delete(r.Materials.Outputs, from)
		r.Materials.Outputs[to] = inputs
	}
}

// unsafeInName finds what a specifier, which is a URL, or some file system would not take as it is.
var unsafeInName = regexp.MustCompile(`[^\w.+-]`)

// asChunk names code by its content, as esbuild does, and links it to its source map.
func asChunk(stem string, code, sourceMap []byte) (name string, linked []byte) {
	sum := sha256.Sum256(slices.Concat(code, sourceMap))
	name = "chunks/" + unsafeInName.ReplaceAllString(stem, "_") + "-" + base32.StdEncoding.EncodeToString(sum[:5]) + ".mjs"
	return name, withMapComment(code, name)
}

func withMapComment(code []byte, file string) []byte {
	return append(code, mapComment+url.PathEscape(path.Base(file))+".map\n"...)
}
