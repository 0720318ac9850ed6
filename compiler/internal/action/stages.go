package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/action/inputs"
	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/attest"
	"github.com/routec/routec/compiler/internal/bundle"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/output"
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
	if problems = append(problems, found...); problems.HasErrors() {
		return problems, nil
	}
	if problems = append(problems, checkEntries(r, config, result.Plans)...); problems.HasErrors() {
		return problems, nil
	}
	return problems, writeGraph(r, result)
}

// readRoutes gives the routes in order of id, as `routec build` has them.
func readRoutes(r *request) ([]declaredRoute, error) {
	routes := make([]declaredRoute, len(r.facts["route"]))
	for i, fact := range r.facts["route"] {
		routes[i].label = fact[0]
		if fact[2] != "-" {
			routes[i].entries = strings.Split(fact[2], ",")
		}
		if err := readJSON(fact[1], &routes[i].analysis); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(routes, func(a, b declaredRoute) int { return strings.Compare(a.analysis.ID, b.analysis.ID) })
	return routes, nil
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
	result, problems := bundle.Entry(resolver, plan)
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
	return problems, inputs.WriteArchive(r.value("out"), packed.Paths(), func(name string) (output.File, error) {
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
	return problems, files.Write(r.value("out"))
}

func (*Runner) attest(r *request) (diag.List, error) {
	g, bundles, err := readBuilt(r)
	if err != nil {
		return nil, err
	}
	in := attest.Input{Builder: attest.Bazel, Graph: g, Bundles: bundles}
	if err := readJSON(r.value("materials"), &in.Materials); err != nil {
		return nil, err
	}
	if in.Outputs, err = readSubjects(r.values("subject")); err != nil {
		return nil, err
	}
	statement, err := attest.Statement(in)
	if err != nil {
		return nil, err
	}
	return nil, os.WriteFile(r.value("out"), statement, 0o644)
}

// readSubjects reads the declared outputs one by one: their directory may still hold a host that is no longer a target.
func readSubjects(subjects []string) (output.Tree, error) {
	tree := output.Tree{}
	for _, subject := range subjects {
		info, err := os.Stat(subject)
		if err != nil {
			return nil, err
		}
		dir, name := path.Split(subject)
		if info.IsDir() {
			var files output.Tree
			files, err = output.Read(subject)
			tree.Add(name, files)
		} else {
			tree[name], err = output.ReadFile(os.DirFS(dir), name)
		}
		if err != nil {
			return nil, err
		}
	}
	return tree, nil
}

// readBuilt reads what the graph and bundle stages wrote.
func readBuilt(r *request) (*graph.Graph, []bundle.Result, error) {
	data, err := os.ReadFile(r.value("graph"))
	if err != nil {
		return nil, nil, err
	}
	g, err := graph.Parse(data)
	if err != nil {
		return nil, nil, err
	}
	var bundles []bundle.Result
	for _, name := range r.values("bundle") {
		packed, err := inputs.ReadArchive(name)
		if err != nil {
			return nil, nil, err
		}
		result, err := bundle.Unpack(packed)
		if err != nil {
			return nil, nil, err
		}
		bundles = append(bundles, result)
	}
	return g, bundles, nil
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
