package action

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"github.com/routec/routec/compiler/imports"
)

// A checkout is the user's whole source tree. An action that has already failed looks at it to name the
// label that is missing; Bazel caches no failure, so no result depends on it.
type checkout struct {
	// Both are nil where the checkout is out of reach, as under remote execution.
	fsys     fs.FS
	resolver *imports.Resolver
}

// findCheckout follows a source file's link out of the sandbox or the execution root.
func findCheckout(r *request) *checkout {
	for _, fact := range r.facts["file"] {
		absolute, _ := filepath.Abs(fact[1])
		source, _ := filepath.EvalSymlinks(absolute)
		if root, found := strings.CutSuffix(source, "/"+fact[0]); found && fact[0] == fact[1] && source != absolute {
			fsys := os.DirFS(root)
			return &checkout{fsys, imports.NewResolver(fsys, r.value("project"))}
		}
	}
	return &checkout{}
}

// label names the target that supplies an import, or is empty if none is known.
func (c *checkout) label(imported missingImport, how imports.Options) string {
	if c.resolver == nil {
		return ""
	}
	how = imported.Options(how)
	how.Declared = true
	found, err := c.resolver.Resolve(imported.from, imported.Specifier, how)
	switch {
	case err != nil:
		return ""
	case found.Kind == imports.Dependency:
		return labelOf(found.DeclaredIn, "node_modules/"+found.Name)
	case found.Kind == imports.Resolved:
		return c.owner(found.Module.File)
	}
	return ""
}

// owner finds the rule that lists a file among its sources. Without one, the file's own label serves.
func (c *checkout) owner(file string) string {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if rules, found := c.rules(dir); found {
			name := strings.TrimPrefix(file, dir+"/")
			for _, rule := range rules {
				if rule.AttrString("src") == name || slices.Contains(rule.AttrStrings("srcs"), name) {
					return labelOf(dir, rule.Name())
				}
			}
			return labelOf(dir, name)
		}
		if dir == "." {
			return ""
		}
	}
}

func (c *checkout) rules(dir string) (rules []*build.Rule, isPackage bool) {
	for _, name := range []string{"BUILD.bazel", "BUILD"} {
		text, err := fs.ReadFile(c.fsys, path.Join(dir, name))
		if err != nil {
			continue
		}
		file, err := build.ParseBuild(name, text)
		if err != nil {
			return nil, true
		}
		return slices.DeleteFunc(file.Rules(""), func(rule *build.Rule) bool { return rule.Kind() == "agent_project" }), true
	}
	return nil, false
}

func labelOf(dir, name string) string {
	if dir == "." {
		dir = ""
	}
	return "//" + dir + ":" + name
}
