package bundle

import (
	"maps"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
)

const codeUntraced diag.Code = "untraced-package"

// listensWithoutPatching holds the packages whose instrumentation uses Node's diagnostics channels.
var listensWithoutPatching = map[string]bool{"undici": true}

// checkTraced warns of a bundled package whose OpenTelemetry instrumentation is bundled too. That patches
// the package when Node loads it, which never happens, so the package would have no spans and nothing would say so.
func checkTraced(plan graph.Plan, linked link.Result) diag.List {
	if plan.Addons[convention.Tracing.Key] == "" {
		return nil
	}
	bundled := map[string]bool{}
	for _, file := range linked.Outputs {
		for _, m := range file.Inputs {
			if m.Package != nil {
				bundled[m.Package.Name] = true
			}
		}
	}
	var problems diag.List
	for _, name := range slices.Sorted(maps.Keys(bundled)) {
		if tracer := "@opentelemetry/instrumentation-" + name; bundled[tracer] && !listensWithoutPatching[name] {
			problems = append(problems, diag.Warnf(codeUntraced, diag.InFile(convention.ConfigFile), "%s is bundled, so %s cannot trace it", name, tracer).
				WithHint("add '%s' to the root config's `external`", name))
		}
	}
	return problems
}
