package gazelle_ext

import (
	"slices"
	"strings"

	"github.com/bazel-contrib/bazel-gazelle/v2/label"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
)

// followedAttributes are those whose items a bad import can hide.
var followedAttributes = []string{"deps", "entries", "files", "srcs", "types"}

// report records problems that concern t. After an error, Gazelle may add to t's rule but removes nothing from it.
func (t *target) report(problems ...diag.Diagnostic) {
	t.pkg.report(problems...)
	if diag.List(problems).HasErrors() {
		t.retain(followedAttributes...)
	}
}

// retain keeps all that the BUILD file has in some of t's lists, because the survey cannot tell all that belongs there.
func (t *target) retain(attributes ...string) {
	t.retained = append(t.retained, attributes...)
}

// old returns the rule that t had when the run began, or nil.
func (t *target) old() *oldRule {
	return t.pkg.rules().byName[t.name]
}

// holdRules finds the rules that must not be deleted though the survey lacks them: those of a project that
// could not be read, and all that those or a retained list refer to.
func (p *survey) holdRules() {
	var retaining []*target
	for _, pkg := range p.packages {
		for _, t := range pkg.targets {
			if t.retained != nil && t.old() != nil {
				retaining = append(retaining, t)
			}
		}
	}
	for _, t := range retaining {
		p.holdReferences(t.pkg.directory, t.old(), t.retained)
	}
	for _, project := range p.projects {
		if project.config != nil {
			continue
		}
		p.repo.visit(project.dir, func(d *directory) bool {
			if d.path != project.dir && contains(d.files, convention.ConfigFile) {
				return false
			}
			for _, old := range d.rules().ours {
				p.hold(d, old)
			}
			return true
		})
	}
}

func (p *survey) hold(d *directory, old *oldRule) {
	if pkg := p.packages[d.path]; old == nil || p.held[old] || pkg != nil && pkg.names[old.Name()] {
		return
	}
	p.held[old] = true
	p.holdReferences(d, old, old.AttrKeys())
}

func (p *survey) holdReferences(d *directory, old *oldRule, attributes []string) {
	for _, attribute := range attributes {
		for _, text := range append(old.AttrStrings(attribute), old.AttrString(attribute)) {
			if l, err := label.Parse(text); err == nil && l.Repo == "" && strings.Contains(text, ":") {
				home := p.repo.directory(directoryOf(l.Abs("", packageName(d.path)).Pkg))
				p.hold(home, home.rules().byName[l.Name])
			}
		}
	}
}

// isNameable reports whether a label can spell a path. One that cannot would keep its whole BUILD file from loading.
func isNameable(name string) bool {
	return !strings.ContainsAny(name, ":\\") && !strings.ContainsFunc(name, func(c rune) bool { return c < ' ' })
}

// canBePackage is stricter: Bazel allows any letter in a file's name, but only ASCII in a package's.
func canBePackage(dir string) bool {
	return isNameable(dir) && !strings.ContainsFunc(dir, func(c rune) bool { return c > '~' })
}

func needsPackage(file string) diag.Diagnostic {
	return diag.Errorf(codeInvalidLabel, diag.InFile(file), "this file needs a BUILD file beside it, and Bazel allows only ASCII, with no colon or backslash, in a package's path").
		WithHint("rename the directory")
}

func (t *target) isNameable() bool {
	return isNameable(t.pkg.path) && isNameable(t.source)
}

func withoutUnnameable(items []any) []any {
	return slices.DeleteFunc(slices.Clone(items), func(item any) bool {
		other, ok := item.(*target)
		return item == "" || ok && !other.isNameable()
	})
}
