package bundle

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/runtime"
)

const (
	handlerPath  = "routec-handler.js"
	handlerTypes = "serve/mounted.d.mts"
)

// withHandler links a server's handler in the same pass as its entry, so that the two share their chunks.
func withHandler(request link.Request, plan graph.Plan) link.Request {
	if !plan.Handler {
		return request
	}
	if request.Files == nil {
		request.Files = map[string]string{}
	}
	code, _ := graph.HandlerFiles(plan.Entry)
	request.Files[handlerPath] = handlerSource(plan)
	request.Others = map[string]imports.Module{strings.TrimSuffix(code, ".mjs"): {Path: handlerPath}}
	tune := request.Tune
	request.Tune = func(options *api.BuildOptions) {
		tune(options)
		options.EntryPointsAdvanced[0].OutputPath, options.EntryNames = options.EntryNames, ""
	}
	return request
}

// handlerSource repeats the entry's table. A module that both imported would be one more file on the entry's start path.
func handlerSource(plan graph.Plan) string {
	module, service := "mcp/server.ts", "serviceOf"
	if plan.Custom {
		module, service = "serve/custom.ts", "loadFactory"
	}
	return fmt.Sprintf("import { mounted } from %s;\n\nexport const { fetch, close } = mounted(%s, async (artifact) => (await import(%s)).%s(artifact));\n",
		output.JSString(link.RuntimePrefix+"serve/mounted.ts"), entryObject(plan), output.JSString(link.RuntimePrefix+module), service)
}

func addHandlerTypes(plan graph.Plan, result Result) {
	if !plan.Handler {
		return
	}
	_, name := graph.HandlerFiles(plan.Entry)
	text, _ := fs.ReadFile(runtime.Sources(), handlerTypes) // Embedded files always read.
	result.Files[name], result.Materials.Outputs[name] = output.File{Data: text}, []string{link.RuntimePrefix + handlerTypes}
}
