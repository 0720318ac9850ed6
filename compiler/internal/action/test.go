package action

import (
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/routetest"
)

// test bundles one test file with its project's routes.
func (runner *Runner) test(r *request) (diag.List, error) {
	resolver, err := r.resolver(&runner.archives)
	if err != nil {
		return nil, err
	}
	source := relative(r.value("project"), r.value("source"))
	in := routetest.Input{Project: resolver, Tests: []string{source}, Plans: make([]graph.Plan, len(r.values("in")))}
	if in.Graph, in.Apps, err = readBuilt(r); err != nil {
		return nil, err
	}
	for i, name := range r.values("in") {
		if err := readJSON(name, &in.Plans[i]); err != nil {
			return nil, err
		}
	}
	built, problems := routetest.Build(in)
	if problems = checkDeps(r, resolver, source, imports.Options{}, problems); problems.HasErrors() {
		return problems, nil
	}
	return problems, built.Files.Write(r.value("out"))
}
