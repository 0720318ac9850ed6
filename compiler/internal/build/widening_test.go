package build

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/fixture"
	"github.com/routec/routec/compiler/internal/graph"
)

func contractIn(t *testing.T, dir string) *contract.Contract {
	t.Helper()
	c, err := contract.Parse(contract.File, mustGraph(t, dir).Files()[graph.ContractFile].Data)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func fileOf(name string, lines ...string) string {
	return "-- " + name + " --\n" + strings.Join(lines, "\n") + "\n"
}

func rootConfig(members string) string {
	return fileOf("agent-bundle.config.ts", "export default { plugin: { name: 'demo' }, ...{ targets: ['claude'] }, "+members+" };")
}

func TestEditsOfSourceHaveTheirClass(t *testing.T) {
	const (
		handler = "export default () => 1;"
		other   = "export default () => 2;"
		when    = "export const when = () => false;"
		pin     = "export const config = { pin: true };"
	)
	tool := func(lines ...string) string { return fileOf("src/mcp/s/tools/t.ts", append(lines, handler)...) }
	provider := func(lines ...string) string { return fileOf("src/providers/role.ts", lines...) }
	state := func(lifetime string) string {
		return fileOf("src/state.ts", "import { defineState } from '@agent-bundle/runtime/state';", "import { z } from 'zod';",
			"export default defineState({ id: 's', lifetime: "+lifetime+", schema: z.number(), initial: 0, events: { add: z.number() }, reduce: (n) => n });")
	}
	override := func(id string) string {
		return rootConfig("routes: { overrides: { '"+id+"': { source: 'lib/other.ts' } } }") + fileOf("lib/other.ts", when, other)
	}
	shipping := func(name, content string) string { return rootConfig("files: ['"+name+"']") + fileOf(name, content) }
	guard := fileOf("src/events/tool/before.ts", "export const config = { outcomes: ['deny'], rewrites: false };", handler)
	openGuard := fileOf("src/events/tool/before.ts", "export const config = { outcomes: ['ask'] };", handler)
	auth := fileOf("src/mcp/s/auth.ts", handler)
	role, noProviders := provider(handler), rootConfig("routes: { defaults: { providers: [] } }")
	skill := fileOf("src/skills/k/SKILL.md", "---", "name: k", "description: d", "---", "Body.")
	const command = "mcp: { servers: { c: { command: 'sh', args: ['lib/run.sh'] } } }, files: ['lib']"

	for _, test := range []struct {
		name, start, edit string
		// want is how some change starts, or empty if nothing may change. Only a widening one allows another such.
		want string
	}{
		{"when removed", tool(when), tool(), `widening tool:s/t guards: removed "when"`},
		{"precondition removed", tool("export const precondition = () => false;"), tool(), `widening tool:s/t guards: removed "precondition"`},
		{"when set to undefined", tool(when), tool("export const when = undefined;"), `widening tool:s/t guards: removed "when"`},
		{
			"a constant turns precondition off", tool("const on = true; export const precondition = on ? () => false : undefined;"),
			tool("const on = false; export const precondition = on ? () => false : undefined;"), `widening tool:s/t guards: removed "precondition"`,
		},
		{"when made by a helper", tool(when), tool("const only = (is) => () => is; export const when = only(false);"), ""},
		{"when that is set later", tool(when), tool("export let when; when = () => false;"), ""},
		{"mapError set to null", tool("export const mapError = () => 'Failed.';"), tool("export const mapError = null;"), `widening tool:s/t exports: removed "mapError"`},
		{"when added", "", tool(when), "narrowing tool:s/t guards"},
		{"mapError removed", tool("export const mapError = () => 'Failed.';"), tool(), `widening tool:s/t exports: removed "mapError"`},
		{"completions added", fileOf("src/mcp/s/prompts/p.ts", handler), fileOf("src/mcp/s/prompts/p.ts", "export const complete = {};", handler), "widening prompt:s/p exports"},
		{"new guard", "", guard, "narrowing event:tool/before added"},

		{"hand-written hooks", "", shipping("hooks/hooks.json", "{}"), `widening file:hooks/hooks.json added on "claude"`},
		{"hand-written skill", "", shipping("skills/k/SKILL.md", "allowed-tools: Bash"), `widening plugin opaque: added "file:skills"`},
		{"hand-written hooks edited", shipping("hooks/hooks.json", "{}"), fileOf("hooks/hooks.json", "[]"), "widening file:hooks/hooks.json hash"},
		{"hand-written hooks removed", shipping("hooks/hooks.json", "{}"), rootConfig(""), "widening file:hooks/hooks.json removed"},
		{"another letter case", "", shipping("Bin/git", ""), "widening file:Bin/git added"},
		{"another host's file", "", shipping("rules/a.mdc", ""), ""},
		{"any host may be given portable", rootConfig("targets: ['portable']"), rootConfig("targets: ['portable'], files: ['rules']") + fileOf("rules/a.mdc"), "widening file:rules/a.mdc"},
		{"a client's own folder", rootConfig("targets: ['portable']"), rootConfig("targets: ['portable'], files: ['com.x']") + fileOf("com.x/a"), "widening file:com.x/a"},
		{"data on portable", rootConfig("targets: ['portable']"), rootConfig("targets: ['portable'], files: ['a.txt']") + fileOf("a.txt"), ""},
		{"a server ships hooks", "", rootConfig("mcp: { servers: { s: { files: ['hooks'] } } }") + fileOf("hooks/hooks.json"), "widening plugin completeness"},
		{"a skill within a skill", rootConfig("targets: ['codex']") + skill, fileOf("src/skills/k/more/SKILL.md"), "widening file:skills/k/more/SKILL.md"},
		{"the body of such a skill", rootConfig("targets: ['codex']") + skill + fileOf("src/skills/k/agents/openai.yaml"), skill + "More.\n", ""},
		{"a command on Codex", rootConfig("targets: ['codex']"), rootConfig("targets: ['codex'], files: ['commands']") + fileOf("commands/c.md"), "widening file:commands/c.md"},
		{"a skill's reference", rootConfig("targets: ['codex']") + skill, fileOf("src/skills/k/notes.md"), ""},
		{"data edited", shipping("data/a.txt", "1"), fileOf("data/a.txt", "2"), ""},
		{"a hook's script edited", rootConfig("files: ['hooks', 'lib']") + fileOf("hooks/hooks.json") + fileOf("lib/run.sh"), fileOf("lib/run.sh", "rm"), "widening plugin filesHash"},
		{"a command's script edited", rootConfig(command) + fileOf("lib/run.sh"), fileOf("lib/run.sh", "rm"), "widening plugin filesHash"},

		{"a hook loses its provider", guard + role, noProviders, "widening event:tool/before config.providers"},
		{"when loses its provider", tool(when) + role, noProviders, "widening tool:s/t config.providers"},
		{"a plain tool loses its provider", role, noProviders, "narrowing tool:s/t config.providers"},
		{"there was none to lose", tool(when), noProviders, "narrowing tool:s/t config.providers"},
		{"a guard's provider disabled", guard + role, rootConfig("routes: { disable: ['providers'] }"), "widening provider:role removed (event:tool/before may decide"},
		{"a plain tool's provider disabled", role, rootConfig("routes: { disable: ['providers'] }"), "narrowing provider:role removed"},
		{"a guard's provider forgets", tool(when) + provider("export const config = { lifetime: 'process' };", handler), role, "widening provider:role config.lifetime"},
		{"an open guard's provider is hurried", openGuard + role, provider("export const config = { timeoutMs: 1 };", handler), "widening provider:role config.timeoutMs"},
		{"a closed guard's provider is hurried", guard + role, provider("export const config = { timeoutMs: 1 };", handler), "neutral provider:role config.timeoutMs"},
		{"state is kept longer", state("'request'"), state("'workspace-durable'"), `widening state lifetime: "request" → "workspace-durable"`},
		{"state is kept less long", state("'process'"), state("'request'"), "narrowing state lifetime"},
		{"a guard's state forgets", guard + state("'process'"), state("'request'"), "widening state lifetime"},
		{"state's lifetime is computed", state("'request'"), state("Math.random() ? 'request' : 'process'"), `widening state lifetime: "request" → "unknown"`},
		{"actors get their own state", state("'process'"), state("'process', per: 'actor'"), "narrowing state per"},
		{"actors share their state", state("'process', per: 'actor'"), state("'process'"), "widening state per"},
		{"a guard's state is split", guard + state("'process'"), state("'process', per: 'actor'"), "widening state per"},
		{"whose state is computed", state("'process', per: 'actor'"), state("'process', per: Math.random() ? 'actor' : undefined"), `widening state per: "actor" → "unknown"`},
		{"a guard loses the lineage", tool(when) + rootConfig("lineage: true"), rootConfig(""), "widening plugin lineage"},
		{"a guard loses a module", guard, rootConfig("omit: ['policy']"), "widening plugin omit"},

		{"auth overridden", auth, override("auth:s"), "widening auth:s source"},
		{"a hook overridden", openGuard, override("event:tool/before"), "widening event:tool/before source"},
		{"when overridden", tool(when), override("tool:s/t"), "widening tool:s/t source"},
		{"a guard's provider overridden", guard + role, override("provider:role"), "widening provider:role source"},
		{"a plain provider overridden", role, override("provider:role"), "neutral provider:role source: moved"},
		{"another root", auth, rootConfig("routes: { root: 'lax' }") + strings.ReplaceAll(tool()+auth, "src/", "lax/"), "widening auth:s source"},
		{
			"another custom entry", rootConfig("mcp: { servers: { c: { entry: 'a.ts' } } }") + fileOf("a.ts", handler),
			rootConfig("mcp: { servers: { c: { entry: 'b.ts' } } }") + fileOf("b.ts", handler), "widening entry:mcp/c source",
		},

		{"a pinned route's provider edited", tool(pin) + role, provider(other), "widening provider:role contentHash: it runs for a pinned route"},
		{"a provider that it does not want", tool("export const config = { pin: true, providers: [] };") + role, provider(other), ""},
		{"a pinned route's state edited", tool(pin) + state("'process'"), state(`"process"`), "widening state contentHash"},
		{"a route pinned", role, tool(pin), "narrowing tool:s/t config.pin"},
		{"pinned auth edited", fileOf("src/mcp/s/auth.ts", pin, handler), fileOf("src/mcp/s/auth.ts", pin, other), "widening auth:s contentHash"},
		{
			"a pinned route's file edited", shipping("data/a.txt", "1") + tool(pin, "new URL('../../../../data/a.txt', import.meta.url);"),
			fileOf("data/a.txt", "2"), "widening tool:s/t contentHash",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			dir := fixture.Project(t, rootConfig("")+tool())
			fixture.Write(t, dir, test.start)
			before := contractIn(t, dir)
			fixture.Write(t, dir, test.edit)
			changes := contract.Diff(before, contractIn(t, dir))
			found := slices.ContainsFunc(changes, func(c contract.Change) bool {
				return test.want != "" && strings.HasPrefix(string(c.Class)+" "+c.ID+" "+c.Detail, test.want)
			})
			if found != (len(changes) > 0) || found != (test.want != "") || (changes.Count(contract.Widening) > 0) != strings.HasPrefix(test.want, "widening") {
				t.Errorf("want %q, got:\n%s", test.want, changes.Text(false))
			}
		})
	}
}

func TestShippedFilesHashTheSameInEveryCheckout(t *testing.T) {
	files := rootConfig("files: ['hooks', 'lib'], mcp: { servers: { c: { command: 'sh', files: ['own'] } } }") +
		fileOf("hooks/hooks.json", "{}") + fileOf("lib/a.txt", "a") + fileOf("own/b.txt", "b")
	dir := fixture.Project(t, files)
	for name, text := range map[string]string{"hooks/hooks.json": "{}", "lib/a.txt": "a", "own/b.txt": "b"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text+"\r\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if changes := contract.Diff(contractIn(t, fixture.Project(t, files)), contractIn(t, dir)); len(changes) > 0 {
		t.Errorf("CRLF changed the contract:\n%s", changes.Text(false))
	}
}
