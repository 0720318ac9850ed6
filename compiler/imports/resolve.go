package imports

import (
	"errors"
	"io/fs"
	"net/url"
	"path"
	"strings"
)

// Options says how a specifier is used.
type Options struct {
	// Browser resolves for an App: the browser condition and field apply, and
	// Node's built-in modules do not exist.
	Browser bool
	// Require is set for require(), and CSS for a specifier in a style sheet.
	Require, CSS bool
	// TypeOnly accepts declaration files and @types packages too.
	TypeOnly bool
	// Conditions are more export conditions, such as react-server.
	Conditions []string
	// Declared stops at third-party packages, which then need not be installed:
	// one that a package.json lists is a Dependency.
	Declared bool
}

// A ResolutionKind is what a specifier turned out to name.
type ResolutionKind uint8

// The kinds of resolution.
const (
	Resolved   ResolutionKind = iota // a file, given by Module
	Builtin                          // one of Node's modules, given by Name
	Supplied                         // a module that the compiler provides
	External                         // a URL or an absolute path, left as written
	Empty                            // switched off by a browser field
	Dependency                       // a third-party package, with Options.Declared
)

// A Resolution is where a specifier leads.
type Resolution struct {
	Kind   ResolutionKind
	Module Module
	// Name is the specifier of a Builtin or Supplied module, which an imports
	// map may have led to, or the name of a Dependency. With Options.Declared
	// it also names the workspace package that a file was found in.
	Name string
	// DeclaredIn is the directory whose package.json lists that package.
	DeclaredIn string
	// Via lists the first-party files that led to the answer, such as a
	// workspace package's package.json, beside those in the importer's Settings.
	Via []string
	// Linked is set when the way to a first-party file went through a symbolic
	// link other than a package's.
	Linked bool
	// Conditional is set when another platform or other conditions might give
	// another answer.
	Conditional bool
}

// A question is all that a resolution depends on.
type question struct {
	dir, specifier, conditions                string
	browser, require, css, typeOnly, declared bool
	project                                   *tsconfig
}

// A search answers one question.
type search struct {
	*Resolver
	Options
	attempt
	project     *tsconfig // the importer's
	specifier   string
	hops        int // redirections followed
	via         []string
	redirected  bool // by imports to a package, which Node then finds by the rules of import
	linked      bool
	conditional bool
	linkName    string // the workspace package that was entered,
	linkDir     string // and the directory whose node_modules links to it
}

// An attempt is one way to look for a module. The first that finds one decides.
type attempt struct {
	// asNode guesses only what Node would in an installed package.
	asNode bool
	// fallback adds the rules that apply only to an import which resolves in no other way, so that
	// they change neither a working project's modules nor its content hashes.
	fallback bool
	// declarations lets declaration files count.
	declarations bool
}

var attempts = []attempt{{asNode: true}, {}, {declarations: true}, {fallback: true}, {fallback: true, declarations: true}}

func (a attempt) suits(specifier string, how Options) bool {
	switch {
	case a.asNode:
		return !how.Browser && !how.CSS && !how.Declared
	case a.declarations:
		// A value import of a lone declaration file is how types were imported
		// before `import type`; the compiler drops it.
		return how.TypeOnly || isRelative(specifier)
	}
	return true
}

// Resolve returns what specifier names when from imports it. Errors are of
// type *Error.
func (r *Resolver) Resolve(from Module, specifier string, how Options) (Resolution, error) {
	dir := r.directory(from)
	project := noTSConfig
	if nearest, err := r.tsconfigFor(dir); err == nil { // whatever needs the file reports it
		project = nearest.governing(from.File)
	}
	q := question{dir, specifier, strings.Join(how.Conditions, ","), how.Browser, how.Require, how.CSS, how.TypeOnly, how.Declared, project}
	return r.resolutions.Get(r.about(from.Package), q, func(r *Resolver) (Resolution, error) {
		var failure error
		for _, next := range attempts {
			if !next.suits(specifier, how) {
				continue
			}
			s := &search{Resolver: r, Options: how, attempt: next, project: project, specifier: specifier}
			found, err := s.run(dir)
			switch {
			case err == nil, failure == nil && !isMissing(err):
				return found, err
			case isMissing(err) && !next.asNode && !next.declarations:
				failure = err
			}
		}
		return Resolution{}, failure
	})
}

func (s *search) run(dir string) (Resolution, error) {
	found, err := s.start(dir)
	if err != nil {
		return Resolution{}, err
	}
	if found.Kind == Resolved {
		found, err = s.browserFile(found)
	}
	found.Via, found.Linked = s.via, s.linked
	found.Conditional = s.conditional || len(s.via) > 0 || found.Kind == Builtin && !strings.HasPrefix(found.Name, "node:")
	if found.Kind == Resolved {
		found.Name, found.DeclaredIn = s.linkName, s.linkDir
	}
	return found, err
}

func (s *search) start(dir string) (Resolution, error) {
	specifier := s.specifier
	if isURL(specifier) || path.IsAbs(specifier) || s.CSS && strings.HasPrefix(specifier, "#") {
		return Resolution{Kind: External}, nil
	}
	if s.CSS {
		// In a style sheet a specifier is a URL, so a bare one is relative first.
		if parsed, err := url.Parse(specifier); err == nil && parsed.Path != "" {
			specifier = parsed.Path
		}
		if found, err := s.relative(dir, specifier); !isMissing(err) {
			return found, err
		}
		specifier = strings.TrimPrefix(specifier, "~")
	}
	return s.resolve(dir, specifier)
}

func (s *search) resolve(dir, specifier string) (Resolution, error) {
	if isRelative(specifier) {
		return s.relative(dir, specifier)
	}
	if IsSupplied(specifier) {
		return Resolution{Kind: Supplied, Name: specifier}, nil
	}
	if !s.Browser && IsBuiltin(specifier) {
		return Resolution{Kind: Builtin, Name: specifier}, nil
	}
	if s.hops++; s.hops > 16 {
		return Resolution{}, errorf(CodeInvalidManifest, "%q is redirected in a circle", s.specifier).
			hint("correct the imports or browser field of the package.json")
	}
	scope, err := s.scope(dir)
	if err != nil {
		return Resolution{}, err
	}
	if found, mapped, err := s.browserModule(scope, specifier); mapped {
		return found, err
	}
	found, aliasErr := s.alias(dir, specifier)
	if !isMissing(aliasErr) {
		return found, aliasErr
	}
	if strings.HasPrefix(specifier, "#") {
		found, err = s.subpathImport(scope, specifier)
	} else {
		found, err = s.bare(dir, scope, specifier)
	}
	switch {
	case !isMissing(err):
		return found, err
	case IsBuiltin(specifier) && s.TypeOnly:
		return Resolution{Kind: Builtin, Name: specifier}, nil
	case IsBuiltin(specifier):
		return Resolution{}, errorf(CodeBrowserBuiltin, "%q is a Node module, and an App runs in a browser", specifier).
			hint("move that code into a tool, and call the tool from the App")
	case !errors.Is(aliasErr, errNoAlias):
		return Resolution{}, aliasErr
	}
	return Resolution{}, s.orUnmapped(dir, specifier, err)
}

func (s *search) relative(dir, specifier string) (Resolution, error) {
	name, probe := path.Join(dir, specifier), s.asFileOrDirectory
	if base := path.Base(specifier); base == "." || base == ".." || strings.HasSuffix(specifier, "/") {
		probe = s.asDirectory
	}
	if s.asNode && !s.Require && s.packageDir(name) != "" {
		probe = func(string) (string, error) { return s.firstFile(path.Join(dir, decoded(specifier)), "") }
	}
	return s.finish(name, func(name string) (string, error) {
		names := []string{name}
		if s.fallback && !s.Require {
			names = append(names, path.Join(dir, decoded(specifier)))
		}
		if s.fallback && s.packageDir(name) == "" {
			names = append(names, s.project.inRootDirs(name)...)
		}
		return firstOf(probe, names...)
	})
}

// decoded reads a path as the URL that it is in an import or in a package.json's target.
func decoded(name string) string {
	if plain, err := url.PathUnescape(name); err == nil && strings.Count(plain, "/") == strings.Count(name, "/") {
		return plain
	}
	return name
}

// finish turns the file that probe finds for name into a resolution.
func (s *search) finish(name string, probe func(string) (string, error)) (Resolution, error) {
	file, err := probe(name)
	if err != nil {
		return Resolution{}, err
	}
	if file == "" && s.asNode {
		return Resolution{}, fs.ErrNotExist // the next attempt says why
	}
	if file == "" {
		return Resolution{}, s.missingFile(name)
	}
	m, err := s.module(file)
	return Resolution{Module: m}, err
}
