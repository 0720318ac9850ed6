package schema

import (
	"path"
	"regexp"
	"slices"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

// maxWhole bounds the source that one import may bring into an engine. arktype has under 1 MiB.
const maxWhole = 8 << 20

// runsWhole reports whether a package's module is run from top to bottom, with all that it imports. If not, only the
// declarations that a schema reads are run, as for the project's modules. The same then goes for the modules of its
// package that it imports, unless it only re-exports. The answer depends on the module alone, never on which route came
// first.
func (s *session) runsWhole(from *esm.Module, file imports.Module) bool {
	if from.Package == file.Package && len(from.Units) > 0 {
		return false
	}
	resolver := s.scope.Resolver()
	plain, known := s.evaluator.plain.Load(file.File)
	if !known {
		plain = isPlain(resolver, file)
		s.evaluator.plain.Store(file.File, plain)
	}
	if plain != true {
		return false
	}
	_, failed := s.evaluator.pool.failed.Load(failureKey(resolver, file))
	return !failed
}

// failureKey names a module across the states of a project.
func failureKey(resolver *imports.Resolver, file imports.Module) string {
	return file.Path + " " + resolver.Digest(file.Package)
}

// isPlain reports whether a module and all that it imports are ES modules of packages, which the
// engine can load as they are.
func isPlain(resolver *imports.Resolver, entry imports.Module) bool {
	size, seen := 0, map[string]bool{entry.File: true}
	for queue := []imports.Module{entry}; len(queue) > 0; queue = queue[1:] {
		module := queue[0]
		if esm.IsZod(module) {
			continue
		}
		source, err := resolver.Read(module)
		if size += len(source); err != nil || size > maxWhole || !isPlainFile(module, source) {
			return false
		}
		scanned, problems := resolver.Imports(module)
		if problems.HasErrors() {
			return false
		}
		for _, imported := range scanned.Imports {
			if imported.Kind != imports.Static || imported.TypeOnly {
				continue
			}
			found, err := resolver.Resolve(module, imported.Specifier, imports.Options{})
			switch {
			case err != nil:
				return false
			case found.Kind != imports.Resolved:
				if slices.Contains(namesTaken(imported, source), "*") {
					return false
				}
			case !seen[found.Module.File]:
				seen[found.Module.File], queue = true, append(queue, found.Module)
			}
		}
	}
	return true
}

var moduleSyntax = regexp.MustCompile(`(?m)^(export|import) `)

func isPlainFile(module imports.Module, source []byte) bool {
	extension := path.Ext(module.Path)
	return module.Package != nil && (extension == ".js" || extension == ".mjs") && (module.ESM || moduleSyntax.Match(source))
}

// namesTaken lists the exports that an import names.
func namesTaken(imported imports.Import, source []byte) []string {
	declaration, _ := imported.Declaration(source)
	var names []string
	for _, binding := range declaration.Bindings {
		names = append(names, binding.Name)
	}
	return names
}
