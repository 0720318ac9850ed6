//go:build hosts

package installed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/hosts"
)

func checkClaude(t *testing.T, p plugin) {
	claude := newSandbox(t, "@anthropic-ai/claude-code-linux-*/claude")
	dir := filepath.Join(p.dist, "claude")

	claude.run("plugin", "validate", "--strict", filepath.Join(dir, ".claude-plugin/plugin.json"))
	report := decode[struct {
		Success  bool
		Provides struct{ Hooks []any }
	}](t, claude.run("plugin", "validate", "--strict", "--json", dir))
	if want := len(assemble.Hooks(p.Graph, hosts.Named("claude"))); !report.Success || len(report.Provides.Hooks) != want {
		t.Errorf("got %+v, want a success with %d hooks", report, want)
	}

	details := claude.run("--plugin-dir", dir, "plugin", "details", p.Plugin.Name)
	for _, skill := range p.skills() {
		if !strings.Contains(details, skill) {
			t.Errorf("the skill %s is not in:\n%s", skill, details)
		}
	}
	servers := claude.run("--plugin-dir", dir, "mcp", "list")
	for _, server := range p.Servers {
		if !strings.Contains(servers, "plugin:"+p.Plugin.Name+":"+server.ID) {
			t.Errorf("the server %s is not in:\n%s", server.ID, servers)
		}
	}

	claude.run("plugin", "marketplace", "add", dir)
	claude.run("plugin", "install", p.id())
	type listed struct {
		ID      string
		Enabled bool
	}
	if plugins := decode[[]listed](t, claude.run("plugin", "list", "--json")); !slices.Contains(plugins, listed{p.id(), true}) {
		t.Errorf("%s is not enabled in %v", p.id(), plugins)
	}

	claude.run("--init-only")
	if p.Plugin.Name == "probe" {
		if trace, err := os.ReadFile(filepath.Join(claude.home, "trace")); string(trace) != "session/start\nsession/end\n" {
			t.Errorf("the session's hooks left %q, %v", trace, err)
		}
	}
}
