package gazelle_ext

import (
	"cmp"
	"os"
	"slices"

	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/buildtools/build"
)

// order is where each kind goes in a BUILD file. Rules of one kind go by name.
var order = []string{
	nodeModulesKind, projectKind, libraryKind, routeKind, routesKind,
	typecheckSrcsKind, bundleKind, contractKind, typecheckKind, testKind, catalogKind, policyKind,
}

func byKindAndName(a, b *target) int {
	return cmp.Or(slices.Index(order, a.kind)-slices.Index(order, b.kind), cmp.Compare(a.name, b.name))
}

// placeNewRules moves the rules that Gazelle has just appended to where their names put them, so that two
// branches which each add one edit different lines. No other rule moves.
func (pkg *bazelPackage) placeNewRules() {
	file := pkg.build
	if file == nil {
		return
	}
	var added []*target
	for _, t := range pkg.targets {
		if t.written != nil && !pkg.rules().has(t.name) && slices.Contains(file.Rules, t.written) {
			added = append(added, t)
			t.written.Delete()
		}
	}
	for _, t := range added {
		file.Sync()
		placed := t.rule()
		placed.SetKind(t.written.Kind()) // after map_kind
		placed.InsertAt(file, pkg.placeOf(t))
	}
}

// placeOf is the index of the statement that a new rule goes before.
func (pkg *bazelPackage) placeOf(t *target) int {
	rules := slices.SortedFunc(slices.Values(pkg.build.Rules), func(a, b *rule.Rule) int { return a.Index() - b.Index() })
	afterOwnKind, afterEarlier, beforeLater := 0, 0, len(pkg.build.File.Stmt)
	for _, r := range rules {
		kind := pkg.plainKind(r.Kind())
		switch rank := slices.Index(order, kind); {
		case kind == t.kind && r.Name() > t.name:
			return r.Index()
		case kind == t.kind:
			afterOwnKind = r.Index() + 1
		case rank > slices.Index(order, t.kind):
			beforeLater = min(beforeLater, r.Index())
		case rank >= 0:
			afterEarlier = r.Index() + 1
		}
	}
	return cmp.Or(afterOwnKind, afterEarlier, beforeLater)
}

// A list is the value of an attribute. Merged into a BUILD file, it leaves the items there in their order.
type list struct {
	items []string
	// tall gives even a lone item its own line, so that two branches can add to either side of it. A list
	// whose items do not change keeps its form.
	tall bool
	// onlyAdds removes nothing.
	onlyAdds bool
}

func (l list) BzlExpr() build.Expr {
	expr := rule.SortedStrings(l.items).BzlExpr().(*build.ListExpr)
	expr.ForceMultiLine = l.tall
	return expr
}

func (l list) Merge(other build.Expr) build.Expr {
	old, isList := other.(*build.ListExpr)
	if !isList && l.onlyAdds {
		return other
	} else if !isList {
		return l.BzlExpr()
	}
	missing := map[string]bool{}
	for _, item := range l.items {
		missing[item] = true
	}
	staying := slices.DeleteFunc(slices.Clone(old.List), func(item build.Expr) bool {
		return !l.onlyAdds && !missing[textOf(item)] && !rule.ShouldKeep(item)
	})
	all := slices.Clone(l.items)
	for _, item := range staying {
		all = append(all, textOf(item))
		delete(missing, textOf(item))
	}
	if len(missing) == 0 && len(staying) == len(old.List) {
		return old
	}
	merged := *old
	merged.List, merged.ForceMultiLine = nil, old.ForceMultiLine || l.tall
	sorted := rule.SortedStrings(all).BzlExpr().(*build.ListExpr).List
	for _, item := range staying {
		// The new items that sort before this one go in ahead of it.
		if i := slices.IndexFunc(sorted, func(other build.Expr) bool { return textOf(other) == textOf(item) }); i >= 0 {
			merged.List, sorted = append(merged.List, among(sorted[:i], missing)...), sorted[i:]
		}
		merged.List = append(merged.List, item)
	}
	merged.List = append(merged.List, among(sorted, missing)...)
	return &merged
}

func among(items []build.Expr, texts map[string]bool) []build.Expr {
	return slices.DeleteFunc(slices.Clone(items), func(item build.Expr) bool { return !texts[textOf(item)] })
}

func textOf(item build.Expr) string {
	if text, ok := item.(*build.StringExpr); ok {
		return text.Value
	}
	return ""
}

// dropIfEmptied clears a BUILD file that held nothing but our rules, and has lost the last of them. It reports
// whether the file can go: its comments stay, and labels in MODULE.bazel need the root's and a lockfile's.
func (pkg *bazelPackage) dropIfEmptied() bool {
	file := pkg.build
	if file == nil || len(pkg.rules().ours) == 0 {
		return false
	}
	if file.Sync(); len(file.Rules) > 0 {
		return false
	}
	for _, load := range file.Loads {
		if !slices.ContainsFunc(load.Symbols(), func(name string) bool { return !slices.Contains(order, pkg.plainKind(name)) }) {
			load.Delete()
		}
	}
	file.Sync()
	if slices.ContainsFunc(file.File.Stmt, func(statement build.Expr) bool { return !isCommentBlock(statement) }) {
		return false
	}
	file.File.Stmt = commentsIn(file)
	return len(file.File.Stmt) == 0 && pkg.path != "." && !pkg.hasLockfile()
}

func isCommentBlock(statement build.Expr) bool {
	_, ok := statement.(*build.CommentBlock)
	return ok
}

// commentsIn gives the comments between the statements of a file as it was read, such as a licence or a directive.
func commentsIn(file *rule.File) []build.Expr {
	original, err := build.ParseBuild(file.Path, file.Content)
	if err != nil {
		return file.File.Stmt
	}
	var blocks []build.Expr
	for _, statement := range original.Stmt {
		if comments := slices.Concat(statement.Comment().Before, statement.Comment().After); len(comments) > 0 {
			blocks = append(blocks, &build.CommentBlock{Comments: build.Comments{After: comments}})
		}
	}
	return blocks
}

// removeBuildFile also keeps Gazelle from writing the file again, which it does only if the content has changed.
func removeBuildFile(file *rule.File) error {
	file.Content = file.Format()
	return os.Remove(file.Path)
}
