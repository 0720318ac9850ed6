package convention

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
)

// TestFiles lists a project's test modules, wherever in its directory they are. It leaves out what
// git ignores, hidden folders, installed packages, the build, and the projects that lie inside this one.
func TestFiles(fsys fs.FS, project string) ([]string, diag.List) {
	files, problems := walk(fsys, project, ".", func(name string, isDir bool, depth int) bool {
		if isDir {
			return !strings.HasPrefix(name, ".") && name != "node_modules" && (depth > 0 || name != "dist")
		}
		return !strings.HasPrefix(name, ".") && (IsTest(name) || name == ConfigFile && depth > 0)
	})
	var nested []string
	for _, file := range files {
		if path.Base(file) == ConfigFile {
			nested = append(nested, path.Dir(file)+"/")
		}
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return slices.ContainsFunc(nested, func(dir string) bool { return strings.HasPrefix(file, dir) })
	}), problems
}
