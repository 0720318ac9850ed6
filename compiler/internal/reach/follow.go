package reach

import (
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/contract"
)

// plumbing lists the packages that routec's runtime works through. They count as part of it, and are not read:
// a validator that compiles its schemas would make every tool dynamic.
var plumbing = slices.Concat(convention.JSXPeers, slices.Concat(convention.ConverterPeers...), []string{
	"@modelcontextprotocol/core", "@modelcontextprotocol/node", "@modelcontextprotocol/server",
	"@sinclair/typebox", "arktype", "typebox", "valibot", "zod",
})

var (
	// addonPath is known by its spelling, since the file is there only if an install script ran.
	addonPath    = regexp.MustCompile(`\.node$|(^|/)build/(Release|Debug)/[^.]*$`)
	platformName = regexp.MustCompile(`-(android|darwin|freebsd|linux|linuxmusl|win32)(-|$)|^fsevents$`)
)

// A destination is where an import leads. The zero destination holds no code.
type destination struct {
	module imports.Module
	// ofNode is the root of one of Node's modules.
	ofNode string
	// findings stand for code that is not read, and name is its package if it has one.
	findings []finding
	name     string
}

// follow resolves an import, in a way that does not depend on the machine or the package manager.
func (f *Finder) follow(from imports.Module, v value, how imports.Options) destination {
	if v.ofNode {
		return destination{ofNode: v.root}
	}
	key := importKey{keyOf(from, how), v.root, v.kind}
	return f.destinations.Value(f.resolver, key, func(r *imports.Resolver) destination { return f.Through(r).resolve(from, v, how) })
}

type importKey struct {
	from      moduleKey
	specifier string
	kind      imports.Kind
}

func (f *Finder) resolve(from imports.Module, v value, how imports.Options) destination {
	specifier, name := v.root, ""
	if !strings.HasPrefix(specifier, ".") && !strings.HasPrefix(specifier, "#") && !strings.HasPrefix(specifier, "/") && !strings.Contains(specifier, ":") {
		name, _ = imports.SplitPackage(specifier)
	}
	if addonPath.MatchString(specifier) && !f.isCode(from, v, how) || slices.Contains(imports.AddonLoaders, name) {
		return destination{findings: findings(native, "loads the native addon of "+specifier, false), name: name}
	}
	if name == "" && from.Package == nil && !f.isBundled(from, specifier) {
		// Only the root config's `files` can ship it, and Bazel does not show those to this stage.
		if path.Ext(specifier) == ".json" {
			return destination{findings: findings(read, "loads "+specifier+" at run time", false)}
		}
		return destination{findings: findings(dynamic, "loads "+specifier+" at run time", true)}
	}
	how.Require = v.kind == imports.Require
	found, err := f.resolver.Resolve(from, specifier, how)
	to := found.Module
	switch {
	case err != nil, found.Kind == imports.External, found.Kind == imports.Resolved && !f.isAlwaysThere(from, to):
		return notRead(specifier, name)
	case found.Kind == imports.Supplied && found.Name == convention.OAuthModule:
		return destination{findings: findings(network, "fetches the keys of an OAuth issuer", false)}
	case found.Kind == imports.Builtin:
		return destination{ofNode: moduleValue(found.Name, v.kind).root}
	case found.Kind != imports.Resolved, to.Package != nil && slices.Contains(plumbing, to.Package.Name), imports.IsDeclaration(to.File):
		return destination{}
	case path.Ext(to.File) == ".node":
		return destination{findings: findings(native, "loads the native addon of "+specifier, false), name: name}
	case imports.IsCode(to.File):
		return destination{module: to}
	case path.Ext(to.File) == "":
		return notRead(specifier, name)
	}
	return destination{}
}

// isCode tells a module such as ./stream.node.js from an addon.
func (f *Finder) isCode(from imports.Module, v value, how imports.Options) bool {
	how.Require = v.kind == imports.Require
	found, err := f.resolver.Resolve(from, v.root, how)
	return err == nil && imports.IsCode(found.Module.File) && f.isAlwaysThere(from, found.Module)
}

// isBundled reports whether the bundler sees a module's import of a specifier.
func (f *Finder) isBundled(from imports.Module, specifier string) bool {
	scanned, _ := f.resolver.Imports(from)
	return slices.ContainsFunc(scanned.Imports, func(found imports.Import) bool { return found.Specifier == specifier }) ||
		slices.ContainsFunc(scanned.Patterns, func(p imports.Pattern) bool { return slices.Contains(f.resolver.Expand(from, p), specifier) })
}

// notRead stands for a module that some installations have and others lack.
func notRead(specifier, name string) destination {
	can, what := dynamic, "loads "+specifier+", which not every installation has"
	switch {
	case slices.Contains(plumbing, name):
		return destination{}
	case name == "supports-color": // debug tries it, and a great many packages use debug
		can = powers{contract.Env}
	case platformName.MatchString(name):
		can = powers{contract.Native, contract.Dynamic}
	}
	return destination{findings: findings(can, what, true), name: name}
}

// isAlwaysThere reports whether every installation from the lockfile gives one module the other. A package's optional
// and undeclared dependencies vary with the platform, with what compiled, and with how the package manager hoists.
func (f *Finder) isAlwaysThere(from, to imports.Module) bool {
	switch {
	case to.Package == from.Package:
		return true
	case from.Package == nil:
		return !f.platforms.Value(f.resolver, to.Package, func(r *imports.Resolver) bool { return isForSomePlatforms(r, to.Package) })
	}
	needs := f.needs.Value(f.resolver, from.Package, func(r *imports.Resolver) []*imports.Package { return r.Needs(from.Package) })
	return slices.Contains(needs, to.Package)
}

func isForSomePlatforms(resolver *imports.Resolver, pkg *imports.Package) bool {
	var manifest struct{ OS, CPU []string }
	fsys, _ := resolver.FS()
	data, _ := fs.ReadFile(fsys, path.Join(pkg.Dir, "package.json"))
	_ = json.Unmarshal(data, &manifest) // The resolver has read it, and a field of another type restricts nothing.
	// A package that lists three or more systems is taken to be installed wherever routec runs.
	return len(manifest.OS) > 0 && len(manifest.OS) < 3 || len(manifest.CPU) == 1
}
