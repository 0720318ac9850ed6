package imports

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

// orUnmapped rewords the error for a missing package, where the specifier is or may be an alias that
// tsconfig.json does not map. Installing an alias would fetch a stranger's package.
func (s *search) orUnmapped(dir, specifier string, err error) error {
	var missing *Error
	if !errors.As(err, &missing) || missing.Code != CodeMissingPackage || s.packageDir(dir+"/.") != "" {
		return err
	}
	if m, _, _ := s.declaring(dir, missing.Package); m != nil {
		return err
	}
	config, home := "a tsconfig.json", s.root
	if s.project.file != "" {
		config, home = s.display(s.project.file), s.project.dir
	}
	unmapped := errorf(CodeUnresolved, "cannot resolve %q: it is no dependency, and no alias in %s matches it", specifier, config)
	if outer := s.outerMapping(specifier); outer != "" {
		return unmapped.hint("%s has this alias, and does not apply here: name it in `extends`, or copy the alias to `compilerOptions.paths`", s.display(outer))
	}
	if entry := s.likelyMapping(home, specifier); entry != "" {
		return unmapped.hint("add the alias to `compilerOptions.paths` in %s:\n%s", config, entry)
	}
	switch {
	case !strings.HasPrefix(specifier, "@") || s.project.file == "":
		return err
	case s.project.paths == nil && len(s.project.options) == 0:
		return unmapped.hint("%s sets no options: if this is an alias, restore its `compilerOptions.paths`; if it is a package, list it in package.json", config)
	}
	return missing.hint("if it is an alias, add it to `compilerOptions.paths` in %s; if it is a package, %s", config, missing.Hint)
}

// outerMapping finds a tsconfig.json above the importer's own that maps the specifier.
func (s *search) outerMapping(specifier string) string {
	for config := s.project; config.file != "" && config.dir != path.Dir(config.dir); {
		var err error
		if config, err = s.tsconfigFor(path.Dir(config.dir)); err != nil {
			break
		}
		if pattern, _, matched := bestPattern(config.paths, specifier); matched && pattern != "*" {
			return config.file
		}
	}
	return ""
}

// likelyMapping gives the entry of `paths` under which the specifier would name a file in home, or "".
func (s *search) likelyMapping(home, specifier string) string {
	first, rest, nested := strings.Cut(specifier, "/")
	if !nested {
		return ""
	}
	for _, parent := range []string{"src", "."} {
		folder := path.Join(parent, strings.TrimPrefix(first, "@"))
		if file, _ := s.asFileOrDirectory(path.Join(home, folder, rest)); file != "" {
			if s.project.baseURL != "" && s.project.baseURL != home {
				return fmt.Sprintf("%q, for %s as seen from `baseUrl`", first+"/*", s.display(path.Join(home, folder)))
			}
			return fmt.Sprintf("%q: [%q]", first+"/*", "./"+path.Join(folder, "*"))
		}
	}
	return ""
}
