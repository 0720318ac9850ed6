package schema

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

// errOtherZod says that an engine holds another zod than the route's, and must be replaced.
var errOtherZod = errors.New("the engine holds another copy of zod")

// loadedZod is the copy of zod that an engine holds. QuickJS loads its ES modules as they are,
// which is quicker than bundling them first.
type loadedZod struct {
	version string
	// files holds the hash of each file that was loaded, by its path in the package.
	files map[string]uint64
	// entries holds the modules that the sandbox can ask for, by their virtual path.
	entries map[string]bool
	// checked is the last evaluator whose project was seen to have those same files.
	checked uint64
}

// loadZod makes one of zod's modules available to the sandbox.
func (e *engine) loadZod(module imports.Module) error {
	s := e.session
	switch {
	case e.zod.version == "":
		e.zod = loadedZod{version: module.Package.Version, files: map[string]uint64{}, entries: map[string]bool{}, checked: s.evaluator.id}
	case s.firstZod == nil && !e.holds(module.Package):
		return errOtherZod
	case e.zod.version != module.Package.Version:
		// Two releases share their registry through a global, so this engine is no use to others.
		s.spoiled = true
	}
	if s.firstZod == nil {
		s.firstZod = &module
	}
	if e.zod.entries[module.Path] {
		return nil
	}
	e.located[module.Path] = module
	name := strconv.Quote(module.Path)
	if err := e.evalModule(fmt.Sprintf("import * as zod from %s; __loaded(%s, zod)", name, name)); err != nil {
		return fmt.Errorf("loading %s: %w", module.Path, err)
	}
	e.zod.entries[module.Path] = true
	return nil
}

// holds reports whether what the engine has loaded is, byte for byte, what a package has.
func (e *engine) holds(zod *imports.Package) bool {
	s := e.session
	if e.zod.version != zod.Version {
		return false
	}
	if e.zod.checked == s.evaluator.id {
		return true
	}
	for file, hash := range e.zod.files {
		source, err := s.scope.Resolver().Read(imports.Module{Path: zodRoot(zod) + file, File: path.Join(zod.Dir, file), Package: zod})
		if err != nil || xxhash.Sum64(source) != hash {
			return false
		}
	}
	e.zod.checked = s.evaluator.id
	return true
}

func zodRoot(zod *imports.Package) string {
	return "npm/zod@" + zod.Version + "/"
}

func (e *engine) locateZod(importer, specifier string) (string, error) {
	if _, known := e.located[specifier]; known {
		return specifier, nil
	}
	from, ok := e.located[importer]
	if !ok {
		return "", fmt.Errorf("a schema cannot load %q with import()", specifier)
	}
	found, err := e.session.scope.Resolver().Resolve(from, specifier, imports.Options{})
	if err != nil {
		return "", err
	}
	if !esm.IsZod(found.Module) {
		return "", fmt.Errorf("%s imports %q, which is not part of zod", importer, specifier)
	}
	e.located[found.Module.Path] = found.Module
	return found.Module.Path, nil
}

func (e *engine) zodSource(name string) (string, error) {
	module := e.located[name]
	file := strings.TrimPrefix(name, zodRoot(module.Package))
	if file == "v4/locales/index.js" {
		// The translations of error messages are half of zod, and no part of a JSON Schema.
		return `export { default as en } from "./en.js"`, nil
	}
	source, err := e.session.scope.Resolver().Read(module)
	e.zod.files[file] = xxhash.Sum64(source)
	return string(source), err
}
