package build

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/fixture"
	"github.com/routec/routec/compiler/internal/graph"
)

func open(t *testing.T, dir string) *Project {
	t.Helper()
	project, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func mustGraph(t *testing.T, dir string) *graph.Result {
	t.Helper()
	result, problems := open(t, dir).Graph()
	if result == nil {
		t.Fatal(problems)
	}
	return result
}

func config(keys string) string {
	return "-- agent-bundle.config.ts --\nexport default { plugin: { name: 'demo' }, " + keys + " };\n"
}

func route(path, config string) string {
	return "-- src/" + path + " --\nexport const config = { " + config + " };\nexport default () => '';\n"
}

func wantDiagnostic(t *testing.T, problems diag.List, code, says string) {
	t.Helper()
	if problems = problems.Sorted(); len(problems) != 1 || string(problems[0].Code) != code || !strings.Contains(problems.String(), says) {
		t.Errorf("got:\n%s\nwant one %s that says %q", problems, code, says)
	}
}

func TestGraphDiagnostics(t *testing.T) {
	tool := route("mcp/s/tools/t.ts", "")
	const files = "-- src/cli/a.ts --\nimport { fromJsonSchema } from 'agent-bundle';\nexport default () => '';\n" +
		"export const inputSchema = fromJsonSchema({ type: 'object', properties: { files: { type: 'array' }, to: {} } });\n"
	for _, test := range []struct{ code, says, project string }{
		{"no-routes", "src/mcp/<server>/tools", config("")},
		{"unavailable-on-target", "targets: ['claude'],", config("targets: ['claude', 'portable']") + route("events/stop.ts", "")},
		{"unavailable-on-target", "targets: ['cursor'],", config("") + route("events/workspace/open.ts", "")},
		{"unavailable-on-target", "65 characters of at most 64", config("targets: ['claude']") + route("mcp/s/tools/"+strings.Repeat("n", 45)+".ts", "")},
		{"degraded-on-target", "warning[", config("targets: ['codex']") + route("events/tool/before.ts", "")},
		{"invalid-event-config", "files: ['.env']", config("targets: ['claude']") + route("events/file/changed.ts", "")},
		{"invalid-event-config", "watches no files", config("targets: ['claude']") + route("events/stop.ts", "files: ['.env']")},
		{"unshipped-route", "warning[", config("") + route("scripts/a.ts", "targets: ['codex']")},
		{"app-without-scopes", "any caller can read", config("") + route("mcp/s/tools/t.ts", "app: 'page', scopes: ['a']") + route("mcp/s/apps/page.ts", "")},
		{"unknown-app", "t.ts:1:", config("") + route("mcp/s/tools/t.ts", "app: 'page'") + route("mcp/other/apps/page.ts", "")},
		{"unknown-provider", `did you mean "pool"?`, config("") + route("scripts/a.ts", "providers: ['pol']") + route("providers/pool.ts", "")},
		{"unknown-provider", "does not ship to claude", config("targets: ['claude', 'codex']") + route("scripts/a.ts", "providers: ['pool']") + route("providers/pool.ts", "targets: ['codex']")},
		{"duplicate-uri", "demo://s/a", config("") + route("mcp/s/resources/a.ts", "") + route("mcp/s/resources/b.ts", "uri: 'demo://s/a'")},
		{"unknown-variable", `did you mean "book"?`, config("") + route("mcp/s/resources/a.ts", "uriTemplate: 'a://{+book}{?tag*}'") +
			"import { fromJsonSchema } from 'agent-bundle';\nexport const inputSchema = fromJsonSchema({ type: 'object', required: ['uri', 'tag', 'books'] });\n"},
		{"syntax-error", "rename the file to .tsx", config("") + tool + "const text = <Agent.Text>a</Agent.Text>;\n"},
		{"command-conflict", `the command "t"`, config("") + route("mcp/s/tools/t.ts", "cli: true") + route("cli/u.ts", "aliases: ['t']")},
		{"command-conflict", "custom entry", config("") + route("mcp/s/tools/t.ts", "cli: true") + "-- src/cli.ts --\nexport function main() {}\n"},
		{"invalid-positionals", `did you mean "files"?`, config("") + files + "export const config = { positionals: ['file'] };\n"},
		{"invalid-positionals", "put it last", config("") + files + "export const config = { positionals: ['files', 'to'] };\n"},
		{"no-shared-runtime", "fallback", config("targets: ['claude']") + route("events/stop.ts", "runtime: 'shared'")},
		{"unhashable-value", "surrogate", config("") + tool + "import { z } from 'zod';\nexport const inputSchema = z.object({}).describe('\\ud800');\n"},
		{"server-files", "matches no file", config("mcp: { servers: { p: { command: 'p', files: ['gone'] } } }") + tool},
	} {
		t.Run(test.code, func(t *testing.T) {
			_, problems := open(t, fixture.Project(t, test.project)).Graph()
			wantDiagnostic(t, problems, test.code, test.says)
		})
	}
}

func TestRootConfigShapesTheGraph(t *testing.T) {
	g := mustGraph(t, fixture.Project(t, config(`targets: ['claude', 'codex'],
		mcp: { servers: { s: { targets: ['codex'] } } },
		routes: { root: 'src/agent', exclude: ['**/old-*'], disable: ['scripts'],
			defaults: { timeoutMs: 5, annotations: { readOnlyHint: true } },
			overrides: { 'tool:s/off': false, 'tool:s/moved': { source: 'src/elsewhere.ts' } } }`)+
		route("agent/mcp/s/tools/off.ts", "")+route("agent/mcp/s/tools/old-one.ts", "")+route("agent/mcp/s/tools/moved.ts", "")+
		route("agent/mcp/s/resources/r.ts", "timeoutMs: 9")+route("agent/scripts/x.ts", "")+route("elsewhere.ts", "title: 'Moved'"))).Graph
	var got []string
	for _, r := range g.Routes {
		config, _ := json.Marshal(r.Config)
		got = append(got, strings.Join([]string{r.ID, r.Source, r.Provenance.Origin, string(r.Capabilities["claude"].State), string(config)}, " "))
	}
	want := []string{
		`resource:s/r src/agent/mcp/s/resources/r.ts convention prohibited {"timeoutMs":9,"uri":"demo://s/r"}`,
		`tool:s/moved src/elsewhere.ts config prohibited {"annotations":{"readOnlyHint":true},"timeoutMs":5,"title":"Moved"}`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEntriesHoldOnlyWhatTheyNeed(t *testing.T) {
	result := mustGraph(t, fixture.Project(t, config("targets: ['claude']")+
		route("mcp/a/apps/page.ts", "")+route("mcp/b/tools/t.ts", "cli: true, providers: ['dbPool']")+
		route("events/stop.ts", "providers: []")+route("events/tool/before.ts", "outcomes: ['deny'], providers: []")+
		route("scripts/s.ts", "")+route("providers/db-pool.ts", "")+route("providers/git.ts", "")))
	got := map[string]string{}
	for _, plan := range result.Plans {
		for _, planned := range plan.Routes {
			got[plan.File] += planned.ID + " "
		}
	}
	want := map[string]string{
		"apps/a/page.html":      "app:a/page ",
		"bin/demo.mjs":          "provider:db-pool tool:b/t ",
		"hooks/stop.mjs":        "event:stop ",
		"hooks/tool-before.mjs": "event:tool/before ",
		"mcp/a.mjs":             "event:stop ",
		"mcp/b.mjs":             "provider:db-pool tool:b/t ",
		"scripts/s.mjs":         "provider:db-pool provider:git script:s ",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

const shared = `-- agent-bundle.config.ts --
export default { plugin: { name: 'demo' } };
-- tsconfig.json --
{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
-- src/answer.ts --
export const answer = () => 1;
-- src/mcp/a/tools/t.ts --
import { z } from 'zod';
import { answer } from '@/answer';
export const config = { description: ` + "`One\nTwo`" + `, pin: true };
export const inputSchema = z.object({ n: z.number() });
export default () => answer();
-- src/mcp/a/tools/u.ts --
import { answer } from '../../../answer';
export default () => answer();
-- src/mcp/b/tools/v.ts --
export default () => 'v';
`

func TestHashesFollowMeaning(t *testing.T) {
	before := mustGraph(t, fixture.Project(t, shared))
	for name, test := range map[string]struct{ edit, content, contract, plans string }{
		"an unrelated file": {edit: "-- src/other.ts --\n1"},
		"a handler":         {edit: "-- src/mcp/b/tools/v.ts --\nexport default () => 'w';", content: "tool:b/v "},
		"a description":     {edit: route("mcp/b/tools/v.ts", "description: 'V'"), content: "tool:b/v ", contract: "tool:b/v ", plans: "mcp/b "},
		// Only the pinned route's contract covers its code.
		"a shared module": {edit: "-- src/answer.ts --\nexport const answer = () => 2;", content: "tool:a/t tool:a/u ", contract: "tool:a/t ", plans: "mcp/a "},
	} {
		dir := fixture.Project(t, shared)
		fixture.Write(t, dir, test.edit)
		after := mustGraph(t, dir)
		var content, contract, plans string
		for i, r := range after.Graph.Routes {
			if r.ContentHash != before.Graph.Routes[i].ContentHash {
				content += r.ID + " "
			}
			if r.ContractHash != before.Graph.Routes[i].ContractHash {
				contract += r.ID + " "
			}
		}
		for i, plan := range after.Plans {
			if !reflect.DeepEqual(plan, before.Plans[i]) {
				plans += plan.Entry + " "
			}
		}
		if content != test.content || contract != test.contract || plans != test.plans || (after.Graph.Hash == before.Graph.Hash) != (content == "") {
			t.Errorf("editing %s changed content of %q, contracts of %q and plans of %q; graph %s, was %s", name, content, contract, plans, after.Graph.Hash, before.Graph.Hash)
		}
	}
}

func TestOrdinaryFilesGiveTheSameContract(t *testing.T) {
	want := mustGraph(t, fixture.Project(t, shared)).Files()[graph.ContractFile].Data
	unpinned := strings.NewReplacer(", pin: true", "").Replace(shared)
	wantUnpinned := mustGraph(t, fixture.Project(t, unpinned)).Files()[graph.ContractFile].Data
	check := func(name, dir string, want []byte) {
		if got := mustGraph(t, dir).Files()[graph.ContractFile].Data; string(got) != string(want) {
			t.Errorf("%s gives:\n%s\nwant:\n%s", name, got, want)
		}
	}

	dir := fixture.Project(t, shared)
	for _, name := range []string{"agent-bundle.config.ts", "tsconfig.json", "src/answer.ts", "src/mcp/a/tools/t.ts"} {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	check("BOM and CRLF", dir, want)

	dir = fixture.Project(t, shared+"-- src/mcp/a/tools/.DS_Store --\n-- src/mcp/a/tools/t.ts~ --\n-- src/mcp/a/tools/.t.ts.swp --\n")
	fixture.Write(t, dir, "-- tsconfig.json --\n{ // Paths.\n\"compilerOptions\": {\"paths\": {\"@/*\": [\"./src/*\",],},}, }")
	moved := filepath.Join(filepath.Dir(dir), "mön projet (2)")
	if err := os.Rename(dir, moved); err != nil {
		t.Fatal(err)
	}
	check("stray files, a commented tsconfig and an odd path", moved, want)

	edited := strings.NewReplacer("import { z }", "#!/usr/bin/env node\nimport { z }", "/answer';", "/answer.js';").Replace(unpinned)
	check("a shebang and .js specifiers", fixture.Project(t, edited), wantUnpinned)
}
