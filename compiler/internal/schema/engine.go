package schema

import (
	"embed"
	"errors"
	"fmt"
	"path"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
	"modernc.org/quickjs"

	"github.com/routec/routec/compiler/imports"
)

// memoryLimit bounds an engine, of which zod takes a few MiB.
const memoryLimit = 256 << 20

//go:embed sandbox/*.ts
var sandboxFiles embed.FS

// sandbox is the JavaScript of each file in sandbox/.
var sandbox = sync.OnceValue(func() map[string]string {
	code := map[string]string{}
	files, _ := sandboxFiles.ReadDir("sandbox")
	for _, file := range files {
		name := path.Join("sandbox", file.Name())
		source, _ := sandboxFiles.ReadFile(name)
		code[name] = string(api.Transform(string(source), api.TransformOptions{Loader: api.LoaderTS, Target: api.ES2022}).Code)
	}
	return code
})

// engine is one QuickJS realm. It serves one session at a time.
type engine struct {
	vm      *quickjs.VM
	session *session
	zod     loadedZod
	// located holds the modules of zod that have been resolved for the current session.
	located map[string]imports.Module
}

func newEngine() (*engine, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	e := &engine{vm: vm, located: map[string]imports.Module{}}
	vm.SetMemoryLimit(memoryLimit)
	vm.SetModuleLoader(e.moduleSource, e.moduleName)
	err = vm.RegisterHostFunc("__host", func(args []any) (any, error) { return e.session.serve(args) })
	if err == nil {
		err = e.evalModule(`import "sandbox/main.ts"`)
	}
	if err != nil {
		e.close()
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	return e, nil
}

// evalModule runs a module. QuickJS reports a module's exception only through a promise, so the
// module's last statement shows that it got to its end.
func (e *engine) evalModule(code string) error {
	result, err := e.vm.EvalValue(code+"\n;globalThis.__ran = true", quickjs.EvalModule)
	if err != nil {
		return err
	}
	result.Free()
	if ran, _ := e.vm.Eval("globalThis.__ran && delete globalThis.__ran", quickjs.EvalGlobal); ran != true {
		return errors.New("it threw while loading")
	}
	return nil
}

func (e *engine) moduleName(_ *quickjs.VM, importer, specifier string) (string, error) {
	if e.session == nil {
		return path.Join("sandbox", path.Base(specifier)), nil
	}
	return e.locateZod(importer, specifier)
}

func (e *engine) moduleSource(_ *quickjs.VM, name string) (string, error) {
	if e.session == nil {
		return sandbox()[name], nil
	}
	return e.zodSource(name)
}

// reset makes the engine forget a route, and reports whether it could. With audit it also looks
// for changes to zod's classes and settings.
func (e *engine) reset(audit bool) bool {
	clear(e.located)
	clean, err := e.vm.Call("__reset", audit)
	return err == nil && clean == true
}

func (e *engine) close() {
	_ = e.vm.Close() // It fails only for a VM that is closed already.
}
