package gazelle_ext

import (
	"path/filepath"
	"slices"

	"github.com/bazel-contrib/bazel-gazelle/v2/label"
	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/buildtools/build"

	"github.com/routec/routec/compiler/diag"
)

// The macros follow a package's default_visibility by themselves: see rules/private/visibility.bzl.

const codePrivateRepository diag.Code = "private-repository"

const repoFile = "REPO.bazel"

// defaultVisibility returns the call that sets the default_visibility of a package, or nil.
func (r *repository) defaultVisibility(d *directory) *rule.Rule {
	if d.build != nil {
		if call := settingVisibility(d.build, "package"); call != nil {
			return call
		}
	}
	return r.repoVisibility
}

func readRepoVisibility(root string) *rule.Rule {
	file, err := rule.LoadFile(filepath.Join(root, repoFile), "")
	if err != nil {
		return nil // It is optional, and Bazel reports one that does not parse.
	}
	return settingVisibility(file, "repo")
}

func settingVisibility(file *rule.File, function string) *rule.Rule {
	for _, call := range file.Rules {
		if call.Kind() == function && call.Attr("default_visibility") != nil {
			return call
		}
	}
	return nil
}

// markPrivate adds a label to a default_visibility that may be private, in a package of agent rules. A macro cannot
// otherwise tell a private default from none. The label is routec's own, so none of the user's packages gains access.
func (p *survey) markPrivate(pkg *bazelPackage) {
	call := p.repo.defaultVisibility(pkg.directory)
	if call == nil || len(pkg.targets) == 0 && !pkg.rules().handWritten && !p.holdsAny(pkg) {
		return
	}
	value := call.Attr("default_visibility")
	if namesOthers(value, packageName(pkg.path)) {
		return
	}
	mark := &build.StringExpr{Value: rulesPackage(p.repo.config.ModuleToApparentName) + ":__pkg__"}
	if call == p.repo.repoVisibility {
		pkg.report(diag.Errorf(codePrivateRepository, diag.InFile(repoFile), "routec's rules cannot tell this default_visibility from none, and would be visible to the whole repository").
			WithHint("add %q to the list, which opens nothing to your other packages", mark.Value))
		return
	}
	if items, ok := value.(*build.ListExpr); ok {
		items.List = append(items.List, mark)
		return
	}
	asList := &build.CallExpr{X: &build.Ident{Name: "list"}, List: []build.Expr{value}} // It may be a tuple.
	call.SetAttr("default_visibility", &build.BinaryExpr{X: asList, Op: "+", Y: &build.ListExpr{List: []build.Expr{mark}}})
}

// namesOthers reports whether a visibility is sure to hold a label of more than its own package.
func namesOthers(value build.Expr, pkg string) bool {
	switch value := value.(type) {
	case *build.BinaryExpr:
		return value.Op == "+" && (namesOthers(value.X, pkg) || namesOthers(value.Y, pkg))
	case *build.ListExpr:
		return slices.ContainsFunc(value.List, func(item build.Expr) bool { return namesOthers(item, pkg) })
	case *build.StringExpr:
		l, err := label.Parse(value.Value)
		return err == nil && value.Value != "//visibility:private" && !l.Abs("", pkg).Equal(label.New("", pkg, "__pkg__"))
	}
	return false
}

func (p *survey) holdsAny(pkg *bazelPackage) bool {
	return slices.ContainsFunc(pkg.rules().ours, func(old *oldRule) bool { return p.held[old] })
}

// restricted reports whether the user has said who may depend on t.
func (p *survey) restricted(t *target) bool {
	old := t.old()
	return p.repo.defaultVisibility(t.pkg.directory) != nil || old != nil && old.Attr("visibility") != nil
}

// dropIndirect removes the dependencies that visibility may forbid, where the target has another way to
// the same files. A test has its project's routes from the bundle, and an importer has the
// settings of a workspace package from the library that it imports.
func (p *survey) dropIndirect() {
	for _, pkg := range p.packages {
		for _, t := range pkg.targets {
			t.deps = slices.DeleteFunc(slices.Clone(t.deps), func(dep *target) bool {
				return p.isOwnRoute(t, dep) || p.isIndirectSettings(t, dep)
			})
		}
	}
}

func (p *survey) isOwnRoute(t, dep *target) bool {
	bundle, _ := t.attributes["bundle"].(*target)
	return bundle != nil && dep.kind == routeKind && dep.attributes["project"] == bundle.attributes["project"] && p.restricted(dep)
}

func (p *survey) isIndirectSettings(t, dep *target) bool {
	return dep.kind == projectKind && !within(dep.pkg.path, t.pkg.path) && p.restricted(dep) &&
		slices.ContainsFunc(t.deps, func(other *target) bool { return other != t && other.hasSettings(dep) })
}

// hasSettings reports whether t lies below an agent_project, and depends on it.
func (t *target) hasSettings(settings *target) bool {
	return t != settings && within(settings.pkg.path, t.pkg.path) && slices.ContainsFunc(t.deps, func(dep *target) bool {
		return dep == settings || dep != t && dep.kind == projectKind && dep.hasSettings(settings)
	})
}
