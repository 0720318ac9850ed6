//go:build e2e && wide

package e2e

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// connectCommand starts a server as the Workbench's Connect page says to, from outside the workspace.
func connectCommand(t *testing.T, w *workspace, server string) *exec.Cmd {
	dev := exec.Command(bazelPath, w.commandLine("run", []string{supportBundle, "--", "dev", "--port", "0"})...)
	dev.Dir, dev.Stderr = w.path("libs"), t.Output()
	lines := bufio.NewScanner(must(dev.StdoutPipe()))
	check(dev.Start())
	defer func() { _, _ = dev.Process.Signal(os.Interrupt), dev.Wait() }()
	var page string
	for found := false; !found; page, found = strings.CutPrefix(lines.Text(), "Workbench: ") {
		if !lines.Scan() {
			t.Fatal("dev printed no URL")
		}
	}
	response := must(http.Get(strings.Replace(page, "/?", "/api/catalog?", 1)))
	defer response.Body.Close()
	var catalog struct {
		Dir      string
		Launcher []string
	}
	check(json.NewDecoder(response.Body).Decode(&catalog))
	command := exec.Command(catalog.Launcher[0], append(catalog.Launcher[1:], "dev", "--stdio", server, catalog.Dir)...)
	command.Dir, command.Stderr, command.Env = t.TempDir(), t.Output(), append(os.Environ(), "PATH="+w.pathWithBazel())
	return command
}

func TestRunDev(t *testing.T) {
	w := monorepo(t)
	w.bazel("build", supportBundle)
	command := connectCommand(t, w, "tickets")
	command.Env = append(command.Env, "HELPDESK_URL=unused", "HELPDESK_TOKEN=unused", "ROUTEC_STATE_DIR="+t.TempDir())
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil))
	defer session.Close()
	answers := func(tool string, input map[string]any, want string) {
		t.Helper()
		var got any
		for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: input})
			if got = err; err == nil {
				if got = result.Content[0].(*mcp.TextContent).Text; strings.Contains(got.(string), want) {
					return
				}
			}
		}
		t.Fatalf("%s answers %v, want %q", tool, got, want)
	}
	ticket := map[string]any{"plan": "team", "opened": "2030-01-01T00:00:00Z"}
	answers("deadline", ticket, "2030-01-02T00")

	w.replace(supportPlans, "team,24", "team,12")
	w.bazel("build", "//agents/support/src:plans")
	answers("deadline", ticket, "2030-01-01T12")

	// A new route needs no Gazelle, until it imports a file that Bazel has yet to generate.
	w.write(supportTools+"fresh.ts", "import { z } from 'zod';\nexport default () => z.string().parse('brand new');\n")
	answers("fresh", map[string]any{}, "brand new")
	const rules = "agents/support/src/BUILD.bazel"
	w.write(rules, w.read(rules)+`genrule(name = "motto", outs = ["motto.gen.ts"], cmd = "echo 'export default \"be kind\";' > $@")`+"\n")
	w.write(supportTools+"fresh.ts", "import motto from '../../../motto.gen';\nexport default () => motto;\n")
	w.gazelle()
	w.bazel("build", supportBundle)
	answers("fresh", map[string]any{}, "be kind")
}
