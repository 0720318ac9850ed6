package imports

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
)

// exports returns the exports field as a map from subpaths, or nil.
func (m *manifest) exports() *object {
	value, _ := m.fields.get("exports")
	if value == nil {
		return nil
	}
	if o, ok := value.(*object); ok && (len(o.keys) == 0 || strings.HasPrefix(o.keys[0], ".")) {
		return o
	}
	return &object{keys: []string{"."}, values: map[string]any{".": value}}
}

// exported resolves a subpath through a package's exports, for an importer in dir.
func (s *search) exported(dir string, m *manifest, subpath string) (Resolution, error) {
	exports := m.exports()
	target, err := s.mapped(dir, exports, subpath)
	if err != nil {
		return Resolution{}, err
	}
	if strings.HasPrefix(target, "./") {
		return s.target(m, target)
	}
	name := m.fields.text("name")
	e := errorf(CodeNotExported, "cannot resolve %q: the package %s does not export %q", s.specifier, name, subpath)
	if _, listed := exports.get(subpath); listed {
		return Resolution{}, e.hint("its exports offer that path only under other conditions; check whether it supports this platform and kind of import")
	}
	if nearest, ok := diag.Nearest(subpath, exports.keys); ok {
		return Resolution{}, e.hint("did you mean %q?", path.Join(name, nearest))
	}
	return Resolution{}, e.hint("import a path that the exports field of its package.json lists")
}

// subpathImport resolves a #specifier through the importer's package.json.
func (s *search) subpathImport(scope *manifest, specifier string) (Resolution, error) {
	if scope != nil {
		target, err := s.mapped(scope.dir, scope.fields.object("imports"), specifier)
		switch {
		case err != nil:
			return Resolution{}, err
		case strings.HasPrefix(target, "./"):
			return s.target(scope, target)
		case target != "" && !isRelative(target):
			s.redirected = true
			return s.resolve(scope.dir, target)
		}
	}
	return Resolution{}, errorf(CodeUnresolved, "cannot resolve %q: no entry of the package.json's imports matches it", s.specifier).
		hint(`add it to the imports field, with a target that starts with "./"`)
}

func (s *search) target(m *manifest, target string) (Resolution, error) {
	if slices.Contains(strings.Split(decoded(target), "/"), "..") {
		return Resolution{}, errorf(CodeNotExported, "cannot resolve %q: its target %q leaves the package", s.specifier, target).
			hint("keep the targets of exports and imports inside their package")
	}
	// Node wants the exact file. Source is written for bundlers too, which add
	// an extension to what a pattern such as "./src/*" gives.
	return s.finish(path.Join(m.dir, target), func(name string) (string, error) {
		if s.asNode && s.packageDir(name) != "" {
			return s.firstFile(path.Join(m.dir, decoded(target)), "")
		}
		if file, err := s.asFileOrDirectory(name); file != "" || err != nil || !s.fallback {
			return file, err
		}
		if file, err := s.asExact(path.Join(m.dir, decoded(target))); file != "" || err != nil {
			return file, err
		}
		return s.sourceOf(m, name)
	})
}

// mapped returns the target that an exports or imports map gives key, or "".
func (s *search) mapped(importer string, table *object, key string) (string, error) {
	pattern, star, ok := bestPattern(table, key)
	if !ok {
		return "", nil
	}
	config, err := s.tsconfigAt(importer)
	if err != nil {
		return "", err
	}
	target, _ := s.choose(table.values[pattern], config.conditions, strings.HasPrefix(key, "#"))
	if strings.Contains(pattern, "*") {
		target = strings.ReplaceAll(target, "*", star)
	}
	return target, nil
}

// bestPattern finds the key that matches name: itself, or else the pattern with
// the longest text before its *, and then the longest in all.
func bestPattern(table *object, name string) (pattern, star string, ok bool) {
	_, exact := table.get(name)
	if exact && !strings.HasSuffix(name, "/") || table == nil {
		return name, "", exact
	}
	pattern = name
	longest := -1
	for _, key := range table.keys {
		prefix, suffix, wild := strings.Cut(key, "*")
		if !wild || strings.Contains(suffix, "*") || len(name) < len(key) || !strings.HasPrefix(name, prefix) || !strings.HasSuffix(name, suffix) {
			continue
		}
		if len(prefix) > longest || len(prefix) == longest && len(key) > len(pattern) {
			longest, pattern, star = len(prefix), key, name[len(prefix):len(name)-len(suffix)]
		}
	}
	return pattern, star, longest >= 0 || exact
}

// choose follows conditions to a target. A null target gives "" with decided set. toPackage says that the target may be
// a package, which only `imports` allows.
func (s *search) choose(value any, custom []string, toPackage bool) (target string, decided bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case []any:
		invalid := ""
		for _, option := range value {
			target, _ := s.choose(option, custom, toPackage)
			if isValidTarget(target, toPackage) {
				return target, true
			}
			invalid = cmp.Or(invalid, target)
		}
		return invalid, invalid != ""
	case *object:
		s.conditional = true
		for _, condition := range value.keys {
			if !s.holds(condition) && !slices.Contains(custom, condition) {
				continue
			}
			if target, decided := s.choose(value.values[condition], custom, toPackage); decided {
				return target, true
			}
		}
		return "", false
	}
	return "", true
}

// isValidTarget is false for what Node passes over in an array of targets.
func isValidTarget(target string, toPackage bool) bool {
	inside, ok := strings.CutPrefix(target, "./")
	if !ok {
		isURL := strings.Contains(target, ":") && !IsBuiltin(target)
		return toPackage && target != "" && !isRelative(target) && !path.IsAbs(target) && !isURL
	}
	return !slices.ContainsFunc(strings.Split(strings.ToLower(decoded(inside)), "/"), func(segment string) bool {
		return segment == "." || segment == ".." || segment == "node_modules"
	})
}

func (s *search) holds(condition string) bool {
	switch condition {
	case "default":
		return true
	case "import":
		return !s.Require
	case "require":
		return s.Require
	case "node":
		return !s.Browser
	case "browser", "module":
		return s.Browser
	case "style":
		return s.CSS
	case "types":
		return s.declarations
	}
	if s.fallback && (condition == "module-sync" || condition == "node-addons" && !s.Browser) {
		return true
	}
	return slices.Contains(s.Conditions, condition)
}
