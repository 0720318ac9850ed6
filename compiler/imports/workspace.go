package imports

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/routec/routec/compiler/diag"
)

// A workspace is the packages that an npm or pnpm monorepo holds as source.
type workspace struct {
	definition string              // the file that lists them
	members    map[string][]string // name to directories
}

// workspacePackage returns the directory of a first-party package that dir can
// import by name, or "".
func (s *search) workspacePackage(dir, name string) (string, error) {
	if s.packageDir(dir+"/.") != "" {
		return "", nil
	}
	declarer, wanted, err := s.declaring(dir, name)
	if err != nil {
		return "", err
	}
	protocol, location, _ := strings.Cut(wanted, ":")
	if protocol == "file" || protocol == "link" || protocol == "workspace" && isRelative(location) {
		found, err := s.stat(path.Join(declarer.dir, location))
		if !found.dir {
			return "", err // a tarball is installed like any package
		}
		s.linkName, s.linkDir = name, declarer.dir
		return found.real, nil
	}
	member := name
	if alias, _, versioned := strings.Cut(location[min(1, len(location)):], "@"); protocol == "workspace" && versioned {
		member = location[:1] + alias
	}
	w, err := s.workspaceAt(dir)
	if w == nil || len(w.members[member]) == 0 {
		return "", err
	}
	// pnpm takes a plain range from the registry, even when a member has the name.
	if declarer != nil && protocol != "workspace" && path.Ext(w.definition) == ".yaml" {
		return "", nil
	}
	homes := w.members[member]
	if len(homes) > 1 {
		return "", errorf(CodeAmbiguous, "%q is ambiguous: both %s and %s are called %s", s.specifier, s.display(homes[0]), s.display(homes[1]), name).
			hint("rename one of the two packages")
	}
	s.linkName, s.linkDir = name, path.Dir(w.definition)
	if declarer != nil {
		s.linkDir = declarer.dir
	}
	return homes[0], nil
}

// workspaceAt returns the nearest workspace at or above dir, or nil.
func (r *Resolver) workspaceAt(dir string) (*workspace, error) {
	return r.workspaces.Get(r, dir, func(r *Resolver) (*workspace, error) {
		definition, patterns, err := r.workspacePatterns(dir)
		switch {
		case err != nil || len(patterns) == 0 && dir == path.Dir(dir):
			return nil, err
		case len(patterns) == 0:
			return r.workspaceAt(path.Dir(dir))
		}
		w := &workspace{definition: definition, members: map[string][]string{}}
		for _, home := range r.memberDirectories(dir, patterns) {
			m, err := r.manifest(home)
			if err != nil {
				return nil, err
			}
			if m != nil {
				name := m.fields.text("name")
				w.members[name] = append(w.members[name], home)
			}
		}
		return w, nil
	})
}

func (r *Resolver) workspacePatterns(dir string) (definition string, patterns []string, err error) {
	if pnpm := path.Join(dir, "pnpm-workspace.yaml"); r.exists(pnpm) {
		text, err := r.readText(pnpm, MaxSourceSize)
		if err != nil {
			return "", nil, err
		}
		var file struct{ Packages []string }
		if err := yaml.Unmarshal(text, &file); err != nil {
			return "", nil, errorf(CodeInvalidManifest, "%v", err).in(diag.InFile(r.display(pnpm))).hint("correct the file")
		}
		return pnpm, file.Packages, nil
	}
	m, err := r.manifest(dir)
	if m == nil {
		return "", nil, err
	}
	return m.file(), append(m.fields.list("workspaces"), m.fields.object("workspaces").list("packages")...), nil
}

func (r *Resolver) memberDirectories(root string, patterns []string) []string {
	var dirs []string
	for _, pattern := range patterns {
		if !strings.HasPrefix(pattern, "!") {
			dirs = r.expand(root, strings.Split(path.Clean(pattern), "/"), dirs)
		}
	}
	for _, pattern := range patterns {
		if excluded, ok := strings.CutPrefix(pattern, "!"); ok {
			dirs = slices.DeleteFunc(dirs, func(dir string) bool {
				return doublestar.MatchUnvalidated(path.Clean(excluded), strings.TrimPrefix(dir, root+"/"))
			})
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// expand appends the directories under dir that match a glob's segments. Unlike
// a plain glob it stays out of node_modules, hidden directories and links.
func (r *Resolver) expand(dir string, segments, dirs []string) []string {
	if len(segments) == 0 {
		return append(dirs, dir)
	}
	segment, rest := segments[0], segments[1:]
	if !strings.ContainsAny(segment, "*?[{") {
		return r.expand(path.Join(dir, segment), rest, dirs)
	}
	if segment == "**" {
		dirs = r.expand(dir, rest, dirs)
		rest = segments
	}
	entries, _ := fs.ReadDir(r.fsys, dir)
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && name != "node_modules" && name[0] != '.' && doublestar.MatchUnvalidated(segment, name) {
			dirs = r.expand(path.Join(dir, name), rest, dirs)
		}
	}
	return dirs
}
