package schema

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

var (
	// errStale says that an engine holds another copy of a package than the route's, and must be replaced.
	errStale = errors.New("two different copies of one release of a package")
	// errNotWhole says that a package could not run whole, and that the route must be evaluated again.
	errNotWhole = errors.New("a package does not load in the sandbox")
)

// heldModule is a package's module in an engine. QuickJS loads ES modules as they are, which is
// quicker than bundling them first.
type heldModule struct {
	hash uint64
	// topLevel gives the names that it declares or imports.
	topLevel func() map[string]bool
	// imports has the virtual path that each of its specifiers led to.
	imports map[string]string
	// entered says that the sandbox can ask for it.
	entered bool
	// checked is the last evaluator whose project was seen to have the same module, as file.
	checked uint64
	file    string
}

// standInPrefix starts the name of a module that stands for one of Node's or routec's. The rest is its code.
const standInPrefix = "/* stand-in */"

// load runs a package's module whole, and makes its exports available to the sandbox.
func (e *engine) load(module imports.Module) error {
	s := e.session
	if err := e.admit(module); err != nil {
		return err
	}
	if held := e.held[module.Path]; held != nil && held.entered {
		return nil
	}
	s.touchesZod = s.touchesZod || !esm.IsZod(module)
	name := strconv.Quote(module.Path)
	before, _ := e.vm.Call("__loading")
	timer := time.AfterFunc(loadLimit, e.vm.Interrupt)
	defer timer.Stop()
	err := e.evalModule(fmt.Sprintf("import * as all from %s; __loaded(%s, all)", name, name))
	// A package may catch a refusal and go on, with a different value than under Node. So compare the counts of
	// refusals.
	after, _ := e.vm.Call("__refusals")
	switch {
	case s.fatal != nil:
		return s.fatal
	case (err != nil || after != before) && !esm.IsZod(module) && s.failsOnce(module):
		return errNotWhole
	case err != nil:
		return fmt.Errorf("loading %s: %w", module.Path, err)
	}
	e.held[module.Path].entered = true
	return nil
}

// failsOnce records that a module cannot run whole. It returns false for a converter, which has no other way to run.
func (s *session) failsOnce(module imports.Module) bool {
	if _, converts := s.converters[module.Package.Name]; converts {
		return false
	}
	s.evaluator.pool.failed.Store(failureKey(s.scope.Resolver(), module), true)
	return true
}

// admit makes a module known for this session, unless the engine holds something else in its place.
func (e *engine) admit(module imports.Module) error {
	s := e.session
	if version := module.Package.Version; isZod4(module) {
		switch {
		case e.zod == "" || e.zod == version:
			e.zod = version
		case s.firstZod == nil:
			return errStale
		default:
			// Two releases of zod share their registry through a global, so no other route may use this engine.
			s.spoiled = true
		}
		if s.firstZod == nil {
			s.firstZod, e.seenZod = &module, &module
		}
	}
	if _, known := e.located[module.Path]; known {
		return nil
	}
	if !s.fresh && !e.holdsSame(module) {
		return errStale
	}
	e.located[module.Path] = module
	return nil
}

// isZod4 is true of the zod/v4 in zod 3.25 too.
func isZod4(module imports.Module) bool {
	return esm.IsZod(module) && (!strings.HasPrefix(module.Package.Version, "3.") || strings.Contains(module.Path, "/v4"))
}

// holdsSame reports whether all that the engine has of a module and its imports is, byte for byte, the project's.
func (e *engine) holdsSame(module imports.Module) bool {
	held, evaluator, resolver := e.held[module.Path], e.session.evaluator.id, e.session.scope.Resolver()
	if held == nil || held.checked == evaluator && held.file == module.File {
		return true
	}
	held.checked, held.file = evaluator, module.File // An engine that differs is not used again.
	if isZod4(module) {
		e.seenZod = &module
	}
	if source, err := resolver.Read(module); err != nil || xxhash.Sum64(source) != held.hash {
		return false
	}
	for specifier, path := range held.imports {
		found, err := resolver.Resolve(module, specifier, imports.Options{})
		if err != nil || found.Module.Path != path || !e.holdsSame(found.Module) {
			return false
		}
	}
	return true
}

// locate is the engine's resolver.
func (e *engine) locate(importer, specifier string) (string, error) {
	if _, known := e.located[specifier]; known {
		return specifier, nil
	}
	from, ok := e.located[importer]
	if !ok || e.held[importer] == nil {
		return "", fmt.Errorf("a schema cannot load %q with import()", specifier)
	}
	found, err := e.session.scope.Resolver().Resolve(from, specifier, imports.Options{})
	switch {
	case err != nil:
		return "", err
	case found.Kind != imports.Resolved:
		return e.standIn(from, specifier, found.Kind), nil
	case found.Module.Package == nil:
		return "", fmt.Errorf("%s imports %q, which is not part of a package", importer, specifier)
	}
	if err := e.admit(found.Module); err != nil {
		e.session.fatal = err
		return "", err
	}
	e.held[importer].imports[specifier] = found.Module.Path
	return found.Module.Path, nil
}

// standIn names a module with those exports of a built-in or supplied one that a package imports.
func (e *engine) standIn(from imports.Module, specifier string, kind imports.ResolutionKind) string {
	resolver, provider := e.session.scope.Resolver(), "absent"
	if kind == imports.Supplied {
		provider = "supplied"
	}
	// isPlain has read and scanned it.
	source, _ := resolver.Read(from)
	scanned, _ := resolver.Imports(from)
	var names []string
	for _, imported := range scanned.Imports {
		if imported.Specifier == specifier {
			names = append(names, namesTaken(imported, source)...)
		}
	}
	slices.Sort(names)
	code := standInPrefix
	for i, name := range slices.Compact(names) {
		code += fmt.Sprintf("const v%d = __standIn(%q, %q, %q); export { v%[1]d as %[4]s };", i, provider, specifier, name)
	}
	return code
}

// source is the engine's loader.
func (e *engine) source(name string) (string, error) {
	if strings.HasPrefix(name, standInPrefix) {
		return name, nil
	}
	module := e.located[name]
	source, err := e.session.scope.Resolver().Read(module)
	e.held[name] = &heldModule{hash: xxhash.Sum64(source), imports: map[string]string{}, checked: e.session.evaluator.id, file: module.File}
	e.held[name].topLevel = sync.OnceValue(func() map[string]bool { return esm.TopLevel(module, source) })
	if esm.IsZod(module) && strings.HasSuffix(name, "/v4/locales/index.js") {
		// The translations of error messages are half of zod, and no part of a JSON Schema.
		return `export { default as en } from "./en.js"`, err
	}
	if bytes.Contains(source, []byte("import.meta")) {
		// The engine's own is empty, and reading from it must be refused.
		return "Object.setPrototypeOf(import.meta, " + esm.ImportMeta + ");" + string(source), err
	}
	return string(source), err
}
