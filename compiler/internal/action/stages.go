package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/action/inputs"
	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/attest"
	"github.com/routec/routec/compiler/internal/bundle"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/parallel"
	"github.com/routec/routec/compiler/static"
)

func (runner *Runner) analyze(r *request) (diag.List, error) {
	resolver, err := r.resolver(&runner.archives)
	if err != nil {
		return nil, err
	}
	source := relative(r.value("project"), r.value("source"))
	route, valid := convention.ParseID(r.value("id"))
	if !valid {
		return diag.List{stale(diag.InFile(source), "%q is not the id of a route", r.value("id"))}, nil
	}
	route.Source = source

	analysis := runner.engines.Analyzer(resolver).Route(route)
	problems := checkDeps(r, resolver, source, static.OptionsFor(route.Kind), analysis.Diagnostics)
	if problems.HasErrors() {
		return problems, nil
	}
	// The graph stage shows the warnings, once for all the routes that share them.
	return nil, writeJSON(r.value("out"), analysis)
}

// relative gives a workspace path as the project sees it.
func relative(project, name string) string {
	up := ""
	for dir := project; dir != "."; dir = path.Dir(dir) {
		if rest, inside := strings.CutPrefix(name, dir+"/"); inside {
			return up + rest
		}
		up += "../"
	}
	return up + name
}

func (runner *Runner) graph(r *request) (diag.List, error) {
	resolver, err := r.resolver(&runner.archives)
	if err != nil {
		return nil, err
	}
	config, problems := static.NewReader(resolver).RootConfig()
	if problems = checkDeps(r, resolver, convention.ConfigFile, imports.Options{}, problems); problems.HasErrors() {
		return problems, nil
	}
	routes, err := readRoutes(r)
	if err != nil {
		return problems, err
	}
	tree, found := discover(r, config, routes)
	if problems = slices.Concat(problems, found, checkHosts(r, config)); problems.HasErrors() {
		return problems, nil
	}
	in := graph.Input{Project: resolver, Config: config, Tree: tree}
	for _, route := range routes {
		in.Analyses = append(in.Analyses, route.analysis)
	}
	result, found := graph.Build(in)
	if problems = config.Accept(tree.Routes, append(problems, found...)); problems.HasErrors() {
		return problems, nil
	}
	if problems = append(problems, checkEntries(r, config, result.Plans)...); problems.HasErrors() {
		return problems, nil
	}
	RemoveOtherHosts(r.value("out"), config.Targets)
	return problems, writeGraph(r, result)
}

// readRoutes gives the routes in order of id, as `routec build` has them.
func readRoutes(r *request) ([]declaredRoute, error) {
	routes, err := parallel.Map(r.facts["route"], func(fact []string) (declaredRoute, error) {
		route := declaredRoute{label: fact[0]}
		if fact[2] != "-" {
			route.entries = strings.Split(fact[2], ",")
		}
		err := readJSON(fact[1], &route.analysis)
		return route, err
	})
	slices.SortStableFunc(routes, func(a, b declaredRoute) int { return strings.Compare(a.analysis.ID, b.analysis.ID) })
	return routes, err
}

func writeGraph(r *request, result *graph.Result) error {
	paths := map[string]string{}
	for _, fact := range r.facts["plan"] {
		paths[fact[0]] = fact[1]
	}
	for _, plan := range result.Plans {
		if err := writeJSON(paths[plan.Entry], plan); err != nil {
			return err
		}
	}
	return errors.Join(result.Files().Write(r.value("out")), writeJSON(r.value("materials"), result.Materials))
}

func (runner *Runner) bundle(r *request) (diag.List, error) {
	resolver, err := r.resolver(&runner.archives)
	if err != nil {
		return nil, err
	}
	var plan graph.Plan
	if err := readJSON(r.value("in"), &plan); err != nil {
		return nil, err
	}
	if problems := checkPeers(r, resolver, plan.Entry, plan.Peers); problems.HasErrors() {
		return problems, nil
	}
	runner.parts.NextBuild()
	result, problems := bundle.Again(resolver.Recording(nil), plan, bundle.Reuse{Results: runner.parts})
	if problems.HasErrors() {
		// An App's analysis leaves unresolved imports to this stage.
		if plan.Surface == graph.App {
			problems = checkDeps(r, resolver, plan.Routes[0].Source, static.OptionsFor(convention.App), problems)
		}
		return problems, nil
	}
	packed, err := result.Pack()
	if err != nil {
		return problems, err
	}
	return problems, inputs.WriteArchive(r.value("out"), "", packed.Paths(), func(name string) (output.File, error) {
		return packed[name], nil
	})
}

func (runner *Runner) assemble(r *request) (diag.List, error) {
	resolver, err := r.resolver(&runner.archives)
	if err != nil {
		return nil, err
	}
	g, bundles, err := readBuilt(r)
	if err != nil {
		return nil, err
	}
	files, problems := assemble.Target(resolver, g, r.value("host"), bundles)
	if problems.HasErrors() {
		return problems, nil
	}
	sums, err := attest.Target(files, g, r.value("host"), bundles)
	if err != nil {
		return problems, err
	}
	return problems, errors.Join(files.Write(r.value("out")), writeJSON(r.value("digests"), sums))
}

func (*Runner) attest(r *request) (diag.List, error) {
	g, bundles, err := readBuilt(r, bundle.PackedFacts)
	if err != nil {
		return nil, err
	}
	in := attest.Input{Builder: attest.Bazel, Graph: g, Bundles: bundles}
	if err := readJSON(r.value("materials"), &in.Materials); err != nil {
		return nil, err
	}
	if in.Outputs, err = readSubjects(r); err != nil {
		return nil, err
	}
	records, err := attest.Build(in)
	if err != nil {
		return nil, err
	}
	return nil, records.Write(r.value("out"))
}

// readSubjects gives the digest of every output. Assembly has listed those of each host's directory,
// so that neither Bazel nor this action has to go through its thousands of files again.
func readSubjects(r *request) (map[string]string, error) {
	sums := map[string]string{}
	for _, name := range r.values("subject") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		sums[path.Base(name)] = digest.Bytes(data)
	}
	for _, name := range r.values("digests") {
		if err := readJSON(name, &sums); err != nil {
			return nil, err
		}
	}
	return sums, nil
}

// readBuilt reads what the graph and bundle stages wrote. If members are named, each bundle has only those.
func readBuilt(r *request, members ...string) (*graph.Graph, []bundle.Result, error) {
	var g *graph.Graph
	var graphErr error
	var parsing sync.WaitGroup
	parsing.Go(func() { g, graphErr = readGraph(r.value("graph")) })
	bundles, err := parallel.Map(r.values("bundle"), func(name string) (bundle.Result, error) {
		packed, err := inputs.ReadArchive(name, members...)
		if err != nil {
			return bundle.Result{}, err
		}
		return bundle.Unpack(packed)
	})
	parsing.Wait()
	return g, bundles, errors.Join(graphErr, err)
}

func readGraph(name string) (*graph.Graph, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return graph.Parse(data)
}

func readJSON(name string, value any) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func writeJSON(name string, value any) error {
	data, err := output.JSON(value)
	if err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o644)
}
