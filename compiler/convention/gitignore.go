package convention

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreRule is one line of a .gitignore file in dir.
type ignoreRule struct {
	dir     string
	glob    string
	negated bool
	dirOnly bool
}

// ignores holds the rules in force in a directory. The last that matches decides.
type ignores []ignoreRule

// inheritedIgnores reads the rules above dir, from the top of the repository, or from the project if it
// is in none. The user's own ignore files are left out: they would make builds differ between people.
func inheritedIgnores(fsys fs.FS, project, dir string) ignores {
	top := project
	for above := project; ; above = path.Dir(above) {
		if _, err := fs.Stat(fsys, path.Join(above, ".git")); err == nil {
			top = above
			break
		}
		if above == "." {
			break
		}
	}
	var dirs []string
	for dir != top && dir != path.Dir(dir) {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	var rules ignores
	for _, above := range slices.Backward(dirs) {
		rules = rules.with(fsys, above)
	}
	return rules
}

// braces are literal to git, and alternatives to doublestar.
var braces = strings.NewReplacer("{", `\{`, "}", `\}`)

// with adds the rules of dir's .gitignore, if it has one.
func (rules ignores) with(fsys fs.FS, dir string) ignores {
	text, err := fs.ReadFile(fsys, path.Join(dir, ".gitignore"))
	if err != nil {
		return rules
	}
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{dir: dir}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.dirOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // To git, this is what a directory holds and not the directory.
		}
		rule.glob = braces.Replace(strings.TrimPrefix(line, "/"))
		rules = append(rules, rule)
	}
	return rules
}

func (rules ignores) match(name string, isDir bool) bool {
	for _, rule := range slices.Backward(rules) {
		if (isDir || !rule.dirOnly) && doublestar.MatchUnvalidated(rule.glob, strings.TrimPrefix(name, rule.dir+"/")) {
			return !rule.negated
		}
	}
	return false
}
