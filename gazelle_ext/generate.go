package gazelle_ext

import (
	"path"
	"slices"

	"github.com/bazel-contrib/bazel-gazelle/v2/label"
	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/bazel-gazelle/language"
)

// generate returns one directory's rules, and those that are no longer needed.
func (p *survey) generate(dir string) language.GenerateResult {
	pkg := p.bazelPackage(p.repo.directory(dir))
	var result language.GenerateResult
	wanted := make(map[[2]string]bool, len(pkg.targets))
	p.markPrivate(pkg)
	slices.SortStableFunc(pkg.targets, byKindAndName)
	for _, t := range pkg.targets {
		if t.isNameable() {
			t.written = t.rule()
			result.Gen = append(result.Gen, t.written)
		}
		wanted[[2]string{t.kind, t.name}] = true
	}
	result.Imports = make([]any, len(result.Gen))
	for _, old := range pkg.rules().ours {
		if !wanted[[2]string{old.kind, old.Name()}] && p.decides(pkg, old) {
			result.Empty = append(result.Empty, rule.NewRule(old.kind, old.Name()))
		}
	}
	return result
}

// decides reports whether the survey knows enough to delete an existing rule that is not in it.
func (p *survey) decides(pkg *bazelPackage, old *oldRule) bool {
	switch {
	case p.held[old] || slices.Contains(catalogKinds, old.kind):
		return false
	case old.kind == nodeModulesKind: // hand-written rules may use its labels
		return !contains(pkg.files, "package.json")
	case !p.partial:
		return true
	case old.kind == libraryKind:
		return !slices.ContainsFunc(old.srcs, func(src string) bool {
			file := path.Join(pkg.path, src)
			return p.repo.lists(file) && (p.modules[file] == nil || !p.modules[file].used)
		})
	case old.kind == projectKind:
		return false
	}
	dir := pkg.path
	if owner, err := label.Parse(old.AttrString("project")); err == nil && !owner.Relative {
		dir = directoryOf(owner.Pkg)
		return slices.ContainsFunc(p.projects, func(project *project) bool { return project.dir == dir && project.config != nil })
	}
	return slices.ContainsFunc(p.projects, func(project *project) bool { return within(project.dir, dir) && project.config != nil })
}

func (t *target) append(attribute string, item any) {
	items, _ := t.attributes[attribute].([]any)
	t.attributes[attribute] = append(items, item)
}

func (t *target) appendTexts(attribute string, items []string) {
	for _, item := range items {
		t.append(attribute, item)
	}
}

// references lists the targets that t names.
func (t *target) references() []*target {
	targets := slices.Concat(t.deps, t.macros)
	for _, value := range t.attributes {
		items, ok := value.([]any)
		if !ok {
			items = []any{value}
		}
		for _, item := range items {
			if other, ok := item.(*target); ok {
				targets = append(targets, other)
			}
		}
	}
	return targets
}

func (t *target) rule() *rule.Rule {
	r := rule.NewRule(t.kind, t.name)
	lists := map[string][]any{}
	for key, value := range t.attributes {
		if items, ok := value.([]any); ok {
			lists[key] = items
		} else {
			r.SetAttr(key, t.spell(value))
		}
	}
	for _, dep := range t.deps {
		if dep != t && dep != t.attributes["project"] {
			lists["deps"] = append(lists["deps"], dep)
		}
	}
	for _, dep := range t.labels {
		lists["deps"] = append(lists["deps"], dep)
	}
	for _, key := range t.retained {
		if old := t.old(); lists[key] == nil && old != nil && old.Attr(key) != nil {
			lists[key] = []any{}
		}
	}
	for key, items := range lists {
		var texts []string
		for _, item := range withoutUnnameable(items) {
			texts = append(texts, t.spell(item))
		}
		slices.Sort(texts)
		r.SetAttr(key, list{items: slices.Compact(texts), tall: key == "routes" || key == "bundles", onlyAdds: slices.Contains(t.retained, key)})
	}
	return r
}

// spell writes a value as t's BUILD file should.
func (t *target) spell(value any) string {
	switch value := value.(type) {
	case *target:
		return t.spell(value.label())
	case label.Label:
		return value.Rel("", packageName(t.pkg.path)).String()
	}
	text, _ := value.(string)
	return text
}
