package static

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/hosts"
)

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
	unread, problems := setAsideGenerated(evaluation.Value, problems)
	if evaluation.Value == nil && unread != nil && !problems.HasErrors() {
		return &Config{Unread: unread}, problems
	}
	if evaluation.Value != nil {
		problems = append(problems, compileObject(RootKeys)(evaluation.Value, "")...)
	} else if problems == nil {
		problems = diag.List{diag.Errorf(codeRootConfig, file, "the root config has no default export").
			WithHint("write `export default defineConfig({ plugin: { name: 'my-plugin' } })`")}
	}
	if problems.HasErrors() {
		return nil, problems
	}
	config, err := decodeRoot(evaluation.Value)
	if err != nil {
		return nil, append(problems, diag.Errorf(codeRootConfig, file, "cannot read the root config: %v", err))
	}
	config.Unread = unread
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

// decodeRoot fills each field from the key of the same name, and then adds what JSON does not hold.
func decodeRoot(root *Value) (*Config, error) {
	data, err := json.Marshal(root.JSON())
	if err != nil {
		return nil, err
	}
	config := &Config{Targets: []string{hosts.Default}, Spans: map[string]diag.Span{}}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // A declared key must have its field.
	if err := decoder.Decode(config); err != nil {
		return nil, err
	}
	collectSpans(config.Spans, root, "", 4)
	if accepted := root.Get("warnings").Get("accept"); accepted != nil {
		entries, _ := accepted.Data.([]*Value)
		for i, entry := range entries {
			config.Warnings.Accept[i].at = entry.Span()
		}
	}

	layout := &config.Routes.Layout
	layout.CLIMode, layout.CLIAt = config.CLI.Mode, config.Spans["cli.mode"]
	for _, field := range root.Get("routes").Get("overrides").Fields() {
		layout.Overrides[field.Key] = convention.Override{Source: layout.Overrides[field.Key].Source, At: field.Span()}
	}
	layout.Servers = map[string]convention.ServerLayout{}
	for _, field := range root.Get("mcp").Get("servers").Fields() {
		declared := config.MCP.Servers[field.Key]
		mode := declared.layoutMode()
		// These keys decide the mode by being there, even with a value that is unread.
		for _, unread := range field.Value.failed {
			mode = cmp.Or(map[string]convention.Mode{"command": convention.ModeCommand, "url": convention.ModeURL}[unread.Key], mode)
		}
		layout.Servers[field.Key] = convention.ServerLayout{Mode: mode, Entry: declared.Entry, At: field.Span()}
	}
	return config, nil
}

// override also takes false.
func override(redirection shape) shape {
	return func(value *Value, name string) diag.List {
		if _, isObject := value.Data.([]Field); isObject {
			return redirection(value, name)
		}
		if off, isFlag := value.Data.(bool); !isFlag || off {
			return invalid(value, name, "false or {source: '…'}")
		}
		return nil
	}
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
