package bundle

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
)

// entryPath is the generated entry's virtual path. It lies in the project's directory, so that it
// imports routes by their own paths.
const entryPath = "routec-entry.js"

// supplied maps the modules that server-side code may import to the runtime's files.
var supplied = map[string]string{
	"agent-bundle":                link.RuntimePrefix + "modules/agent-bundle.ts",
	"agent-bundle/config":         link.RuntimePrefix + "modules/config.ts",
	"agent-bundle/oauth":          link.RuntimePrefix + "modules/oauth.ts",
	"@agent-bundle/runtime":       link.RuntimePrefix + "modules/runtime.ts",
	"@agent-bundle/runtime/state": link.RuntimePrefix + "modules/state.ts",
}

// runtimeDirs says which directory of the runtime serves each surface.
var runtimeDirs = map[graph.Surface]string{graph.MCP: "serve", graph.CLI: "cli", graph.Script: "script", graph.Hook: "hook"}

// entrySource is a few imports and a table. All logic is in the runtime.
func entrySource(plan graph.Plan, object string) string {
	main := "/main.ts"
	if plan.Custom {
		main = "/custom.ts"
	}
	call := "start"
	if plan.Surface == graph.Hook {
		call = "export default start" // for its client
	}
	return fmt.Sprintf("#!/usr/bin/env node\nimport { start } from %s;\n\n%s(%s);\n",
		output.JSString(link.RuntimePrefix+runtimeDirs[plan.Surface]+main), call, object)
}

// entryRoute is the runtime's EntryRoute.
type entryRoute struct {
	Hash       string   `json:"hash"`
	When       bool     `json:"when,omitempty"`
	Middleware []string `json:"middleware,omitempty"`
}

// routesOf gives the Entry's routes. They are JSON text and one switch, which Node reads three times as fast
// as a literal with a function for each.
func routesOf(plan graph.Plan) string {
	routes := map[string]entryRoute{}
	for _, route := range plan.Routes {
		routes[route.ID] = entryRoute{Hash: route.Hash, When: route.When, Middleware: route.Middleware}
	}
	table, _ := json.Marshal(routes) // Strings and booleans always encode.
	// In a single-quoted string, JSON's double quotes need no escapes.
	return "JSON.parse('" + singleQuoted.Replace(string(table)) + "')"
}

var singleQuoted = strings.NewReplacer(`\`, `\\`, "'", `\'`)

func hasMiddleware(plan graph.Plan) bool {
	return slices.ContainsFunc(plan.Routes, func(route graph.PlannedRoute) bool { return route.Middleware != nil })
}

// entryObject is the runtime's Entry, as an object literal.
func entryObject(plan graph.Plan) string {
	return objectWith(plan, output.JSString(plan.Entry), routesOf(plan), "undefined", hasMiddleware(plan))
}

// entryObject is the Entry of a base. Entries share a base, so their names and routes come from ownTable.
func (b basePlan) entryObject() string {
	return objectWith(b.Plan, tableName+".name", tableName+".routes", tableName+".load(id)", b.Middleware)
}

// objectWith writes an Entry. name, routes and loadOther are JavaScript; loadOther loads a route that the plan lacks.
func objectWith(plan graph.Plan, name, routes, loadOther string, middleware bool) string {
	var cases, out strings.Builder
	for _, route := range plan.Routes {
		fmt.Fprintf(&cases, "      case %s: return import(%s);\n", output.JSString(route.ID), output.JSString("./"+route.Source))
	}
	// The entry wants its real URL, and locationNames would replace a plain import.meta.url.
	fmt.Fprintf(&out, "{\n  name: %s,\n  url: Reflect.get(import.meta, 'url'),\n  routes: %s,\n", name, routes)
	fmt.Fprintf(&out, "  load(id) {\n    switch (id) {\n%s    }\n    return %s;\n  },\n", cases.String(), loadOther)
	fmt.Fprintf(&out, "  untracked: %s,\n", untrackedFlag)
	if middleware {
		fmt.Fprintf(&out, "  middleware: %s,\n", loader(link.RuntimePrefix+"request/middleware/chain.ts"))
	}
	if plan.JSX {
		fmt.Fprintf(&out, "  render: %s,\n", loader(link.RuntimePrefix+"node/flight.ts"))
	}
	if plan.Zod {
		fmt.Fprintf(&out, "  zod: %s,\n", loader(link.RuntimePrefix+"schema/zod.ts"))
	}
	for _, key := range slices.Sorted(maps.Keys(plan.Addons)) {
		fmt.Fprintf(&out, "  %s: %s,\n", key, loader(link.RuntimePrefix+plan.Addons[key]))
	}
	if len(plan.Converters) > 0 {
		out.WriteString("  converters: {\n")
		for _, name := range slices.Sorted(maps.Keys(plan.Converters)) {
			fmt.Fprintf(&out, "    %s: %s,\n", output.JSString(name), loader(plan.Converters[name]))
		}
		out.WriteString("  },\n")
	}
	return out.String() + "}"
}

func loader(specifier string) string {
	return "() => import(" + output.JSString(specifier) + ")"
}
