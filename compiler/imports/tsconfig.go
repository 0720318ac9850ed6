package imports

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/routec/routec/compiler/diag"
)

// Limits on tsconfig.json. The parser for JSON with comments recurses, so the
// size also bounds its stack.
const (
	maxTSConfigSize  = 256 << 10
	maxTSConfigFiles = 64
)

// Settings is what the files around a module say about how to compile it.
type Settings struct {
	// These come from compilerOptions. AssignFields is the opposite of
	// useDefineForClassFields.
	ExperimentalDecorators, AssignFields bool
	EmitDecoratorMetadata                bool
	JSXImportSource                      string
	// KeepsImports is set when tsc keeps an import whose names are all unused or types.
	KeepsImports bool
	// Project is the tsconfig.json that they come from, as a path in the file system.
	Project string
	// Files lists the first-party files that govern the module, as paths in the
	// file system: its package.json, its tsconfig.json, and what that extends or refers to.
	Files []string
	// Packages lists the packages that its tsconfig.json extends.
	Packages []Extended
}

// Extended is a package that a tsconfig.json extends.
type Extended struct {
	Name string
	// By is the tsconfig.json, as a path in the file system.
	By string
	// Missing is set when the package is not installed, so that the settings
	// lack whatever it holds.
	Missing error
	// Referenced is set when only a referenced project extends it.
	Referenced bool
}

// Settings returns the settings of a module. A tsconfig.json governs the
// first-party files in and below its directory, but for those that it leaves to a project in its references.
func (r *Resolver) Settings(m Module) (Settings, error) {
	dir := r.directory(m)
	nearest, err := r.tsconfigFor(dir)
	if err != nil {
		return Settings{}, err
	}
	config := nearest.governing(m.File)
	settings := Settings{
		ExperimentalDecorators: config.options["experimentalDecorators"] == true,
		AssignFields:           config.assignsFields(),
		EmitDecoratorMetadata:  config.options["emitDecoratorMetadata"] == true,
		KeepsImports:           config.options["verbatimModuleSyntax"] == true,
		Project:                config.file,
		Files:                  slices.Clip(nearest.files),
		Packages:               nearest.packages,
	}
	settings.JSXImportSource, _ = config.options["jsxImportSource"].(string)
	scope, err := r.scope(dir)
	if scope != nil && m.Package == nil {
		settings.Files = append(settings.Files, scope.file())
	}
	return settings, err
}

// A tsconfig is a tsconfig.json with everything it extends.
type tsconfig struct {
	file, dir  string
	options    map[string]any
	baseURL    string
	paths      *object
	pathsDir   string // of the file that gave paths
	conditions []string
	files      []string
	packages   []Extended
	loaded     int

	rootDirs        []string
	rootDir, outDir string
	// These are its files, include and exclude. Each is nil when it is not given.
	listed, include, exclude []string
	// referenced is its references, and references those of them that may govern a file in its place.
	referenced []string
	references []*tsconfig
}

func newTSConfig(file string) *tsconfig {
	return &tsconfig{file: file, dir: path.Dir(file), options: map[string]any{}}
}

var noTSConfig = &tsconfig{}

func (c *tsconfig) assignsFields() bool {
	if define, ok := c.options["useDefineForClassFields"].(bool); ok {
		return !define
	}
	target, _ := c.options["target"].(string)
	target = strings.ToLower(target)
	return target == "es5" || target == "es6" || strings.HasPrefix(target, "es20") && target < "es2022"
}

func (r *Resolver) tsconfigFor(dir string) (*tsconfig, error) {
	return r.tsconfigs.Get(r, dir, func(r *Resolver) (*tsconfig, error) {
		if r.packageDir(dir+"/.") != "" {
			return noTSConfig, nil
		}
		if file := r.tsconfigIn(dir); file != "" {
			return r.loadProject(file)
		}
		if dir == path.Dir(dir) {
			return noTSConfig, nil
		}
		return r.tsconfigFor(path.Dir(dir))
	})
}

func (r *Resolver) tsconfigIn(dir string) string {
	for _, name := range [...]string{"tsconfig.json", "jsconfig.json"} {
		if file := path.Join(dir, name); r.exists(file) {
			return file
		}
	}
	return ""
}

func (r *Resolver) nearestTSConfig(dir string) string {
	for at := range ancestors(dir) {
		if file := r.tsconfigIn(at); file != "" {
			return file
		}
	}
	return ""
}

func (r *Resolver) loadProject(file string) (*tsconfig, error) {
	config := newTSConfig(file)
	if err := r.loadTSConfig(config, file, nil); err != nil {
		return config, err
	}
	for _, reference := range r.addReferences(config, config, map[string]bool{file: true}, 0) {
		for _, name := range reference.files {
			if !slices.Contains(config.files, name) {
				config.files = append(config.files, name)
			}
		}
		for _, extended := range reference.packages {
			config.packages = append(config.packages, Extended{Name: extended.Name, By: extended.By, Referenced: true})
		}
	}
	return config, nil
}

// loadTSConfig applies file to config, after what file extends. Chain holds the
// files that led here.
func (r *Resolver) loadTSConfig(config *tsconfig, file string, chain []string) error {
	if config.loaded++; slices.Contains(chain, file) || config.loaded > maxTSConfigFiles {
		return errorf(CodeInvalidTSConfig, "extends runs in a circle, or through more than %d files", maxTSConfigFiles).
			in(diag.InFile(r.display(file))).hint("remove the extends that leads back to this file")
	}
	fields, err := r.readTSConfig(file)
	if err != nil {
		return err
	}
	if r.packageDir(file) == "" {
		config.files = append(config.files, file)
	}
	for _, specifier := range fields.list("extends") {
		base, err := r.extended(config, file, specifier)
		if base != "" {
			err = r.loadTSConfig(config, base, append(chain, file))
		}
		if err != nil {
			return err
		}
	}
	config.apply(fields.object("compilerOptions"), path.Dir(file))
	config.applySources(fields, path.Dir(file))
	return nil
}

func (c *tsconfig) applySources(fields *object, dir string) {
	for key, paths := range map[string]*[]string{"files": &c.listed, "include": &c.include, "exclude": &c.exclude} {
		if _, given := field[[]any](fields, key); given {
			*paths = c.joinAll(dir, fields.list(key))
		}
	}
	c.referenced = nil // references are not inherited
	references, _ := field[[]any](fields, "references")
	for _, item := range references {
		if reference, _ := item.(*object); reference.text("path") != "" {
			c.referenced = append(c.referenced, c.join(dir, reference.text("path")))
		}
	}
}

func (c *tsconfig) apply(options *object, dir string) {
	if options == nil {
		return
	}
	for key, value := range options.values {
		c.options[key] = value
		switch key {
		case "baseUrl":
			c.baseURL = c.directory(dir, value)
		case "rootDir":
			c.rootDir = c.directory(dir, value)
		case "outDir":
			c.outDir = c.directory(dir, value)
		case "rootDirs":
			c.rootDirs = c.joinAll(dir, options.list(key))
		case "paths":
			c.paths, c.pathsDir = options.object(key), dir
		case "customConditions":
			c.conditions = options.list(key)
		}
	}
}

// directory reads an option that names one, and gives "" for null.
func (c *tsconfig) directory(dir string, value any) string {
	if name, ok := value.(string); ok {
		return c.join(dir, name)
	}
	return ""
}

func (c *tsconfig) joinAll(dir string, names []string) []string {
	joined := make([]string, len(names))
	for i, name := range names {
		joined[i] = c.join(dir, name)
	}
	return joined
}

func (c *tsconfig) join(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "${configDir}"); ok {
		return path.Join(c.dir, rest)
	}
	return path.Join(dir, strings.ReplaceAll(name, `\`, "/"))
}

func (r *Resolver) readTSConfig(file string) (*object, error) {
	text, err := r.readText(file, maxTSConfigSize)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return nil, err
	}
	// The parser wants a final line comment to end, and blanks comments in place.
	text = append(text, '\n')
	standard, err := hujson.Standardize(bytes.Clone(text))
	if err != nil {
		return nil, tsconfigSyntax(r.display(file), text, err)
	}
	fields, invalid := parseObject(CodeInvalidTSConfig, r.display(file), standard)
	if invalid != nil {
		return nil, invalid.hint("correct the file")
	}
	return fields, nil
}

func tsconfigSyntax(name string, text []byte, err error) error {
	span := diag.InFile(name)
	var line, column int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column); scanErr == nil {
		offset := len(bytes.Join(bytes.SplitAfterN(text, []byte("\n"), line+1)[:line-1], nil)) + column - 1
		span = diag.SpanAt(name, text, min(offset, len(text)-1), 1)
		err = errors.Unwrap(err)
	}
	return errorf(CodeInvalidTSConfig, "invalid JSON: %v", err).in(span).hint("correct the file; comments and trailing commas are fine")
}

// extended returns the file that an extends entry names, or "" when that is in
// a package which is not installed.
func (r *Resolver) extended(config *tsconfig, file, specifier string) (string, error) {
	s := &search{Resolver: r, Options: Options{Require: true}, specifier: specifier}
	name := path.Join(path.Dir(file), specifier)
	if !isRelative(specifier) {
		pkg, subpath := SplitPackage(specifier)
		home, err := s.locate(path.Dir(file), pkg)
		if err != nil && !isMissing(err) {
			return "", err
		}
		if missing, ok := errors.AsType[*Error](err); ok {
			missing.Span = diag.InFile(r.display(file))
		}
		if r.packageDir(file) == "" {
			config.packages = append(config.packages, Extended{Name: pkg, By: file, Missing: err})
		}
		if home == "" {
			return "", nil
		}
		if name, err = s.packagedTSConfig(home, subpath); err != nil {
			return "", err
		}
		config.files = append(config.files, s.via...)
	}
	found, err := s.firstFile(name, "", ".json", "/tsconfig.json")
	if found == "" && err == nil {
		err = errorf(CodeInvalidTSConfig, "extends %q, which does not exist", specifier).
			in(diag.InFile(r.display(file))).hint("correct the path in extends")
	}
	return found, err
}

func (s *search) packagedTSConfig(home, subpath string) (string, error) {
	m, err := s.manifest(home)
	if m == nil {
		return path.Join(home, subpath), err
	}
	s.consulted(m.file())
	if pattern, star, ok := bestPattern(m.exports(), subpath); ok {
		if target, _ := s.choose(m.exports().values[pattern], nil, false); path.Ext(target) == ".json" {
			return path.Join(home, strings.ReplaceAll(target, "*", star)), nil
		}
	}
	if subpath == "." {
		subpath = m.fields.text("tsconfig")
	}
	return path.Join(home, subpath), nil
}
