package analyze

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/static"
)

const (
	codeNoDefault      diag.Code = "no-default-export"
	codeNotAFunction   diag.Code = "not-a-function"
	codeMisspeltExport diag.Code = "misspelt-export"
)

// CodeIgnoredExport is an export that does nothing where it stands.
const CodeIgnoredExport diag.Code = "ignored-export"

// otherNames are what other frameworks call an export.
var otherNames = map[string]string{"schema": "inputSchema", "argsSchema": "inputSchema", "outputSchema": "resultSchema", "metadata": "config"}

func checkExports(route convention.Route, source *static.Source, analysis *Analysis) diag.List {
	implementation := ownCode[route.Kind].implementation
	if implementation == nil {
		implementation = checkDefaultFunction
	}
	problems := implementation(route, source, analysis)
	known := route.Kind.Spec().NamedExports()
	var unused []string
	for _, name := range known {
		if slices.Contains(analysis.Exports, name) {
			continue
		}
		unused = append(unused, name)
		if source.Scope.Root.Bindings[name] != nil && strings.HasSuffix(name, "Schema") {
			problems = append(problems, diag.Warnf(CodeIgnoredExport, source.Scope.Root.BindingSpan(name), "`%s` is not exported, so this route has none", name).
				WithHint("put `export` before it, or give it another name"))
		}
	}
	for _, name := range analysis.Exports {
		at := analysis.Spans[name]
		if slices.Contains(convention.CallExports, name) {
			problems = append(problems, checkEffect(route, name, at)...)
		} else if name != "default" && !slices.Contains(known, name) {
			problems = append(problems, checkSpelling(name, at, unused)...)
		}
	}
	return problems
}

// checkEffect warns of one of convention.CallExports that does not do, on this kind of route, what it does on a tool.
func checkEffect(route convention.Route, name string, at diag.Span) diag.List {
	switch spec := route.Kind.Spec(); {
	case spec.Custom || spec.Browser:
		// These run their own code, which may well use such a name.
		return nil
	case !spec.Callable:
		return diag.List{diag.Warnf(CodeIgnoredExport, at, "`%s` has no effect on %s", name, route.ID).
			WithHint("export it from the route that it is meant for, or give it another name")}
	case name == "inputSchema" && spec.NoInput:
		return diag.List{diag.Warnf(CodeIgnoredExport, at, "%s receives no `input`, so `inputSchema` checks nothing", route.ID).
			WithHint("make the check in the handler")}
	case ownCode[route.Kind].export != nil:
		return ownCode[route.Kind].export(route, name, at)
	}
	return nil
}

// checkSpelling looks at an export with no meaning. unused lists the meaningful ones that are absent.
func checkSpelling(name string, at diag.Span, unused []string) diag.List {
	const message = "routec ignores the export `%s`"
	for _, meant := range unused {
		switch {
		case strings.EqualFold(strings.ReplaceAll(name, "_", ""), meant) && strings.HasSuffix(meant, "Schema"):
			return diag.List{diag.Errorf(codeMisspeltExport, at, message, name).WithHint("did you mean `%s`?", meant)}
		case otherNames[name] == meant, isSlip(name, meant):
			return diag.List{diag.Warnf(codeMisspeltExport, at, message, name).WithHint("did you mean `%s`?", meant)}
		}
	}
	return nil
}

// isSlip is stricter than diag.Nearest alone, because a route may export anything it likes, and
// `userSchema` or `then` is no mistake.
func isSlip(name, meant string) bool {
	_, near := diag.Nearest(name, []string{meant})
	similar := strings.EqualFold(name[:1], meant[:1]) && len(meant) > 4 && max(len(name)-len(meant), len(meant)-len(name)) <= 1
	return strings.EqualFold(name, meant) || near && similar
}

func checkDefaultFunction(route convention.Route, source *static.Source, analysis *Analysis) diag.List {
	if problems := checkESM(route, source); problems != nil {
		return problems
	}
	if !slices.Contains(analysis.Exports, "default") {
		return diag.List{diag.Errorf(codeNoDefault, diag.InFile(route.Source), "%s has no default export", route.ID).
			WithHint("export its implementation as the default; if this file is not a route, start its name with `_`")}
	}
	return checkFunction(route, source, analysis, "default")
}

func checkESM(route convention.Route, source *static.Source) diag.List {
	if !source.Scope.Root.CommonJS {
		return nil
	}
	return diag.List{diag.Errorf(codeNoDefault, diag.InFile(route.Source), "%s is a CommonJS module, and a route must be an ES module", route.ID).
		WithHint("write `export default` in place of `module.exports =`")}
}

func checkFunction(route convention.Route, source *static.Source, analysis *Analysis, name string) diag.List {
	target, problems := source.Scope.Export(source.Scope.Root, name)
	if target.Binding == nil {
		return problems
	}
	switch target.Binding.Initialiser().(type) {
	case *ast.ObjectLiteral, *ast.ArrayLiteral, *ast.StringLiteral, *ast.NumberLiteral, *ast.TemplateLiteral, *ast.BooleanLiteral:
		return diag.List{diag.Errorf(codeNotAFunction, analysis.Spans[name], "the implementation of %s must be a function", route.ID).
			WithHint("export a function that returns this value")}
	}
	return nil
}
