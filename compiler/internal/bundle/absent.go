package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
)

const (
	// failsAtLoad throws what Node throws for a module that is not there.
	failsAtLoad = `module.exports = {}; throw Object.assign(new Error(%s), { code: %q });`
	// failsAtUse loads, as a static import must, and throws when anything is read from it.
	failsAtUse = `function fail() { throw Object.assign(new Error(%s), { code: %q }); }
module.exports = Object.setPrototypeOf(fail, new Proxy({}, { get: (_, key) => (key === "__esModule" ? undefined : fail()) }));`
)

// leaveOut stands in for a module that the root config omits, or that a package can do without.
func (u *unbundler) leaveOut(imported link.Import) link.Diversion {
	specifier := imported.Specifier
	if isOmitted(u.omit, specifier) {
		message := fmt.Sprintf("Cannot find module '%s': the root config's `omit` leaves it out", specifier)
		if imported.Kind == imports.Static {
			return standIn("omitted", failsAtUse, message, imported)
		}
		return standIn("omitted", failsAtLoad, message, imported)
	}
	if imported.From.Package == nil || !errors.Is(imported.Err, fs.ErrNotExist) {
		return link.Diversion{}
	}
	switch handled := u.isHandled(imported); {
	case handled:
	case isAddon(specifier), isOptionalFor(u.project, imported.From.Package, packageOf(specifier)):
		u.missing = append(u.missing, imported)
	default:
		return link.Diversion{}
	}
	if imported.Kind != imports.Static {
		return link.Diversion{External: specifier}
	}
	return standIn("missing", failsAtLoad, fmt.Sprintf("Cannot find module '%s'", specifier), imported)
}

func isOmitted(omit []string, specifier string) bool {
	return slices.Contains(omit, specifier) || slices.Contains(omit, packageOf(specifier))
}

func standIn(folder, source, message string, imported link.Import) link.Diversion {
	code := "ERR_MODULE_NOT_FOUND"
	if imported.Kind == imports.Require {
		code = "MODULE_NOT_FOUND"
	}
	name := strings.NewReplacer("/", "+", ":", "+").Replace(imported.Specifier)
	return link.Diversion{
		Path:   fmt.Sprintf("routec/%s/%d/%s.cjs", folder, imported.Kind, name),
		Source: fmt.Sprintf(source, output.JSString(message), code),
	}
}

// isHandled reports whether a module has each import of a specifier within a try block. esbuild does not
// count one in a callback there.
func (u *unbundler) isHandled(imported link.Import) bool {
	file, _ := u.project.Imports(imported.From)
	same := slices.DeleteFunc(slices.Clone(file.Imports), func(found imports.Import) bool { return found.Specifier != imported.Specifier })
	return len(same) > 0 && !slices.ContainsFunc(same, func(found imports.Import) bool { return !found.Optional })
}

// isOptionalFor reports whether a package's package.json says that it works without another.
func isOptionalFor(project *imports.Resolver, pkg *imports.Package, name string) bool {
	_, optional := pkg.OptionalDependencies[name]
	return optional || manifestOf(project, pkg).PeerDependenciesMeta[name].Optional
}

// checkMissing reports what leaveOut let pass and a route cannot load without.
func (u *unbundler) checkMissing(linked link.Result) diag.List {
	var problems diag.List
	for _, imported := range u.missing {
		way := wayTo(u.project, linked, imported.From.Path)
		switch {
		case way.optional:
		case isAddon(imported.Specifier):
			problems = append(problems, way.notCompiled(imported.From.Package))
		case imported.Kind == imports.Static && !way.lazy:
			problems = append(problems, way.noted(imports.Diagnose(imported.Err, way.at)))
		}
	}
	return problems.Sorted()
}

// withOmitHint offers `omit` for a module that a package imports and that is not there.
func withOmitHint(problems diag.List) diag.List {
	for i, problem := range problems {
		if strings.HasPrefix(problem.File, "npm/") && (problem.Code == imports.CodeMissingPackage || problem.Code == imports.CodeUnresolved) {
			problems[i].Hint = strings.TrimSpace(problem.Hint + "\nif that code never runs, list the module in the root config's `omit`")
		}
	}
	return problems
}
