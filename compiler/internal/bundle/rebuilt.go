package bundle

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"github.com/routec/routec/compiler/internal/output"
)

// chunkImport is a lazy import as esbuild prints it, from an entry or from another chunk.
var chunkImport = regexp.MustCompile(`import\("\.\.?/[^"]*"\)`)

// chunkLoader has a name as long as the keyword that it replaces, so source maps hold.
// It is in each file that uses it, because the path starts from that file.
const chunkLoader = `function $_lazy(path){return import(path).catch(error=>{` +
	`if(error?.code==="ERR_MODULE_NOT_FOUND"&&/chunks[\\/][^\\/]+' imported from/.test(error.message))` +
	`throw new Error("This program was rebuilt or removed while it was running. Restart it.",{cause:error});` +
	"throw error})}\n"

// explainRebuilds makes each lazy import of a chunk say to restart when the chunk is gone, as it is
// after a rebuild. Doing so here covers the imports of the runtime, of routes and of their packages.
func explainRebuilds(files output.Tree) {
	for name, file := range files {
		if path.Ext(name) != ".mjs" {
			continue
		}
		code := chunkImport.ReplaceAllFunc(file.Data, func(call []byte) []byte {
			specifier := call[len(`import("`) : len(call)-len(`")`)]
			if _, isChunk := files[path.Join(path.Dir(name), string(specifier))]; !isChunk {
				return call
			}
			return slices.Concat([]byte("$_lazy"), call[len("import"):])
		})
		if end := bytes.LastIndex(code, []byte(mapComment)); end >= 0 && !bytes.Equal(code, file.Data) {
			file.Data = slices.Concat(code[:end], []byte(chunkLoader), code[end:])
			files[name] = file
		}
	}
}
