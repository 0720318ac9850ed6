package bundle

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
)

const (
	codeUnbundled   diag.Code = "unbundled-package"
	codeStaysInside diag.Code = "always-bundled"
)

const placeholderPrefix = "routec-package:"

// An unbundler keeps out of an entry the packages that cannot be bundled. It watches a first link, which
// is the only one for most entries. If that met such packages, a second leaves their imports to Node.
type unbundler struct {
	store
	external []string
	// testOnly holds the modules that only tests reach. They load a package by its name from the project.
	testOnly map[string]bool
	// causes holds the packages that cannot be bundled, and left the IDs of those and of all that they
	// need, by name@version. Bundled code gets the same instance of any of them as they do.
	causes map[*imports.Package]cause
	left   map[string][]string
	named  map[string]*imports.Package

	// mu guards the store and the fields below while a link runs.
	mu sync.Mutex
	// imported holds what each package imports from others, by name.
	imported map[*imports.Package]map[string]*imports.Package
	// loadsAddon holds the files that import an addon, or a package that finds one.
	loadsAddon map[string]bool
	// compiled holds the packages that Node could not run as they are.
	compiled map[*imports.Package]bool
	missing  []link.Import
	links    map[string]Link
	linked   map[string]*imports.Package // by ID
}

func newUnbundler(project *imports.Resolver, plan graph.Plan) *unbundler {
	return &unbundler{
		store: store{
			project: project, omit: plan.Omit, ids: map[*imports.Package]string{},
			needed: map[*imports.Package]map[string]*imports.Package{}, undeclared: map[*imports.Package]map[string]*imports.Package{},
		},
		external: plan.External, left: map[string][]string{}, named: map[string]*imports.Package{},
		imported: map[*imports.Package]map[string]*imports.Package{}, loadsAddon: map[string]bool{}, compiled: map[*imports.Package]bool{},
		links: map[string]Link{}, linked: map[string]*imports.Package{},
	}
}

// isPinned reports whether the generated code imports a package. It needs React's server build, and the
// same zod and SDK as the routes have.
func isPinned(pkg *imports.Package) bool {
	_, pinned := oldest[pkg.Name]
	return pinned && !slices.Contains(unpinnedPeers, pkg.Name) || pkg.Name == "@modelcontextprotocol/core"
}

// unpinnedPeers may ship unbundled like any package, as pg must to be traced. The runtime then gets that copy too.
var unpinnedPeers = []string{"jose", "pg", "pg-boss"}

// link runs a request through build, once or twice.
func (u *unbundler) link(request link.Request, build func(link.Request) (link.Result, diag.List)) (link.Result, diag.List) {
	request.Divert = u.divert
	linked, problems := build(request)
	if u.choose(linked); len(u.left) > 0 {
		u.missing = nil
		linked, problems = build(request)
	}
	return linked, slices.Concat(withOmitHint(problems), u.checkMissing(linked), nativeAddons(u.project, linked))
}

// choose settles what is left out of the bundle.
func (u *unbundler) choose(linked link.Result) {
	used := usedModules(linked)
	u.causes = u.detect(used)
	maps.DeleteFunc(u.causes, func(pkg *imports.Package, _ cause) bool { return u.compiled[pkg] })
	u.addNamed(linked)
	if len(u.causes) == 0 {
		return
	}
	for pkg, own := range used {
		u.undeclared[pkg] = u.undeclaredNeeds(pkg, own)
	}
	clear(u.needed)
	for _, pkg := range u.closure(slices.Collect(maps.Keys(u.causes))...) {
		if !isPinned(pkg) && !u.compiled[pkg] {
			u.left[release(pkg)] = append(u.left[release(pkg)], u.id(pkg))
		}
	}
}

// usedModules gives each package's modules that tree shaking kept, or all that were read if the link failed.
func usedModules(linked link.Result) map[*imports.Package][]imports.Module {
	kept := map[string]bool{}
	for _, file := range linked.Outputs {
		for _, m := range file.Inputs {
			kept[m.File] = true
		}
	}
	used := map[*imports.Package][]imports.Module{}
	for _, m := range linked.Modules {
		// A package that only re-exports gives no code, and may still be listed in `external`.
		if m.Package != nil && (kept[m.File] || len(linked.Outputs) == 0 || !m.NoSideEffects) {
			used[m.Package] = append(used[m.Package], m)
		}
	}
	return used
}

// undeclaredNeeds gives what a package cannot load without, though its package.json may not list it.
func (u *unbundler) undeclaredNeeds(pkg *imports.Package, own []imports.Module) map[string]*imports.Package {
	needs := map[string]*imports.Package{}
	for name, needed := range u.imported[pkg] {
		if pkg.Dependencies[name] != "" {
			continue
		}
		for _, m := range own {
			file, _ := u.project.Imports(m)
			if slices.ContainsFunc(file.Imports, func(found imports.Import) bool { return !found.Optional && packageOf(found.Specifier) == name }) {
				needs[name] = needed
			}
		}
	}
	return needs
}

func packageOf(specifier string) string {
	name, _ := imports.SplitPackage(specifier)
	return name
}

// addNamed finds the packages that the project's own code names and does not import.
func (u *unbundler) addNamed(linked link.Result) {
	takesNames := len(u.causes) > 0
	for _, m := range linked.Modules {
		if m.File == "" || m.Package != nil || !imports.IsCode(m.Path) {
			continue
		}
		src, _ := u.project.Read(m)
		for _, found := range imports.Named(src) {
			if found.Target && takesNames || !found.Target && !u.testOnly[m.Path] {
				u.name(m, packageOf(found.Specifier), m.Path+" names it, for Node to load at run time")
			}
		}
		for _, name := range u.external {
			if quotes(src, name) {
				u.name(m, name, whyListed)
			}
		}
	}
}

func (u *unbundler) name(from imports.Module, name, why string) {
	pkg := u.installed(from, name)
	if pkg == nil || u.compiled[pkg] || u.named[name] != nil || why == whyListed && isPinned(pkg) {
		return
	}
	u.named[name] = pkg
	u.causes[pkg] = cmp.Or(u.causes[pkg], cause{inside(pkg, "package.json").Path, why})
}

// divert is called by the linker for each import, and may redirect it.
func (u *unbundler) divert(imported link.Import) link.Diversion {
	if strings.HasPrefix(imported.Specifier, placeholderPrefix) {
		return link.Diversion{External: imported.Specifier}
	}
	isGenerated := imported.From.File == "" && !strings.HasPrefix(imported.From.Path, facadePrefix)
	if pkg := imported.Found.Module.Package; isGenerated && (pkg == nil || !slices.Contains(unpinnedPeers, pkg.Name)) {
		return link.Diversion{}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if to := u.leaveOut(imported); to != (link.Diversion{}) || imported.Err != nil {
		return to
	}
	u.watch(imported)
	to := imported.Found.Module
	isProgram := imports.IsCode(to.Path) || isAddon(to.Path) || path.Ext(to.Path) == ""
	if to.Package == nil || !isProgram || u.left[release(to.Package)] == nil || !slices.Contains(u.left[release(to.Package)], u.id(to.Package)) {
		return link.Diversion{}
	}
	return u.leaveToNode(imported)
}

// watch notes what an import says of a package.
func (u *unbundler) watch(imported link.Import) {
	from, to := imported.From.Package, imported.Found.Module
	if ext := path.Ext(to.Path); to.Package != nil && imports.IsCode(to.Path) && ext != ".js" && ext != ".mjs" && ext != ".cjs" {
		u.compiled[to.Package] = true
	}
	if from == nil {
		return
	}
	if imports.IsSupplied(imported.Specifier) {
		u.compiled[from] = true
	}
	if isAddon(to.Path) || isAddonLoader(to.Package) {
		u.loadsAddon[imported.From.File] = true
	}
	if to.Package != nil && to.Package != from {
		if u.imported[from] == nil {
			u.imported[from] = map[string]*imports.Package{}
		}
		u.imported[from][packageOf(imported.Specifier)] = to.Package
	}
}

// leaveToNode puts a placeholder where a Layout will write the import.
func (u *unbundler) leaveToNode(imported link.Import) link.Diversion {
	to := imported.Found.Module
	pkg := Package{ID: u.id(to.Package), Name: to.Package.Name, Version: to.Package.Version}
	// Node's import detects fewer of a CommonJS module's exports than a bundler does, so the import goes through
	// require.
	wrapped := imported.Kind == imports.Static && !to.ESM && !u.hasModuleSyntax(to)
	target := Link{ID: pkg.ID, File: strings.TrimPrefix(to.File, to.Package.Dir+"/")}
	if u.nodeFinds(imported, target.File, wrapped || imported.Kind == imports.Require) {
		target.Bare = imported.Specifier
	}
	key := digest.Bytes(fmt.Append(nil, target))[:16]
	room := max(len(output.JSString(target.from(pkg.aside()))), len(output.JSString(target.Bare)))
	placeholder := placeholderPrefix + key + strings.Repeat("-", max(0, room-len(placeholderPrefix+key)))
	u.links[placeholder], u.linked[pkg.ID] = target, to.Package
	if wrapped {
		return link.Diversion{Path: "routec/unbundled/" + key + ".cjs", Source: "module.exports = require(" + output.JSString(placeholder) + ");"}
	}
	return link.Diversion{External: placeholder}
}

func (u *unbundler) hasModuleSyntax(m imports.Module) bool {
	file, _ := u.project.Imports(m)
	return slices.ContainsFunc(file.Imports, func(found imports.Import) bool { return found.Kind == imports.Static })
}

// nodeFinds reports whether Node gets the same file for the specifier as it is written. It knows no
// aliases, and its import adds no extension.
func (u *unbundler) nodeFinds(imported link.Import, file string, require bool) bool {
	to := imported.Found.Module
	name, subpath := imports.SplitPackage(imported.Specifier)
	found, err := u.project.Resolve(imported.From, imported.Specifier, imports.Options{Require: require})
	if err != nil || found.Module.File != to.File || name != to.Package.Name {
		return false
	}
	return require || subpath == "." || subpath == "./"+file || manifestOf(u.project, to.Package).Exports != nil
}

// ship adds to the result the packages that its code still asks for, and says why.
func (u *unbundler) ship(result *Result) diag.List {
	roots := slices.Collect(maps.Values(u.named))
	result.Unbundled = Unbundled{Links: map[string]Link{}, Named: map[string]string{}}
	for name, pkg := range u.named {
		result.Unbundled.Named[name] = u.id(pkg)
	}
	for placeholder, target := range u.links {
		for _, file := range result.Files {
			if bytes.Contains(file.Data, []byte(placeholder)) {
				result.Unbundled.Links[placeholder], roots = target, append(roots, u.linked[target.ID])
				break
			}
		}
	}
	var problems diag.List
	for _, pkg := range u.closure(roots...) {
		if err := u.add(pkg, result); err != nil {
			problems = append(problems, diag.Errorf(codePackageFiles, diag.InFile(inside(pkg, "package.json").Path), "%v", err).
				WithHint("if the routes can do without it, list it in the root config's `omit`"))
		}
	}
	result.Materials = output.Merge(result.Materials)
	return append(problems, u.explain(roots)...)
}

// explain names each package that bundled code leaves to Node for a reason of its own.
func (u *unbundler) explain(roots []*imports.Package) diag.List {
	var notices diag.List
	for pkg, found := range u.causes {
		if !slices.ContainsFunc(roots, func(root *imports.Package) bool { return u.id(root) == u.id(pkg) }) {
			continue
		}
		ids := map[string]bool{}
		for _, needed := range u.closure(pkg)[1:] {
			ids[u.id(needed)] = true
		}
		with := ""
		if len(ids) > 0 {
			with = fmt.Sprintf(", with %d more that it needs", len(ids))
		}
		notice := diag.Warnf(codeUnbundled, diag.InFile(found.file), "the package %s ships unbundled%s: %s", pkg.Name, with, found.why)
		notice.Severity = diag.Notice
		notices = append(notices, notice)
	}
	for _, name := range u.external {
		if pkg, err := u.project.Package(imports.Module{}, name); err == nil && (isPinned(pkg) || u.compiled[pkg] || u.project.Digest(pkg) == "") {
			notices = append(notices, diag.Warnf(codeStaysInside, diag.InFile(convention.ConfigFile), "`external` lists %s, which is bundled all the same", name).
				WithHint("take it off the list: routec bundles workspace packages, packages in TypeScript or that import routec's modules, and those that generated code imports"))
		}
	}
	return notices.Sorted()
}
