package static

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

// Config is the root config, validated and with its defaults filled in.
type Config struct {
	Plugin  Plugin
	Targets []string
	Layout  convention.Layout
	// Defaults is `routes.defaults`: see WithDefaults.
	Defaults map[string]any
	Servers  map[string]Server
	// Files lists what ships to every target: files, folders or globs.
	Files   []string
	Lineage bool
	Allow   []Allow
	// Spans has the place of each value under its dotted path, such as "mcp.servers.docs.url".
	Spans map[string]diag.Span
	// Sources lists the modules that were read, the config file first.
	Sources []imports.Module
}

// Plugin is the identity of what a project builds.
type Plugin struct {
	Name, Description, Version string
}

// Allow lets an npm package contribute the contract that has a digest.
type Allow struct {
	Package, Digest string
}

var (
	globs   = listOf(textThat("a relative glob with forward slashes and no leading '!'", isGlob))
	mode    = oneOf(string(convention.ModeRoutes), string(convention.ModeEntry))
	version = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$`)
)

var rootShape = object(keys{
	"plugin": object(keys{
		// It becomes a file name, a URI scheme and a name in each host's manifest.
		"name": textThat("a name of up to 64 lower-case letters and digits with single hyphens between them, such as 'my-plugin'", func(s string) bool {
			return len(s) <= 64 && kebabCase.MatchString(s)
		}),
		"description": text,
		"version":     textThat("a version such as '1.2.0'", version.MatchString),
	}, "name"),
	"targets": targets,
	"routes": object(keys{
		"root":      innerPath,
		"include":   globs,
		"exclude":   globs,
		"disable":   setOf(oneOf(convention.Conventions()...)),
		"defaults":  object(defaultKeys()),
		"overrides": recordOf(nil, override),
	}),
	"mcp":     object(keys{"servers": recordOf(routeName, server)}),
	"cli":     object(keys{"mode": mode}),
	"files":   setOf(innerPath),
	"lineage": flag,
	"contract": object(keys{"allow": listOf(object(keys{
		"package": filledText,
		"digest":  textLike("'sha256:' and 64 hexadecimal digits", `sha256:[0-9a-f]{64}`),
	}, "package", "digest"))}),
}, "plugin")

var kebabCase = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

func override(value *Value, name string) diag.List {
	if _, isObject := value.Data.([]Field); isObject {
		return object(keys{"source": relativePath}, "source")(value, name)
	}
	if off, isFlag := value.Data.(bool); !isFlag || off {
		return invalid(value, name, "false or {source: '…'}")
	}
	return nil
}

// RootConfig reads agent-bundle.config.ts. The config is nil if there is any error.
func (r *Reader) RootConfig() (*Config, diag.List) {
	file := diag.InFile(convention.ConfigFile)
	fsys, project := r.resolver.FS()
	if _, err := fs.Stat(fsys, path.Join(project, convention.ConfigFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, diag.List{diag.Errorf(codeRootConfig, file, "this directory has no %s", convention.ConfigFile).
			WithHint("name the project's directory, or start a project with `routec init`")}
	}
	source, problems := r.openPath(convention.ConfigFile, imports.Options{})
	if source == nil {
		return nil, problems
	}
	evaluation, problems := source.Evaluate("default")
	if evaluation.Value != nil {
		problems = append(problems, rootShape(evaluation.Value, "")...)
	} else if problems == nil {
		problems = diag.List{diag.Errorf(codeRootConfig, file, "the root config has no default export").
			WithHint("write `export default defineConfig({ plugin: { name: 'my-plugin' } })`")}
	}
	if problems.HasErrors() {
		return nil, problems
	}
	config := decodeRoot(evaluation.Value)
	for _, module := range source.Scope.Modules() {
		config.Sources = append(config.Sources, module.Module)
	}
	if config.Plugin.Version == "" {
		config.Plugin.Version, problems = r.packageVersion()
	}
	if problems = append(problems, config.checkServerTargets()...); problems.HasErrors() {
		return nil, problems
	}
	return config, problems
}

func decodeRoot(root *Value) *Config {
	plugin, routes := root.Get("plugin"), root.Get("routes")
	config := &Config{
		Plugin:   Plugin{Name: plugin.Get("name").text(), Description: plugin.Get("description").text(), Version: plugin.Get("version").text()},
		Targets:  root.Get("targets").texts(),
		Files:    root.Get("files").texts(),
		Layout:   decodeLayout(routes),
		Defaults: map[string]any{},
		Servers:  map[string]Server{},
		Spans:    map[string]diag.Span{},
	}
	collectSpans(config.Spans, root, "", 4)
	if config.Targets == nil {
		config.Targets = []string{Targets[0]}
	}
	if lineage := root.Get("lineage"); lineage != nil {
		config.Lineage = lineage.Data.(bool)
	}
	for _, field := range routes.Get("defaults").Fields() {
		config.Defaults[field.Key] = field.Value.JSON()
	}
	config.Layout.CLIMode, config.Layout.CLIAt = convention.Mode(root.Get("cli").Get("mode").text()), config.Spans["cli.mode"]
	for _, field := range root.Get("mcp").Get("servers").Fields() {
		declared := decodeServer(field.Value)
		config.Servers[field.Key] = declared
		config.Layout.Servers[field.Key] = convention.ServerLayout{Mode: declared.layoutMode(), Entry: declared.Entry, At: field.Span()}
	}
	if allow := root.Get("contract").Get("allow"); allow != nil {
		for _, item := range allow.Data.([]*Value) {
			config.Allow = append(config.Allow, Allow{Package: item.Get("package").text(), Digest: item.Get("digest").text()})
		}
	}
	return config
}

func decodeLayout(routes *Value) convention.Layout {
	layout := convention.Layout{
		Root:      routes.Get("root").text(),
		Include:   routes.Get("include").texts(),
		Exclude:   routes.Get("exclude").texts(),
		Disable:   routes.Get("disable").texts(),
		Overrides: map[string]convention.Override{},
		Servers:   map[string]convention.ServerLayout{},
	}
	for _, field := range routes.Get("overrides").Fields() {
		layout.Overrides[field.Key] = convention.Override{Source: field.Value.Get("source").text(), At: field.Span()}
	}
	return layout
}

// packageVersion is the version in the project's package.json, or 0.0.0.
func (r *Reader) packageVersion() (string, diag.List) {
	const file, none = "package.json", "0.0.0"
	fsys, project := r.resolver.FS()
	if _, err := fs.Stat(fsys, path.Join(project, file)); errors.Is(err, fs.ErrNotExist) {
		return none, nil
	}
	var manifest struct{ Version string }
	data, err := r.resolver.Read(imports.Module{Path: file, File: path.Join(project, file)})
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil {
		return none, diag.List{diag.Errorf(codeRootConfig, diag.InFile(file), "cannot read the plugin's version: %v", err).
			WithHint("repair %s, or set plugin.version in %s", file, convention.ConfigFile)}
	}
	return cmp.Or(manifest.Version, none), nil
}

// isGlob refuses a negation, which would match nothing and so leave in the routes that it names.
func isGlob(s string) bool {
	return isRelative(s) && doublestar.ValidatePattern(s) && !strings.HasPrefix(s, "!")
}
