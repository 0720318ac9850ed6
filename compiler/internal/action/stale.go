package action

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/analyze"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/static"
)

// CodeStaleBuildFile is for an attribute that no longer matches the source. Bazel cannot read TypeScript while it
// decides which actions to run, so Gazelle copies into attributes whatever that decision needs.
const CodeStaleBuildFile diag.Code = "stale-build-file"

// A declaredRoute is what an agent_route's attributes say, with its analysis.
type declaredRoute struct {
	label    string
	entries  []string
	analysis analyze.Analysis
}

func stale(at diag.Span, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(CodeStaleBuildFile, at, format, args...).WithHint(RunGazelle)
}

// discover works out the tree that the declared files make, which must be the declared routes.
func discover(r *request, config *static.Config, routes []declaredRoute) (convention.Tree, diag.List) {
	files := r.values("overridden")
	for _, route := range routes {
		files = append(files, route.analysis.Source)
	}
	tree, problems := convention.Discover(files, config.Routes.Layout)
	if problems.HasErrors() {
		for i := range problems {
			problems[i].Hint += "\nBazel sees only the files that have targets. If you added or moved one, " + RunGazelle + "."
		}
		return tree, problems
	}

	undeclared := map[string]convention.Route{}
	for _, route := range tree.Routes {
		undeclared[route.ID] = route
	}
	for _, declared := range routes {
		at := diag.InFile(declared.analysis.Source)
		route, found := undeclared[declared.analysis.ID]
		if !found || route.Source != declared.analysis.Source {
			problems = append(problems, stale(at, "%s says that this file is %s, but its path and the root config do not", declared.label, declared.analysis.ID))
			continue
		}
		delete(undeclared, route.ID)
		entries := convention.Entries(route, convention.WithDefaults(route.Kind, config.Routes.Defaults, declared.analysis.Config))
		if !sameSet(entries, declared.entries) {
			problems = append(problems, stale(at, "%s has entries = %s, but this route belongs to %s", declared.label, list(declared.entries), list(entries)))
		}
	}
	for _, route := range undeclared {
		problems = append(problems, stale(diag.InFile(path.Clean(route.Source)), "%s has no agent_route for %s", r.value("label"), route.ID))
	}
	return tree, problems
}

func checkHosts(r *request, config *static.Config) diag.List {
	if sameSet(r.values("host"), config.Targets) {
		return nil
	}
	return diag.List{stale(configSpan(config, "targets"), "%s has targets = %s, but the root config has %s",
		r.value("label"), list(r.values("host")), list(config.Targets))}
}

func checkEntries(r *request, config *static.Config, plans []graph.Plan) diag.List {
	var entries []string
	for _, plan := range plans {
		entries = append(entries, plan.Entry)
	}
	if sameSet(r.values("plan"), entries) {
		return nil
	}
	return diag.List{stale(configSpan(config, "lineage"), "%s builds the entries %s, but the sources have %s",
		r.value("label"), list(r.values("plan")), list(entries))}
}

func configSpan(config *static.Config, key string) diag.Span {
	if span, found := config.Spans[key]; found {
		return span
	}
	return diag.InFile(convention.ConfigFile)
}

func sorted(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func sameSet(a, b []string) bool {
	return slices.Equal(sorted(a), sorted(b))
}

// list prints names as a BUILD file would.
func list(names []string) string {
	quoted := sorted(names)
	for i, name := range quoted {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
