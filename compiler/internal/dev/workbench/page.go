package workbench

import (
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"sync"
	"testing/fstest"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/runtime"
	page "github.com/routec/routec/runtime/workbench"
)

// pagePolicy lets the page run no script but its own. The preview's bridge is served from here too.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; " +
	"img-src 'self' data:; media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// runtimeModules has the files of runtime/src, where the page's relative imports look for them.
func runtimeModules() map[string]string {
	modules := map[string]string{}
	names, _ := fs.Glob(runtime.Sources(), "*/*.ts") // The pattern is valid.
	for _, name := range append(names, "hosts.gen.ts") {
		source, _ := fs.ReadFile(runtime.Sources(), name) // Embedded files always read.
		modules[path.Join(link.RuntimePrefix, "../../src", name)] = string(source)
	}
	return modules
}

// pageFiles bundles the page's TypeScript and CSS, once.
var pageFiles = sync.OnceValues(func() (map[string][]byte, error) {
	linked, problems := link.Build(imports.NewResolver(fstest.MapFS{}, "."), link.Request{
		Source:    `import "` + link.RuntimePrefix + `main.ts"; import "` + link.RuntimePrefix + `styles/index.css";`,
		EntryPath: "workbench.js",
		Resolve:   imports.Options{Browser: true},
		Runtime:   page.Sources(),
		Files:     runtimeModules(),
		Tune:      func(options *api.BuildOptions) { options.Target = api.ES2022 },
	})
	if problems.HasErrors() {
		return nil, errors.New(problems.String())
	}
	files := map[string][]byte{}
	for _, file := range linked.Outputs {
		files[file.Path] = file.Contents
	}
	for _, name := range []string{"index.html", "icon.svg"} {
		files[name], _ = fs.ReadFile(page.Sources(), name) // Embedded files always read.
	}
	return files, nil
})

// servePage needs no token: the page holds nothing of the project.
func servePage(w http.ResponseWriter, r *http.Request) {
	files, err := pageFiles()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	name := r.URL.Path[1:]
	if name == "" {
		name = "index.html"
	}
	if files[name] == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Security-Policy", pagePolicy)
	serveFile(w, name, files[name])
}

func serveFile(w http.ResponseWriter, name string, data []byte) {
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	_, _ = w.Write(data) // There is nobody to tell if the page has gone.
}
