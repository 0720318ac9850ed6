package bundle

import (
	"io/fs"

	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/runtime"
)

// withinRequests lists the runtime's lazily loaded modules that a request may need.
var withinRequests = []string{
	"node/flight.ts", "node/lineage/live.ts", "node/lineage/locate.ts", "node/stateful.ts", "schema/zod.ts",
	"request/middleware/chain.ts",
}

// loadedAfter says, for a module of the runtime, which lazily loaded ones have no use without it.
var loadedAfter = map[graph.Surface]map[string][]string{
	graph.MCP: {
		"serve/main.ts":  {"serve/options.ts", "serve/ready.ts"},
		"serve/ready.ts": {"mcp/server.ts", "shared/owner.ts"},
		"mcp/server.ts":  append([]string{"hook/run.ts", "hook/observe.ts", "serve/handover.ts", "serve/http.ts", "serve/mount.ts"}, withinRequests...),
	},
	graph.Hook: {
		"hook/main.ts":       {"hook/standalone.ts"},
		"hook/standalone.ts": withinRequests,
		// Routes import these two as well. If only the routes did, their order in a chunk would vary. A plugin's hooks
		// could then share neither that chunk nor any that imports it.
		"document/element.ts": {"request/current.ts"},
	},
	graph.CLI:    {"cli/main.ts": withinRequests},
	graph.Script: {"script/main.ts": withinRequests},
}

// gathered gives the runtime's lazily loaded modules, each with an import of the module that it follows.
// esbuild makes a chunk for every set of lazy modules that share some code, and Node spends most of a
// millisecond on each. With these imports the sets are equal, so what loads together is one chunk.
func gathered(plan graph.Plan) map[string]string {
	files := map[string]string{}
	if plan.Custom {
		return files
	}
	for first, followers := range loadedAfter[plan.Surface] {
		for _, name := range followers {
			if source, err := fs.ReadFile(runtime.Sources(), name); err == nil {
				files[link.RuntimePrefix+name] = string(source) + "import " + output.JSString(link.RuntimePrefix+first) + ";\n"
			}
		}
	}
	return files
}
