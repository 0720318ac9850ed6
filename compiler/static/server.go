package static

import (
	"maps"
	"net/url"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
)

// Server is one of `mcp.servers`. At most one of Entry, Command and URL is set.
type Server struct {
	Entry, Command, URL, Mode, BearerTokenEnv string
	Args, Targets, Files, RequiredEnv         []string
	Env                                       map[string]string
}

var envName = textLike("the name of an environment variable, such as 'API_TOKEN'", `[A-Za-z_][A-Za-z0-9_]*`)

// secretName never repeats what it refuses, which may be the secret itself.
func secretName(value *Value, name string) diag.List {
	if envName(value, name) == nil {
		return nil
	}
	return diag.List{diag.Errorf(codeInvalidValue, value.Span(), "`%s` must be the name of an environment variable", name).
		WithHint("give a name such as 'API_TOKEN', never its value")}
}

var serverShape = object(keys{
	"entry":   relativePath,
	"command": filledText,
	"url": textThat("an http:// or https:// URL with no password in it", func(s string) bool {
		parsed, err := url.Parse(s)
		return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "" && parsed.User == nil
	}),
	"mode":           mode,
	"args":           listOf(text),
	"env":            recordOf(envName, text),
	"targets":        targets,
	"files":          setOf(innerPath),
	"bearerTokenEnv": secretName,
	"requiredEnv":    setOf(secretName),
})

// exclusions lists the keys that each way to implement a server has no use for.
var exclusions = []struct {
	key      string
	excludes []string
}{
	{"url", []string{"command", "entry", "mode", "args", "env", "files", "requiredEnv"}},
	{"command", []string{"entry", "mode"}},
}

func server(value *Value, name string) diag.List {
	problems := serverShape(value, name)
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

func decodeServer(value *Value) Server {
	declared := Server{
		Entry:          value.Get("entry").text(),
		Command:        value.Get("command").text(),
		URL:            value.Get("url").text(),
		Mode:           value.Get("mode").text(),
		BearerTokenEnv: value.Get("bearerTokenEnv").text(),
		Args:           value.Get("args").texts(),
		Targets:        value.Get("targets").texts(),
		Files:          value.Get("files").texts(),
		RequiredEnv:    value.Get("requiredEnv").texts(),
	}
	if env := value.Get("env"); env != nil {
		declared.Env = map[string]string{}
		for _, field := range env.Fields() {
			declared.Env[field.Key] = field.Value.text()
		}
	}
	return declared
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
	for _, name := range slices.Sorted(maps.Keys(c.Servers)) {
		own := c.Servers[name].Targets
		if own != nil && !slices.ContainsFunc(own, func(target string) bool { return slices.Contains(c.Targets, target) }) {
			problems = append(problems, diag.Warnf(codeInvalidValue, c.Spans["mcp.servers."+name+".targets"], "the server %q is in none of the project's targets", name).
				WithHint("add %s to the top-level `targets`", alternatives(own)))
		}
	}
	return problems
}
