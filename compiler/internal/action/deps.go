package action

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

const (
	codeUndeclaredImport diag.Code = "undeclared-import"

	// RunGazelle is the advice for a BUILD file that is out of date.
	RunGazelle = "run Gazelle (`bazel run //:gazelle`)"
)

// A depsCheck holds each import against the deps of the target that owns the importer.
type depsCheck struct {
	request  *request
	resolver *imports.Resolver
	how      imports.Options
	// owners lists the labels that own a file or a package's directory, and uses has each label's deps.
	owners map[string][]string
	uses   map[[2]string]bool

	visited  map[string]bool
	indirect diag.List
	missing  map[diag.Span]missingImport
}

// A missingImport leads to nothing among the declared inputs.
type missingImport struct {
	from imports.Module
	imports.Import
}

// checkDeps adds to a stage's problems the imports, in all that source reaches, which only an indirect
// dependency supplies. Where the stage could not resolve one at all, it names the label to add.
func checkDeps(r *request, resolver *imports.Resolver, source string, how imports.Options, problems diag.List) diag.List {
	c := &depsCheck{
		request: r, resolver: resolver, how: how,
		owners: map[string][]string{}, uses: map[[2]string]bool{},
		visited: map[string]bool{}, missing: map[diag.Span]missingImport{},
	}
	for _, fact := range r.facts["owns"] {
		c.owners[fact[1]] = append(c.owners[fact[1]], fact[0])
	}
	for _, fact := range r.facts["uses"] {
		c.uses[[2]string(fact)] = true
	}
	if module, err := resolver.Open(source); err == nil {
		c.visit(module)
	}
	return append(c.explain(problems), c.indirect...)
}

func (c *depsCheck) visit(from imports.Module) {
	if c.visited[from.File] {
		return
	}
	c.visited[from.File] = true
	file, _ := c.resolver.Imports(from) // The stage reports what does not parse.
	for _, imported := range file.Imports {
		if imported.TypeOnly {
			continue
		}
		found, err := c.resolver.Resolve(from, imported.Specifier, imported.Options(c.how))
		if errors.Is(err, fs.ErrNotExist) {
			c.missing[place(imported.Span)] = missingImport{from, imported}
		}
		if err != nil || found.Kind != imports.Resolved {
			continue
		}
		if pkg := found.Module.Package; pkg != nil {
			c.requireDirect(from, imported, pkg.Dir)
		} else {
			c.requireDirect(from, imported, found.Module.File)
			c.visit(found.Module)
		}
	}
}

// requireDirect reports an import that no direct dependency supplies. It does not check what another ruleset's target
// supplies or imports.
func (c *depsCheck) requireDirect(from imports.Module, imported imports.Import, target string) {
	importers, suppliers := c.owners[from.File], c.owners[target]
	if len(importers) == 0 || len(suppliers) == 0 {
		return
	}
	for _, importer := range importers {
		for _, supplier := range suppliers {
			if importer == supplier || c.uses[[2]string{importer, supplier}] {
				return
			}
		}
	}
	c.indirect = append(c.indirect, c.undeclared(missingImport{from, imported}, suppliers[len(suppliers)-1]))
}

func (c *depsCheck) undeclared(imported missingImport, label string) diag.Diagnostic {
	importer := "the target that holds this file"
	if owners := c.owners[imported.from.File]; len(owners) > 0 {
		importer = owners[len(owners)-1]
	}
	return diag.Errorf(codeUndeclaredImport, imported.Span, "%q is not in the deps of %s", imported.Specifier, importer).
		WithHint("add %q, or %s", label, RunGazelle)
}

// explain rewords failures, and never adds or removes one: only the wording depends on the checkout.
func (c *depsCheck) explain(problems diag.List) diag.List {
	problems = slices.Clone(problems)
	var source *checkout
	for i, problem := range problems {
		imported, found := c.missing[place(problem.Span)]
		if !found || problem.Severity != diag.Error {
			continue
		}
		if source == nil {
			source = findCheckout(c.request)
		}
		if label := source.label(imported, c.how); label != "" {
			problems[i] = c.undeclared(imported, label)
		} else {
			problems[i].Hint += "\nBazel sees only what deps lists. If it is there, " + RunGazelle + "."
		}
	}
	return problems
}

func place(at diag.Span) diag.Span {
	return diag.Span{File: at.File, Line: at.Line, Column: at.Column}
}

// checkPeers reports the packages that a generated entry imports and no agent_routes supplies.
func checkPeers(r *request, resolver *imports.Resolver, entry string, peers []string) diag.List {
	var problems diag.List
	for _, name := range peers {
		if _, err := resolver.Package(imports.Module{}, name); errors.Is(err, fs.ErrNotExist) {
			problem := diag.Errorf(codeUndeclaredImport, diag.Span{}, "the generated entry %s needs the package %s", entry, name)
			if label := findCheckout(r).label(missingImport{Import: imports.Import{Specifier: name}}, imports.Options{}); label != "" {
				problem = problem.WithHint("add %q to the deps of its routes' agent_routes, or %s", label, RunGazelle)
			} else {
				problem = problem.WithHint("run `npm install %s`, then %s", name, RunGazelle)
			}
			problems = append(problems, problem)
		}
	}
	return problems
}
