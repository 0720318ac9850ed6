//go:build hosts

package installed

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/compiler/internal/fixture"
	"github.com/routec/routec/compiler/internal/graph"
)

// probe has what the examples lack: session hooks that leave a trace, a guard, and each sort of server.
const probe = `
-- agent-bundle.config.ts --
export default {
  plugin: { name: 'probe' },
  targets: ['claude', 'codex'],
  lineage: true,
  mcp: { servers: {
    prebuilt: { command: './start.sh', files: ['start.sh'] },
    remote: { url: 'http://127.0.0.1:9/mcp', bearerTokenEnv: 'PROBE_TOKEN' },
    own: { requiredEnv: ['HOME'] },
  } },
};
-- start.sh --
#!/bin/sh
exec node "$(dirname "$0")/mcp/own.mjs"
-- src/mcp/own/tools/ping.ts --
export default () => 'pong';
-- src/trace.ts --
import { appendFileSync } from 'node:fs';
export default ({ canonical: { event, payload } }) => appendFileSync(payload.cwd.value + '/trace', event + '\n');
-- src/events/session/start.ts --
export { default } from '../../trace';
-- src/events/session/end.ts --
export { default } from '../../trace';
-- src/events/tool/before.ts --
export const config = { tools: ['shell', 'mcp'], outcomes: ['deny'] };
export default () => {};
`

// plugin is a build in a read-only directory with spaces in its path.
type plugin struct {
	*graph.Graph
	dist string
}

func (p plugin) id() string {
	return p.Plugin.Name + "@" + p.Plugin.Name
}

func TestHosts(t *testing.T) {
	configs, err := filepath.Glob(filepath.Join(fixture.Root(), "examples/*/agent-bundle.config.ts"))
	if err != nil || len(configs) == 0 {
		t.Fatalf("found no examples: %v", err)
	}
	projects := []string{fixture.Project(t, probe), filepath.Join(fixture.Root(), "testdata/hooks")}
	if err := os.Chmod(filepath.Join(projects[0], "start.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, config := range configs {
		projects = append(projects, filepath.Dir(config))
	}
	for _, dir := range projects {
		built := buildPlugin(t, dir)
		for _, target := range built.Targets {
			if check := map[string]func(*testing.T, plugin){"claude": checkClaude, "codex": checkCodex}[target]; check != nil {
				t.Run(built.Plugin.Name+"/"+target, func(t *testing.T) { check(t, built) })
			}
		}
	}
}

func buildPlugin(t *testing.T, dir string) plugin {
	t.Helper()
	project, err := build.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	result, problems, err := project.Build()
	if result == nil {
		t.Fatal(problems, err)
	}
	dist := filepath.Join(t.TempDir(), "my plugins")
	if err := result.Files.Write(dist); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := setWritable(dist, true); err != nil {
			t.Error(err)
		}
	})
	if err := setWritable(dist, false); err != nil {
		t.Fatal(err)
	}
	return plugin{Graph: result.Graph, dist: dist}
}

func (p plugin) skills() []string {
	var names []string
	for i := range p.Routes {
		if p.Routes[i].Kind == convention.Skill {
			names = append(names, p.Routes[i].Identity().Name)
		}
	}
	return names
}
