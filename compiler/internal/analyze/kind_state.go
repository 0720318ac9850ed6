package analyze

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/static"
)

func init() {
	ownCode[convention.State] = kindCode{implementation: checkStateExport, source: (*static.Source).CheckState}
}

func checkStateExport(route convention.Route, source *static.Source, analysis *Analysis) diag.List {
	if problems := checkESM(route, source); problems != nil {
		return problems
	}
	if !slices.Contains(analysis.Exports, "default") {
		return diag.List{diag.Errorf(codeNoDefault, diag.InFile(route.Source), "the state's module has no default export").
			WithHint("write `export default defineState({…})`; if this file is something else, rename it or add 'state' to `routes.disable`")}
	}
	choice := func(key string) string {
		if value, fixed := source.StateChoice(key); fixed {
			return value
		}
		return "unknown"
	}
	analysis.Lifetime, analysis.Per = choice("lifetime"), choice("per")
	_, problems := source.Scope.Export(source.Scope.Root, "default")
	return problems
}
