package imports

import (
	"errors"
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
}

// A search answers one question.
type search struct {
	*Resolver
	Options
	specifier    string
	declarations bool // declaration files count
	hops         int  // redirections followed
	via          []string
	linked       bool
	conditional  bool
	linkName     string // the workspace package that was entered,
	linkDir      string // and the directory whose node_modules links to it
}

// Resolve returns what specifier names when from imports it. Errors are of
// type *Error.
func (r *Resolver) Resolve(from Module, specifier string, how Options) (Resolution, error) {
	dir := r.directory(from)
	q := question{dir, specifier, strings.Join(how.Conditions, ","), how.Browser, how.Require, how.CSS, how.TypeOnly, how.Declared}
	return r.resolutions.get(q, func() (Resolution, error) {
		s := &search{Resolver: r, Options: how, specifier: specifier}
		found, err := s.run(dir)
		// A value import of a lone declaration file is how types were imported
		// before `import type`; the compiler drops it.
		if isMissing(err) && (how.TypeOnly || isRelative(specifier)) {
			s = &search{Resolver: r, Options: how, specifier: specifier, declarations: true}
			if types, typesErr := s.run(dir); typesErr == nil {
				return types, nil
			}
		}
		return found, err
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
	if !s.Browser && isBuiltin(specifier) {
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
	case isBuiltin(specifier) && s.TypeOnly:
		return Resolution{Kind: Builtin, Name: specifier}, nil
	case isBuiltin(specifier):
		return Resolution{}, errorf(CodeBrowserBuiltin, "%q is a Node module, and an App runs in a browser", specifier).
			hint("move that code into a tool, and call the tool from the App")
	case !errors.Is(aliasErr, errNoAlias):
		return Resolution{}, aliasErr
	}
	return Resolution{}, err
}

func (s *search) relative(dir, specifier string) (Resolution, error) {
	name := path.Join(dir, specifier)
	if base := path.Base(specifier); base == "." || base == ".." || strings.HasSuffix(specifier, "/") {
		return s.finish(name, s.asDirectory)
	}
	return s.finish(name, s.asFileOrDirectory)
}

// finish turns the file that probe finds for name into a resolution.
func (s *search) finish(name string, probe func(string) (string, error)) (Resolution, error) {
	file, err := probe(name)
	if err != nil {
		return Resolution{}, err
	}
	if file == "" {
		return Resolution{}, s.missingFile(name)
	}
	m, err := s.module(file)
	return Resolution{Module: m}, err
}
