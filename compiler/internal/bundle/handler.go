package bundle

import (
	"fmt"
	"io/fs"

	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/runtime"
)

const (
	handlerPath  = "routec-handler.js"
	handlerTypes = "serve/mounted.d.mts"
)

// handlerSource repeats the entry's table. A module that both imported would be one more file on the entry's start path.
func handlerSource(plan graph.Plan, object string) string {
	module, service := "mcp/server.ts", "serviceOf"
	if plan.Custom {
		module, service = "serve/custom.ts", "loadFactory"
	}
	return fmt.Sprintf("import { mounted } from %s;\n\nexport const { fetch, close } = mounted(%s, async (artifact) => (await import(%s)).%s(artifact));\n",
		output.JSString(link.RuntimePrefix+"serve/mounted.ts"), object, output.JSString(link.RuntimePrefix+module), service)
}

func addHandlerTypes(plan graph.Plan, result Result) {
	if !plan.Handler {
		return
	}
	_, name := graph.HandlerFiles(plan.Entry)
	text, _ := fs.ReadFile(runtime.Sources(), handlerTypes) // Embedded files always read.
	result.Files[name], result.Materials.Outputs[name] = output.File{Data: text}, []string{link.RuntimePrefix + handlerTypes}
}
