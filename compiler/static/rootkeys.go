package static

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/hosts"
)

// Config is the root config, validated and with its defaults filled in. Each of RootKeys is decoded into
// the field of the same name.
type Config struct {
	Plugin  Plugin
	Targets []string
	Routes  struct {
		convention.Layout
		// Defaults is for convention.WithDefaults.
		Defaults map[string]any
	}
	MCP      struct{ Servers map[string]Server }
	CLI      struct{ Mode convention.Mode }
	Files    []string
	External []string
	Omit     []string
	Contract struct{ Allow []Allow }
	Warnings struct{ Accept []Accepted }
	Settings

	// Spans has the place of each value under its dotted path, such as "mcp.servers.docs.url".
	Spans map[string]diag.Span `json:"-"`
	// Sources lists the modules that were read, the config file first.
	Sources []imports.Module `json:"-"`
	// Unread lists the parts that were left out, because they come from files that are yet to be generated.
	Unread []Unread `json:"-"`
}

// Settings are the keys that later stages and the runtime read. graph.json and each route table carry
// them as they are, and the runtime's type for them is generated.
type Settings struct {
	Lineage bool   `json:"lineage,omitempty"`
	Store   string `json:"store,omitempty"`
}

// Plugin is the identity of what a project builds.
type Plugin struct {
	Name, Description, Version string
}

// Allow lets an npm package contribute the contract that has a digest.
type Allow struct {
	Package, Digest string
}

// RootKeys declares the keys of agent-bundle.config.ts.
var RootKeys = declare.Keys{
	{Name: "plugin", Required: true, Shape: declare.Object(pluginKeys)},
	{
		Name: "targets", Shape: declare.Targets,
		Doc: "Any of " + spelt(hosts.Names()) + ". The default is `" + hosts.Default + "`. Each route has a [capability state](hosts.md#capability-states) on each.",
	},
	{Name: "routes", Shape: declare.Shape{Form: declare.FormObject, Keys: routesKeys, Interface: "RoutesConfig"}},
	{Name: "mcp", Shape: declare.Object(declare.Keys{
		{Name: "servers", Shape: declare.RecordOf(serverShape).KeyedBy(convention.NameShape), Doc: "By name, [each server's own keys](#server-modes)."},
	})},
	{Name: "cli", Shape: declare.Object(declare.Keys{
		{Name: "mode", Shape: modeShape, Doc: "`routes` or `entry`: chooses between `src/cli/` and `src/cli.ts`."},
	})},
	{
		Name: "files", Shape: declare.SetOf(declare.InnerPath),
		Doc: "Files, folders or globs to ship to every target, at the same paths, such as [an addon of your own](bundling.md#native-addons). " +
			"The contract holds [those that a host loads or may run](contract.md#shipped-files).",
	},
	{
		Name: "external", Shape: declare.SetOf(declare.TextLike("a package's name, such as 'pg'", `(@[\w.-]+/)?\w[\w.-]*`)),
		Doc: "npm packages to [ship unbundled](bundling.md#packages-that-ship-unbundled), beside those that the build detects.",
	},
	{
		Name: "omit", Shape: declare.SetOf(declare.TextLike("a package or a module, such as 'electron' or 'cloudflare:workers'", `[@\w]\S*`)),
		Doc: "Packages and modules to [leave out](bundling.md#modules-that-are-left-out). Each fails only if it is used.",
	},
	{Name: "lineage", Shape: declare.Flag, Doc: "`true` adds the hooks that keep the [agent tree](context.md#lineage)."},
	{
		Name: "store", Shape: declare.OneOf(convention.PostgresStore),
		Doc: "`postgres` keeps state, notices and tasks in the database that `ROUTEC_STORE` names, so that a server can have [replicas](replicas.md).",
	},
	{Name: "contract", Shape: declare.Object(declare.Keys{{
		Name: "allow", Doc: "The [contracts](contract.md) that npm packages may contribute.",
		Shape: declare.ListOf(declare.Object(declare.Keys{
			{Name: "package", Required: true, Shape: declare.FilledText},
			{Name: "digest", Required: true, Shape: declare.TextLike("'sha256:' and 64 hexadecimal digits", `sha256:[0-9a-f]{64}`)},
		})),
	}})},
	{Name: "warnings", Shape: declare.Object(declare.Keys{{
		Name: "accept", Doc: "The warnings that you have read and [accept](diagnostics.md#accepting-a-warning), so that builds no longer print them.",
		Shape: declare.ListOf(declare.Object(acceptedKeys)),
	}})},
}

var pluginKeys = declare.Keys{
	{
		Name: "name", Required: true, Doc: "The plugin's name. It becomes a file name, a URI scheme and a name in each host's manifest.",
		Shape: declare.TextThat("a name of up to 64 lower-case letters and digits with single hyphens between them, such as 'my-plugin'", convention.IsKebabCase),
	},
	{Name: "description", Shape: declare.Text, Doc: "Shown in each host's list of plugins."},
	{
		Name: "version", Doc: "By default, the version in package.json, else `0.0.0`.",
		Shape: declare.TextLike("a version such as '1.2.0'", `\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?`),
	},
}

var routesKeys = declare.Keys{
	{Name: "root", Shape: declare.InnerPath, Doc: "The routes' directory. The default is `src`."},
	{
		Name: "include", Shape: globs,
		Doc: "Globs, which may use `**` but not `!`. Only files that match can be routes. Each is tried from the project's folder and from `routes.root`, and one that matches a folder covers all that is in it.",
	},
	{Name: "exclude", Shape: globs, Doc: "Globs, like those of `include`, of files that are not routes."},
	{
		Name: "enable", Shape: declare.SetOf(declare.OneOf(convention.OptInConventions()...)),
		Doc: "Conventions to turn on: " + spelt(convention.OptInConventions()) + ". Without it, the files in those folders are not routes.",
	},
	{
		Name: "disable", Shape: declare.SetOf(declare.OneOf(convention.Conventions()...).Typed("string")),
		Doc: "Conventions to turn off: " + spelt(convention.Conventions()) + ".",
	},
	{
		Name:  "defaults",
		Shape: declare.Object(convention.DefaultKeys()).Typed("ToolConfig & ResourceConfig & AppConfig & CliConfig & Readonly<Record<string, unknown>>"),
		Doc:   "Config keys for every route whose kind has them. A route's own value wins, and objects merge one level deep.",
	},
	{
		Name: "overrides",
		Shape: declare.RecordOf(declare.Shape{
			Form: declare.FormObject, Keys: declare.Keys{{Name: "source", Required: true, Shape: declare.RelativePath}},
			Check: "override", Type: "false | { source: string }",
		}),
		Doc: "By route id: `false` drops the route, and `{source}` takes it from another file, with a warning. The id must be that of a route which has a file at its usual path.",
	},
}

var (
	globs     = declare.ListOf(declare.TextThat("a relative glob with forward slashes and no leading '!'", isGlob))
	modeShape = declare.OneOf(string(convention.ModeRoutes), string(convention.ModeEntry))
)

// isGlob refuses a negation, which would match nothing and so leave in the routes that it names.
func isGlob(s string) bool {
	return declare.IsRelative(s) && doublestar.ValidatePattern(s) && !strings.HasPrefix(s, "!")
}

func spelt(words []string) string {
	return "`" + strings.Join(words, "`, `") + "`"
}
