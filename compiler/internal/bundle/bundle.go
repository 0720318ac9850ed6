// Package bundle is the stage that turns one entry's plan into code: the generated entry and its
// lazily loaded chunks. The result is the same for every host.
package bundle

import (
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/patch"
	"github.com/routec/routec/runtime"
)

// Result is one bundled entry.
type Result struct {
	Entry string `json:"entry"`
	// Files has paths from a target's directory, once a Layout has placed what is Unbundled.
	Files     output.Tree      `json:"-"`
	Materials output.Materials `json:"materials"`
	Unbundled Unbundled        `json:"unbundled,omitzero"`
	// Sums, where it is set, has the SHA-256 of each of Files.
	Sums map[string]string `json:"sums,omitempty"`
}

// Make bundles one entry.
func Make(project *imports.Resolver, plan graph.Plan) (Result, diag.List) {
	return Again(project, plan, Reuse{})
}

// Reuse is what earlier builds have left. Either part may be nil, and neither changes a result.
type Reuse struct {
	// Results keeps bases and pieces, for all entries. It needs a recording resolver.
	Results *cache.Results
	// Memory is the entry's own.
	Memory *link.Memory
}

// Again is Make for an entry that may have been bundled before.
func Again(project *imports.Resolver, plan graph.Plan, reuse Reuse) (Result, diag.List) {
	if problems := checkPeers(project, []graph.Plan{plan}); problems != nil {
		return Result{}, problems
	}
	if plan.Surface == graph.App {
		return forBrowser(project, plan, reuse.Memory)
	}
	// A hook or a script is one route, which starts sooner linked whole.
	if !plan.Custom && (plan.Surface == graph.MCP || plan.Surface == graph.CLI) {
		if result, warnings, ok := inParts(project, plan, reuse); ok {
			return result, warnings
		}
	}
	request := entryRequest(project, plan, entryObject(plan), reuse.Memory)
	_, tracked := ownModules(project, sourcesOf(plan), request.Resolve)
	result, problems := forNode(project, plan, request, tracked)
	if plan.Surface == graph.Hook && !problems.HasErrors() {
		problems = append(problems, addClient(project, plan, result)...)
	}
	return result, problems
}

func sourcesOf(plan graph.Plan) []string {
	sources := make([]string, len(plan.Routes))
	for i, route := range plan.Routes {
		sources[i] = route.Source
	}
	return sources
}

// nodeRequest says how each module of an entry is resolved and compiled.
func nodeRequest(plan graph.Plan) link.Request {
	return link.Request{Resolve: imports.Options{Conditions: conditions(plan)}, Tune: tuneForNode}
}

// entryRequest links an entry, and its handler in the same pass, so that the two share their chunks.
func entryRequest(project *imports.Resolver, plan graph.Plan, object string, memory *link.Memory) link.Request {
	request := nodeRequest(plan)
	request.Source, request.EntryPath, request.Memory = entrySource(plan, object), entryPath, memory
	request.Runtime, request.Supplied = runtime.Sources(), modulesFor(project, plan)
	request.Files, request.Others = gathered(plan), map[string]imports.Module{}
	request.Tune = func(options *api.BuildOptions) {
		tuneForNode(options)
		options.EntryPointsAdvanced[0].OutputPath = strings.TrimSuffix(plan.File, ".mjs")
	}
	if plan.Handler {
		code, _ := graph.HandlerFiles(plan.Entry)
		request.Files[handlerPath] = handlerSource(plan, object)
		request.Others[strings.TrimSuffix(code, ".mjs")] = imports.Module{Path: handlerPath}
	}
	return request
}

func forNode(project *imports.Resolver, plan graph.Plan, request link.Request, tracked bool) (Result, diag.List) {
	locations := &locations{project: project, forked: plan.Forked}
	request.Rewrite = func(m imports.Module, src []byte) []byte {
		return locations.rewrite(m, patch.ForNode(project, m, src))
	}
	packages := newUnbundler(project, plan)
	linked, problems := packages.link(request, func(request link.Request) (link.Result, diag.List) {
		linked, problems := linkTracked(project, request, tracked)
		// A facade stands for routes, which the entry imports.
		for _, other := range slices.Sorted(maps.Keys(request.Others)) {
			if name := request.Others[other].Path; strings.HasPrefix(name, facadePrefix) && linked.Edges != nil {
				linked.Edges[entryPath] = append(linked.Edges[entryPath], name)
			}
		}
		return linked, problems
	})
	if problems.HasErrors() {
		return Result{}, problems
	}
	result := Result{Entry: plan.Entry, Files: output.Tree{}}
	for _, file := range linked.Outputs {
		result.Files[file.Path] = output.File{Data: file.Contents, Executable: file.Path == plan.File}
	}
	explainRebuilds(result.Files)
	var materialProblems diag.List
	result.Materials, materialProblems = materialsOf(project, linked)
	addHandlerTypes(plan, result)
	problems = slices.Concat(problems, materialProblems, checkTraced(plan, linked), packages.ship(&result))
	return result, append(problems, locations.ship(linked, result)...)
}

// modulesFor gives the modules that the runtime supplies to an entry. A custom entry keeps the SDK's own.
func modulesFor(project *imports.Resolver, plan graph.Plan) map[string]string {
	modules := maps.Clone(supplied)
	if plan.Surface == graph.MCP && !plan.Custom {
		maps.Copy(modules, patch.ServerModules(project))
	}
	return modules
}

// conditions gives generated entries React's server build, which Flight needs. A custom entry is
// the user's own program, and gets the packages as Node would load them.
func conditions(plan graph.Plan) []string {
	if plan.Custom {
		return nil
	}
	return []string{"react-server"}
}

var node20 = []api.Engine{{Name: api.EngineNode, Version: "20"}}

func tuneForNode(options *api.BuildOptions) {
	options.Engines = node20
	// Splitting keeps a route's code out of memory until its first call. It also avoids a start-up
	// crash: without it, esbuild defers zod's initialiser past the SDK's first use of zod.
	options.Splitting = true
	options.ChunkNames = "chunks/[name]-[hash]"
	options.OutExtension = map[string]string{".js": ".mjs"}
	options.Sourcemap = api.SourceMapLinked
	// Names are kept: they show in stack traces, and code tells errors apart by them.
	options.MinifyWhitespace, options.MinifySyntax = true, true
	options.Define = map[string]string{"process.env.NODE_ENV": `"production"`, untrackedFlag: "false"}
	maps.Copy(options.Define, locationNames)
	options.Banner = map[string]string{"js": banner}
	options.Plugins = append(options.Plugins, nativeStub)
}
