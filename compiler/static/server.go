package static

import (
	"maps"
	"net/url"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/diag"
)

// Server is one of `mcp.servers`. At most one of Entry, Command and URL is set.
type Server struct {
	Entry, Command, URL, Mode, BearerTokenEnv string
	Args, Targets, Files, RequiredEnv         []string
	Env                                       map[string]string
}

// ServerKeys declares the keys of one of `mcp.servers`.
var ServerKeys = declare.Keys{
	{Name: "entry", Shape: declare.RelativePath, Doc: "A module whose default export makes an SDK server."},
	{Name: "command", Shape: declare.FilledText, Doc: "A program that the host starts."},
	{Name: "url", Shape: declare.TextThat("an http:// or https:// URL with no password in it", isServerURL), Doc: "The address of a remote server."},
	{Name: "mode", Shape: modeShape, Doc: "`routes` or `entry`: chooses between a route folder and an entry file of the same name."},
	{Name: "args", Shape: declare.ListOf(declare.Text), Doc: "Passed when the host starts it. They are written into the artifact, so they are no place for secrets."},
	{Name: "env", Shape: declare.RecordOf(declare.Text).KeyedBy(envName), Doc: "Set when the host starts it. Like `args`, it is no place for secrets."},
	{Name: "requiredEnv", Shape: declare.SetOf(secretShape), Doc: "The names of secrets that the host must pass on, never their values."},
	{Name: "bearerTokenEnv", Shape: secretShape, Doc: "For a `url`: the variable that holds its token."},
	{
		Name: "files", Shape: declare.SetOf(declare.InnerPath),
		Doc: "Files, folders or globs to ship with this server, at the same paths. The contract holds their hash. " +
			"A `command` or an argument that names one is resolved from the plugin's directory.",
	},
	{Name: "targets", Shape: declare.Targets, Doc: "The hosts that get the server."},
}

var (
	serverShape = declare.Shape{Form: declare.FormObject, Keys: ServerKeys, Interface: "ServerConfig", Check: "server"}
	envName     = declare.TextLike("the name of an environment variable, such as 'API_TOKEN'", `[A-Za-z_][A-Za-z0-9_]*`)
	secretShape = declare.Shape{Form: declare.FormText, Test: envName.Test, Check: "secret name"}
)

func isServerURL(s string) bool {
	parsed, err := url.Parse(s)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "" && parsed.User == nil
}

// secretName never repeats what it refuses, which may be the secret itself.
func secretName(variable shape) shape {
	return func(value *Value, name string) diag.List {
		if variable(value, name) == nil {
			return nil
		}
		return diag.List{diag.Errorf(codeInvalidValue, value.Span(), "`%s` must be the name of an environment variable", name).
			WithHint("give a name such as 'API_TOKEN', never its value")}
	}
}

// exclusions lists the keys that each way to implement a server has no use for.
var exclusions = []struct {
	key      string
	excludes []string
}{
	{"url", []string{"command", "entry", "mode", "args", "env", "files", "requiredEnv"}},
	{"command", []string{"entry", "mode"}},
}

// server also checks a server's keys against each other.
func server(eachKey shape) shape {
	return func(value *Value, name string) diag.List {
		return append(eachKey(value, name), serverConflicts(value, name)...)
	}
}

func serverConflicts(value *Value, name string) diag.List {
	var problems diag.List
	for _, rule := range exclusions {
		for _, other := range rule.excludes {
			if chosen, extra := value.Get(rule.key), value.Get(other); chosen != nil && extra != nil {
				problems = append(problems, diag.Errorf(codeServerMode, extra.Span(), "`%s` has `%s`, so it cannot have `%s`", name, rule.key, other).
					WithNote(chosen.Span(), "its `%s`", rule.key).
					WithHint("remove one: a server is exactly one of generated routes, an entry, a command or a url"))
			}
		}
	}
	if token := value.Get("bearerTokenEnv"); token != nil && value.Get("url") == nil && !value.partial {
		problems = append(problems, diag.Errorf(codeServerMode, token.Span(), "`bearerTokenEnv` is only for a server with a `url`").
			WithHint("list a local server's secrets in `requiredEnv`"))
	}
	if entry := value.Get("entry"); entry != nil && value.Get("mode").text() == string(convention.ModeRoutes) {
		problems = append(problems, diag.Errorf(codeServerMode, entry.Span(), "`%s` is in mode 'routes', so this entry would never run", name).
			WithHint("remove `entry`, or set `mode` to 'entry'"))
	}
	for _, secret := range value.Get("requiredEnv").texts() {
		if given := value.Get("env").Get(secret); given != nil {
			problems = append(problems, diag.Errorf(codeInvalidValue, given.Span(), "%s is in `requiredEnv`, so the host supplies its value", secret).
				WithHint("remove it from `env`, whose values are written into the artifact"))
		}
	}
	return problems
}

func (s Server) layoutMode() convention.Mode {
	switch {
	case s.Command != "":
		return convention.ModeCommand
	case s.URL != "":
		return convention.ModeURL
	}
	return convention.Mode(s.Mode)
}

// checkServerTargets warns of a server that none of the project's targets would get.
func (c *Config) checkServerTargets() diag.List {
	var problems diag.List
	for _, name := range slices.Sorted(maps.Keys(c.MCP.Servers)) {
		own := c.MCP.Servers[name].Targets
		if own != nil && !slices.ContainsFunc(own, func(target string) bool { return slices.Contains(c.Targets, target) }) {
			problems = append(problems, diag.Warnf(codeInvalidValue, c.Spans["mcp.servers."+name+".targets"], "the server %q is in none of the project's targets", name).
				About(diag.Subject{Server: name}).
				WithHint("add %s to the top-level `targets`", alternatives(own)))
		}
	}
	return problems
}
