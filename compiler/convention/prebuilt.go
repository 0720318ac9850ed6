package convention

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// PrebuiltFiles expands the project's or a server's `files`: project-relative files, folders or globs.
// They are often another tool's output, so they ship even where git ignores them.
func PrebuiltFiles(fsys fs.FS, project string, patterns []string) ([]string, error) {
	inProject, err := fs.Sub(fsys, project)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, pattern := range patterns {
		clean := path.Clean(pattern)
		if !fs.ValidPath(clean) || clean == "." {
			return nil, fmt.Errorf("%q is not a path inside the project", pattern)
		}
		if info, err := fs.Stat(inProject, clean); err == nil && info.IsDir() {
			clean += "/**"
		}
		matches, err := doublestar.Glob(inProject, clean, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			return nil, fmt.Errorf("%q: %w", pattern, err)
		}
		matches = slices.DeleteFunc(matches, isBuildFile)
		if len(matches) == 0 {
			return nil, fmt.Errorf("%q matches no file", pattern)
		}
		files = append(files, matches...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func isBuildFile(file string) bool {
	return path.Base(file) == "BUILD" || path.Base(file) == "BUILD.bazel"
}
