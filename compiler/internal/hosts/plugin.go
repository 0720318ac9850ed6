package hosts

import (
	"cmp"
	"maps"
	"slices"

	"github.com/routec/routec/compiler/diag"
)

// Plugin is what a host's manifests describe: one target's share of a bundle.
type Plugin struct {
	Name, Version, Description string
	Servers                    []Server
	Hooks                      []Hook
}

// Server is an MCP server that the host starts, or reaches at URL.
type Server struct {
	Name    string
	Command Word
	Args    []Word
	Env     map[string]string
	// RequiredEnv names the secrets that the host must pass on.
	RequiredEnv []string
	// Generated says that the server runs routec's runtime, which reads variables of its own.
	Generated bool
	// HasStore says that the root config has a `store`, whose address is one of those variables.
	HasStore bool
	// Foreign says that it is a command that routec did not build, and Ships that the plugin has files that it may need.
	Ships, Foreign bool
	// LongestCallMs is the largest time-out among a generated server's tools, as CallTimeoutMs gives them.
	LongestCallMs int

	URL, BearerTokenEnv string
}

// defaultCallMs is the runtime's deadline for an MCP route with no timeoutMs.
const defaultCallMs = 10 * 60 * 1000

// CallTimeoutMs is how long the runtime lets a tool with this config run.
func CallTimeoutMs(config map[string]any) int {
	if timeout, set := config["timeoutMs"].(float64); set {
		return int(timeout)
	}
	return defaultCallMs
}

// callSeconds is how long a host must wait for a call, so that the route's own time-out comes first.
func (s Server) callSeconds() int {
	return seconds(max(s.LongestCallMs, defaultCallMs)) + marginSeconds
}

// Word is one word of a command line.
type Word struct {
	Text string
	// InPlugin says that Text is a path from the plugin's directory, which each host spells its own way.
	InPlugin bool
}

// Under spells the word for a plugin in the directory root.
func (w Word) Under(root string) string {
	if w.InPlugin {
		return root + "/" + w.Text
	}
	return w.Text
}

// WordsUnder spells each word with Under.
func WordsUnder(root string, words []Word) []string {
	args := make([]string, len(words))
	for i, word := range words {
		args[i] = word.Under(root)
	}
	return args
}

// Limit is something that a server declares under Key, and that a host cannot honour.
type Limit struct{ Key, Reason string }

// ServerLimits lists what the host cannot honour of a server.
func (h *Host) ServerLimits(server Server) []Limit {
	if h.serverLimits == nil {
		return nil
	}
	return h.serverLimits(server)
}

const hooksPath = "hooks/hooks.json"

// Manifests gives the host's own files, as JSON values by path.
func (h *Host) Manifests(plugin Plugin) map[string]any {
	plugin.Hooks = slices.DeleteFunc(slices.Clone(plugin.Hooks), func(hook Hook) bool { return hook.matcher == noTool })
	files := h.manifests(plugin)
	servers := object{}
	for _, server := range plugin.Servers {
		servers[server.Name] = h.server(server)
	}
	if len(servers) > 0 || h.mcpHead != nil {
		file := object{"mcpServers": servers}
		maps.Copy(file, h.mcpHead)
		files[h.mcpFile] = file
	}
	if len(plugin.Hooks) > 0 {
		files[hooksPath] = h.hooksFile(withCompanions(plugin.Hooks))
	}
	return files
}

// Install gives the steps that install the plugin in the absolute directory dir.
func (h *Host) Install(name, dir string, hooks bool) []string {
	return h.install(name, diag.ShellWord(dir), hooks)
}

// identity is what every host's manifest starts with.
func (p Plugin) identity() object {
	manifest := object{"name": p.Name, "version": p.Version}
	if p.Description != "" {
		manifest["description"] = p.Description
	}
	return manifest
}

// summary is for the fields that a host's validator will not have empty.
func (p Plugin) summary() string {
	return cmp.Or(p.Description, "The "+p.Name+" plugin")
}

// stdio is a server's entry for a host that expands root. secret spells a variable of the user's environment.
func (s Server) stdio(root string, secret func(name string) string) object {
	entry := object{"command": s.Command.Under(root), "args": WordsUnder(root, s.Args)}
	env := map[string]string{}
	maps.Copy(env, s.Env)
	if secret != nil {
		for _, name := range s.RequiredEnv {
			env[name] = secret(name)
		}
	}
	if len(env) > 0 {
		entry["env"] = env
	}
	return entry
}

// remote is the entry of a server with a URL, for a host that expands secrets in headers.
func (s Server) remote(secret func(name string) string) object {
	entry := object{"url": s.URL}
	if s.BearerTokenEnv != "" {
		entry["headers"] = object{"Authorization": "Bearer " + secret(s.BearerTokenEnv)}
	}
	return entry
}
