package imports

import (
	"io/fs"
	"path"
	"strings"
)

// Package returns the package that from gets when it imports name. That may be
// a workspace package, whose modules are first-party all the same.
func (r *Resolver) Package(from Module, name string) (*Package, error) {
	s := &search{Resolver: r, specifier: name}
	dir, err := s.locate(r.directory(from), name)
	if err != nil {
		return nil, err
	}
	return r.packageAt(dir)
}

// Declaration returns the directory whose package.json gives from the package
// called name, which need not be installed. For a workspace package that nobody
// lists, that is the top of the workspace.
func (r *Resolver) Declaration(from Module, name string) (string, error) {
	s := &search{Resolver: r, Options: Options{Declared: true}, specifier: name}
	if home, err := s.workspacePackage(r.directory(from), name); home != "" || err != nil {
		return s.linkDir, err
	}
	found, err := s.dependency(r.directory(from), name)
	return found.DeclaredIn, err
}

// bare resolves a specifier that starts with a package's name.
func (s *search) bare(dir string, scope *manifest, specifier string) (Resolution, error) {
	name, subpath := SplitPackage(specifier)
	if !isPackageName(name) {
		return Resolution{}, errorf(CodeUnresolved, "cannot resolve %q: it is neither a relative path nor a package", s.specifier).
			hint("if it is an alias, add it to compilerOptions.paths in tsconfig.json")
	}
	if scope != nil && scope.fields.text("name") == name && scope.exports() != nil {
		return s.exported(dir, scope, subpath)
	}
	found, err := s.inPackage(dir, name, subpath)
	if s.declarations && isMissing(err) {
		return s.inPackage(dir, TypesPackage(name), subpath)
	}
	if (s.asNode || s.fallback) && s.Require && !s.Declared && isMissing(err) {
		if found, err := s.anywhere(dir, name, subpath); !isMissing(err) {
			return found, err
		}
	}
	return found, err
}

// anywhere searches as require() does: it goes on past a package that lacks the file, and accepts a lone file in
// node_modules as a package.
func (s *search) anywhere(dir, name, subpath string) (Resolution, error) {
	for at := range ancestors(dir) {
		modules := path.Join(at, "node_modules")
		if m, _ := s.manifest(path.Join(modules, name)); m != nil && m.exports() != nil {
			return s.exported(dir, m, subpath)
		}
		if found, err := s.relative(modules, name+subpath[1:]); !isMissing(err) {
			return found, err
		}
	}
	return Resolution{}, fs.ErrNotExist
}

func (s *search) inPackage(dir, name, subpath string) (Resolution, error) {
	var home string
	var err error
	if s.Declared {
		home, err = s.workspacePackage(dir, name)
		if home == "" && err == nil {
			return s.dependency(dir, name)
		}
	} else {
		home, err = s.locate(dir, name)
	}
	if err != nil {
		return Resolution{}, err
	}
	m, err := s.manifest(home)
	if err != nil {
		return Resolution{}, err
	}
	if m != nil {
		s.consulted(m.file())
	}
	switch {
	case m != nil && m.exports() != nil:
		return s.exported(dir, m, subpath)
	case subpath == ".":
		return s.finish(home, s.asDirectory)
	}
	return s.relative(home, subpath)
}

// locate returns the real directory of a package. It looks in node_modules as
// Node does, then in the workspace, whose packages need no install.
func (s *search) locate(dir, name string) (string, error) {
	for at := range ancestors(dir) {
		found, err := s.stat(path.Join(at, "node_modules", name))
		if found.dir || err != nil {
			return found.real, err
		}
	}
	if home, err := s.workspacePackage(dir, name); home != "" || err != nil {
		return home, err
	}
	return "", s.missingPackage(dir, name)
}

// declaring returns the nearest package.json at or above dir that lists name.
func (r *Resolver) declaring(dir, name string) (*manifest, string, error) {
	for at := range ancestors(dir) {
		m, err := r.manifest(at)
		if err != nil {
			return nil, "", err
		}
		if m == nil {
			continue
		}
		if wanted, ok := m.declares(name); ok {
			return m, wanted, nil
		}
	}
	return nil, "", nil
}

func (s *search) dependency(dir, name string) (Resolution, error) {
	m, _, err := s.declaring(dir, name)
	if err != nil {
		return Resolution{}, err
	}
	if m == nil {
		return Resolution{}, s.missingPackage(dir, name)
	}
	return Resolution{Kind: Dependency, Name: name, DeclaredIn: m.dir}, nil
}

func (s *search) missingPackage(dir, name string) error {
	e := errorf(CodeMissingPackage, "cannot resolve %q: the package %s is not installed", s.specifier, name)
	if s.Declared {
		e = errorf(CodeMissingPackage, "cannot resolve %q: no package.json lists the package %s", s.specifier, name)
	}
	e.Package = name
	install, add := s.installer(dir)
	if m, _, _ := s.declaring(dir, name); m != nil {
		return e.hint("run `%s`", install)
	}
	return e.hint("run `%s %s`", add, name)
}

// AddCommand is the command that adds packages to the project, with the package manager that it uses.
func (r *Resolver) AddCommand(packages ...string) string {
	_, add := r.installer(r.root)
	return add + " " + strings.Join(packages, " ")
}

// installer returns the commands of the package manager that dir uses.
func (r *Resolver) installer(dir string) (install, add string) {
	for at := range ancestors(dir) {
		switch {
		case r.exists(path.Join(at, "package-lock.json")):
			return "npm install", "npm install"
		case r.exists(path.Join(at, "pnpm-lock.yaml")):
			return "pnpm install", "pnpm add"
		case r.exists(path.Join(at, "yarn.lock")):
			return "yarn install", "yarn add"
		}
	}
	return "npm install", "npm install"
}

// browserMap returns the replacements in a browser field, if they apply.
func (s *search) browserMap(scope *manifest) *object {
	if scope == nil {
		return nil
	}
	browser := scope.fields.object("browser")
	s.conditional = s.conditional || browser != nil
	if !s.Browser {
		return nil
	}
	return browser
}

// browserModule applies a browser field that replaces a package or built-in.
func (s *search) browserModule(scope *manifest, specifier string) (found Resolution, mapped bool, err error) {
	browser := s.browserMap(scope)
	replacement, _ := browser.get(specifier)
	if replacement == specifier {
		return Resolution{}, false, nil
	}
	return s.replace(scope, replacement)
}

// browserFile applies a browser field that replaces one of its package's files.
func (s *search) browserFile(found Resolution) (Resolution, error) {
	file := found.Module.File
	scope, err := s.scope(path.Dir(file))
	browser := s.browserMap(scope)
	if browser == nil {
		return found, err
	}
	for _, key := range browser.keys {
		if !isRelative(key) && !strings.Contains(key, ".") {
			continue
		}
		if named, _ := s.asFileOrDirectory(path.Join(scope.dir, key)); named != file {
			continue
		}
		if replaced, mapped, err := s.replace(scope, browser.values[key]); mapped {
			s.consulted(scope.file())
			s.consulted(file)
			return replaced, err
		}
	}
	return found, nil
}

func (s *search) replace(scope *manifest, replacement any) (found Resolution, mapped bool, err error) {
	if replacement == false {
		return Resolution{Kind: Empty}, true, nil
	}
	specifier, ok := replacement.(string)
	if !ok {
		return Resolution{}, false, nil
	}
	if found, err = s.resolve(scope.dir, specifier); isMissing(err) && !isRelative(specifier) {
		found, err = s.relative(scope.dir, specifier) // many packages leave out the ./
	}
	return found, true, err
}
