package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
)

const codeNoHandler diag.Code = "no-handler"

// HandlerFiles names the module that mounts a server in another program, and its types.
func HandlerFiles(entry string) (code, types string) {
	return entry + ".handler.mjs", entry + ".handler.d.mts"
}

// addHandlers gives each server's plan a handler, unless the project has a file of that name already.
// Such a project built before there were handlers, and must go on building.
func (b *builder) addHandlers(plans []Plan) {
	taken := b.graph.ShippedFiles()
	for _, plan := range plans {
		taken = append(taken, plan.File)
	}
	for i := range plans {
		plan := &plans[i]
		if plan.Surface != MCP {
			continue
		}
		code, types := HandlerFiles(plan.Entry)
		rival := slices.IndexFunc(taken, func(file string) bool { return strings.EqualFold(file, code) || strings.EqualFold(file, types) })
		if plan.Handler = rival < 0; !plan.Handler {
			b.report(diag.Warnf(codeNoHandler, diag.InFile(convention.ConfigFile), "%s cannot be mounted: the project already makes %s", plan.Entry, taken[rival]).
				About(diag.Subject{Server: path.Base(plan.Entry)}).
				WithHint("to get a handler, rename the server or the shipped file that has this name"))
		}
	}
}
