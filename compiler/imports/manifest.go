package imports

import (
	"cmp"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Package is an installed npm package. A Resolver gives one pointer for each
// installed copy.
type Package struct {
	Name, Version string
	// Dir is its directory in the Resolver's file system, with links followed.
	Dir string
	// License is what its package.json states, if anything. It is usually an SPDX expression.
	License string
	// Each of these maps a package's name to the range of versions wanted.
	Dependencies, OptionalDependencies, PeerDependencies map[string]string
}

// A manifest is a package.json.
type manifest struct {
	dir    string
	fields *object
}

func (m *manifest) file() string { return path.Join(m.dir, "package.json") }

// manifest returns the package.json in dir, or nil.
func (r *Resolver) manifest(dir string) (*manifest, error) {
	return r.manifests.Get(r, dir, func(r *Resolver) (*manifest, error) {
		m := &manifest{dir: dir}
		if found, err := r.stat(m.file()); !found.isFile() {
			return nil, err
		}
		text, err := r.readText(m.file(), MaxFileSize)
		if err != nil {
			return nil, err
		}
		fields, invalid := parseObject(CodeInvalidManifest, r.display(m.file()), text)
		if invalid != nil {
			return nil, invalid.hint("correct the file; as in Node, it may hold no comments or trailing commas")
		}
		m.fields = fields
		return m, nil
	})
}

// scope returns the package.json that governs the files of dir, or nil.
func (r *Resolver) scope(dir string) (*manifest, error) {
	return r.scopes.Get(r, dir, func(r *Resolver) (*manifest, error) {
		if path.Base(dir) == "node_modules" {
			return nil, nil
		}
		m, err := r.manifest(dir)
		if m != nil || err != nil || dir == path.Dir(dir) {
			return m, err
		}
		return r.scope(path.Dir(dir))
	})
}

func (r *Resolver) packageAt(dir string) (*Package, error) {
	return r.packages.Get(r, dir, func(r *Resolver) (*Package, error) {
		m, err := r.manifest(dir)
		if err != nil {
			return nil, err
		}
		var fields *object
		if m != nil {
			fields = m.fields
		}
		return &Package{
			Name:                 cmp.Or(fields.text("name"), folderName(dir)),
			Version:              cmp.Or(fields.text("version"), "0.0.0"),
			Dir:                  dir,
			License:              cmp.Or(licenseIn(fields, "license"), licenseIn(fields, "licenses")),
			Dependencies:         fields.object("dependencies").strings(),
			OptionalDependencies: fields.object("optionalDependencies").strings(),
			PeerDependencies:     fields.object("peerDependencies").strings(),
		}, nil
	})
}

// licenseIn also reads npm's old forms: an object with a type, and a list, of which the user may choose any.
func licenseIn(fields *object, key string) string {
	value, _ := fields.get(key)
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var names []string
	for _, item := range items {
		name, _ := item.(string)
		if old, isObject := item.(*object); isObject {
			name = cmp.Or(old.text("type"), old.text("name"), old.text("url"))
		}
		if name != "" {
			names = append(names, name)
		}
	}
	if len(names) > 1 {
		return "(" + strings.Join(names, " OR ") + ")"
	}
	return strings.Join(names, "")
}

var dependencySections = []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}

// declares returns the range under which the manifest lists a dependency.
func (m *manifest) declares(name string) (string, bool) {
	for _, section := range dependencySections {
		if wanted, ok := field[string](m.fields.object(section), name); ok {
			return wanted, true
		}
	}
	return "", false
}

func (m *manifest) sideEffectFree(file string) bool {
	switch value, _ := m.fields.get("sideEffects"); value := value.(type) {
	case bool:
		return !value
	case []any:
		for _, pattern := range m.fields.list("sideEffects") {
			if !strings.Contains(pattern, "/") {
				pattern = "**/" + pattern
			}
			if doublestar.MatchUnvalidated(path.Clean(pattern), strings.TrimPrefix(file, m.dir+"/")) {
				return false
			}
		}
		return true
	}
	return false
}

// folderName returns the name under which a package is installed.
func folderName(dir string) string {
	if scope := path.Base(path.Dir(dir)); strings.HasPrefix(scope, "@") {
		return scope + "/" + path.Base(dir)
	}
	return path.Base(dir)
}
