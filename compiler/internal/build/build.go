// Package build runs every stage in one process, as `routec build` does. Bazel runs the same
// functions as separate actions, and gets the same bytes.
package build

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/attest"
	"github.com/routec/routec/compiler/internal/bundle"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/parallel"
	"github.com/routec/routec/compiler/static"
)

// Project is one look at a project's files. It remembers what it has read, so open another after they change.
type Project struct {
	Resolver *imports.Resolver
	// Progress, if set, hears of each stage and of each finished step, possibly from several goroutines at once.
	Progress func(stage string, done, total int)
	// Cache, if set, spares the work that an earlier look at the project has done.
	Cache *Cache
	// SkipReach leaves reach out of the graph, for a caller that writes no contract.
	SkipReach bool
}

// Open looks at the project in a directory of the real file system.
func Open(dir string) (*Project, error) {
	return OpenIn(os.DirFS("/"), dir)
}

// OpenIn is Open through root, which must show the real file system from its root.
func OpenIn(root fs.FS, dir string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	return &Project{Resolver: imports.NewResolver(root, filepath.Join(".", strings.TrimPrefix(dir, "/")))}, nil
}

// Discover reads the root config and finds the routes. The config is nil if it has errors.
func (p *Project) Discover() (*static.Config, convention.Tree, diag.List) {
	config, problems := static.NewReader(p.Resolver).RootConfig()
	if problems.HasErrors() {
		return nil, convention.Tree{}, problems
	}
	fsys, dir := p.Resolver.FS()
	files, walkProblems := convention.Walk(fsys, dir, config.Routes.Layout)
	if walkProblems.HasErrors() {
		return nil, convention.Tree{}, append(problems, walkProblems...)
	}
	tree, treeProblems := convention.Discover(files, config.Routes.Layout)
	return config, tree, append(problems, treeProblems...)
}

// Graph analyses every route and joins the results. The result is nil if there are errors.
func (p *Project) Graph() (*graph.Result, diag.List) {
	draft, problems := p.draft(p.Cache.look(p.Resolver))
	if draft == nil {
		return nil, problems
	}
	result, found := draft.Seal()
	return result, append(problems, found...)
}

func (p *Project) draft(r *imports.Resolver) (*graph.Draft, diag.List) {
	config, tree, problems := p.Discover()
	if config == nil || problems.HasErrors() && len(tree.Routes) == 0 {
		return nil, problems
	}
	analyses := p.analyzeAll(r, tree.Routes)
	p.report("graph", 0, 1)
	draft, graphProblems := graph.Join(graph.Input{Project: r, Config: config, Tree: tree, Analyses: analyses, Cache: p.Cache.kept()})
	accept := config.Accept
	if p.SkipReach {
		accept = config.Unaccepted // Some warnings come from reach, so an entry may only seem unused.
	}
	if problems = accept(tree.Routes, append(problems, graphProblems...)); problems.HasErrors() {
		return nil, problems
	}
	return draft, problems
}

// Result is a whole build.
type Result struct {
	Graph *graph.Graph
	// Bundles has one result for each entry.
	Bundles []bundle.Result
	// Files is all that dist/ holds.
	Files output.Tree
}

// Build runs every stage. The result is nil if there are errors.
func (p *Project) Build() (*Result, diag.List, error) {
	r := p.Cache.look(p.Resolver)
	draft, problems := p.draft(r)
	if draft == nil {
		return nil, problems, nil
	}
	// Bundling needs only the plans, so it does not wait for the graph's hash.
	bundles, found := make([]bundle.Result, len(draft.Plans)), make([]diag.List, len(draft.Plans))
	var bundling sync.WaitGroup
	bundling.Go(func() {
		each(p, "bundle", draft.Plans, func(i int, plan graph.Plan) { bundles[i], found[i] = p.Cache.bundle(r, plan) })
	})
	graphed, sealProblems := draft.Seal()
	bundling.Wait()
	if graphed == nil {
		return nil, append(problems, sealProblems...), nil
	}
	if problems = append(problems, slices.Concat(found...)...); problems.HasErrors() {
		return nil, problems, nil
	}
	result, lateProblems, err := p.Finish(graphed, bundles)
	return result, append(problems, lateProblems...), err
}

// Finish assembles every target from the bundled entries, and attests the whole.
func (p *Project) Finish(graphed *graph.Result, bundles []bundle.Result) (*Result, diag.List, error) {
	files := output.Tree{}
	files.Add(".", graphed.Files())
	sums := files.Digests()
	var problems diag.List
	for i, host := range graphed.Graph.Targets {
		p.report("assemble", i, len(graphed.Graph.Targets))
		target, found := assemble.Again(p.Cache.kept(), p.Resolver, graphed.Graph, host, bundles)
		if problems = append(problems, found...); found.HasErrors() {
			continue
		}
		inTarget, err := attest.Target(target, graphed.Graph, host, bundles)
		if err != nil {
			return nil, problems, err
		}
		files.Add(host, target)
		maps.Copy(sums, inTarget)
	}
	if problems.HasErrors() {
		return nil, problems, nil
	}
	p.report("attest", 0, 1)
	records, err := attest.Build(attest.Input{
		Builder: attest.CLI, Graph: graphed.Graph, Materials: graphed.Materials, Bundles: bundles, Outputs: sums,
	})
	if err != nil {
		return nil, problems, err
	}
	files.Add(".", records)
	return &Result{Graph: graphed.Graph, Bundles: bundles, Files: files}, problems, nil
}

// each runs the steps of a stage on every core, and reports their progress.
func each[T any](p *Project, stage string, items []T, step func(i int, item T)) {
	var done atomic.Int64
	p.report(stage, 0, len(items))
	parallel.Each(items, func(i int, item T) {
		step(i, item)
		p.report(stage, int(done.Add(1)), len(items))
	})
}

func (p *Project) report(stage string, done, total int) {
	if p.Progress != nil {
		p.Progress(stage, done, total)
	}
}
