package imports

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// errNoAlias says that the tsconfig.json has no alias for a specifier.
var errNoAlias = fmt.Errorf("no alias: %w", fs.ErrNotExist)

// alias resolves a bare specifier through paths and baseUrl.
func (s *search) alias(dir, specifier string) (Resolution, error) {
	config, err := s.tsconfigAt(dir)
	if err != nil {
		return Resolution{}, err
	}
	var candidates []string
	pattern, star, matched := bestPattern(config.paths, specifier)
	for _, target := range config.paths.list(pattern) {
		base := config.pathsDir
		if config.baseURL != "" {
			base = config.baseURL
		}
		candidates = append(candidates, config.join(base, strings.Replace(target, "*", star, 1)))
	}
	if !matched && config.baseURL != "" {
		candidates = append(candidates, path.Join(config.baseURL, specifier))
	}
	for _, name := range candidates {
		if s.Declared && s.packageDir(name+"/.") != "" {
			continue
		}
		if file, err := s.asFileOrDirectory(name); file != "" || err != nil {
			return s.finish(name, s.asFileOrDirectory)
		}
	}
	if matched && pattern != "*" && len(candidates) > 0 && !IsDeclaration(candidates[0]) {
		return Resolution{}, s.missingFile(candidates[0])
	}
	return Resolution{}, errNoAlias
}

// tsconfigAt returns the project whose aliases and conditions apply in dir.
func (s *search) tsconfigAt(dir string) (*tsconfig, error) {
	config, err := s.tsconfigFor(dir)
	if s.fallback && err == nil && slices.Contains(config.references, s.project) {
		return s.project, nil
	}
	return config, err
}
