package gazelle_ext

import (
	"cmp"
	"slices"

	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/buildtools/build"

	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/static"
)

// Gazelle runs before the build, so it cannot read a value that a config takes from a generated file. Most
// values decide nothing in a BUILD file. This file deals with those that do.

// layoutKeys decide which files are routes. A guess could leave routes out of a build that succeeds.
var layoutKeys = []string{"routes.root", "routes.include", "routes.exclude", "routes.enable", "routes.disable", "routes.overrides", "cli.mode"}

// serverLayoutKeys do so too. A server that is generated whole is taken to be remote, which the build checks.
var serverLayoutKeys = []string{"mcp.servers.*.entry", "mcp.servers.*.mode"}

func unreadLayout(config *static.Config) diag.List {
	var problems diag.List
	for _, unread := range config.Unread {
		wholeServer := unread.Affects("mcp.servers.*.url")
		if slices.ContainsFunc(layoutKeys, unread.Affects) || !wholeServer && slices.ContainsFunc(serverLayoutKeys, unread.Affects) {
			problems = append(problems, diag.Errorf(static.CodeGeneratedValue, unread.At,
				"`%s` decides which files are routes, and Gazelle cannot read a generated file", cmp.Or(unread.Key, "export default")).
				WithHint("write this part out, and take only single values from the generated file"))
		}
	}
	return problems
}

// leaveUnread leaves to the user each attribute that a generated value decides.
func (project *project) leaveUnread() {
	bundle := []*target{project.bundle}
	for _, unread := range project.config.Unread {
		project.leave(unread, "targets", "targets", bundle)
		project.leave(unread, "lineage", "entries", bundle)
		project.leave(unread, "files", "files", bundle)
		project.leave(unread, "mcp.servers.*.files", "files", bundle)
		project.leave(unread, "external", "deps", project.directories)
	}
	for _, r := range project.routes {
		for _, key := range r.decidingKeys() {
			attribute := "entries"
			if key.Name == "template" {
				attribute = "files"
			}
			for _, unread := range r.unread {
				project.leave(unread, key.Name, attribute, []*target{r.target})
			}
			for _, unread := range project.config.Unread {
				project.leave(unread, "routes.defaults."+key.Name, attribute, []*target{r.target})
			}
		}
	}
}

func (r *route) decidingKeys() declare.Keys {
	var deciding declare.Keys
	for _, key := range r.Kind.Spec().Keys {
		if key.InBuildFile {
			deciding = append(deciding, key)
		}
	}
	return deciding
}

// leave retains an attribute if a key is unread, and warns until a keep comment shows that the user has seen to it.
func (project *project) leave(unread static.Unread, key, attribute string, targets []*target) {
	if !unread.Affects(key) || len(targets) == 0 {
		return
	}
	for _, t := range targets {
		t.retain(attribute)
	}
	if !slices.ContainsFunc(targets, func(t *target) bool { return t.old().keeps(attribute) }) {
		project.report(diag.Warnf(static.CodeGeneratedValue, unread.At,
			"Gazelle cannot read a generated file, so the `%s` of %s may be wrong", attribute, targets[0].label()).
			WithHint("write `%s` there by hand, with a `# keep` comment", attribute))
	}
}

// keeps reports whether a keep comment is on the rule, an attribute or one of its items.
func (r *oldRule) keeps(attribute string) bool {
	if r == nil || r.Attr(attribute) == nil {
		return r != nil && r.ShouldKeep()
	}
	kept := r.ShouldKeep() || rule.ShouldKeep(&build.CommentBlock{Comments: *r.AttrComments(attribute)})
	build.Walk(r.Attr(attribute), func(part build.Expr, _ []build.Expr) { kept = kept || rule.ShouldKeep(part) })
	return kept
}
