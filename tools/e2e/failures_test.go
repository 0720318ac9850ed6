//go:build e2e

package e2e

import (
	"testing"
)

func TestFailures(t *testing.T) {
	const count = notesTools + "count.ts"
	addImport := func(file, line string) func(*workspace) {
		return func(w *workspace) { w.write(file, line+"\n"+w.read(file)) }
	}
	for _, c := range []struct {
		name string
		edit func(w *workspace)
		want []string
	}{
		{
			"a file in the checkout but not in deps",
			addImport(count, "export { title as name } from '../../../limits';"),
			[]string{count + ":1:31", "error[undeclared-import]", "deps of " + notesPackage + ":count", `add "//agents/notes/src:limits"`},
		},
		{
			"a package installed in the checkout but not in deps",
			func(w *workspace) {
				w.installInCheckout()
				addImport("libs/text/index.ts", "export { parseFile } from 'music-metadata';")(w)
			},
			[]string{"libs/text/index.ts:1:27", "error[undeclared-import]", `add "//:node_modules/music-metadata"`},
		},
		{
			"a package that only another target declares",
			addImport("libs/text/index.ts", "export { z } from 'zod';"),
			[]string{"error[undeclared-import]", "deps of //libs/text", `add "//:node_modules/zod"`},
		},
		{
			"a package that the generated entry needs",
			func(w *workspace) {
				w.replace("agents/notes/src/mcp/search/tools/BUILD.bazel", `"//:node_modules/@modelcontextprotocol/server",`, "")
			},
			[]string{"mcp/search needs", `add "//:node_modules/@modelcontextprotocol/server"`},
		},
		{
			"a syntax error",
			addImport(count, "const = 1;"),
			[]string{count + ":1:7", "const = 1;"},
		},
		{
			"a dynamic config",
			func(w *workspace) { w.replace(count, "'Count the notes.'", "process.env.TEXT") },
			[]string{count + ":3:38", "process.env.TEXT"},
		},
		{
			"a new host target",
			func(w *workspace) { w.replace(notesRoot, "'claude'", "'claude', 'codex'") },
			[]string{notesRoot + ":6:", "error[stale-build-file]", `"codex"`, "run Gazelle"},
		},
		{
			"a tool that became a command",
			func(w *workspace) { w.replace(count, "{ description", "{ cli: true, description") },
			[]string{"error[stale-build-file]", `["bin", "mcp/notes"]`, "run Gazelle"},
		},
		{
			"a route that the config disabled",
			func(w *workspace) { w.replace(notesRoot, "': false", "': false, 'tool:notes/count': false") },
			[]string{"error[stale-build-file]", notesPackage + ":count", "run Gazelle"},
		},
		{
			"a route that the config enabled",
			func(w *workspace) { w.replace(notesRoot, "'tool:notes/retired': false", "") },
			[]string{"error[stale-build-file]", "no agent_route for tool:notes/retired", "run Gazelle"},
		},
		{
			"lineage switched on",
			func(w *workspace) { w.replace(notesRoot, "plugin:", "lineage: true, plugin:") },
			[]string{"error[stale-build-file]", "hooks/session-start", "run Gazelle"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := consumer(t)
			c.edit(w)
			w.wantText(w.bazelFails("build", "--keep_going", notes), c.want...)
		})
	}
}

func TestMissingLabelIsNamedInASandbox(t *testing.T) {
	w := consumer(t)
	w.replace(notesTools+"add.tsx", "import { z }", "export { page } from '@libs/pages/[id]';\nimport { z }")
	w.wantText(w.bazelFails("build", "--spawn_strategy=sandboxed,local", notesPackage+":add"), `add "//libs/pages/[id]:`)
}

// Gazelle repairs each disagreement between the attributes and the source.
func TestGazelleCatchesUp(t *testing.T) {
	w := consumer(t)
	w.replace(notesRoot, "plugin:", "lineage: true, plugin:")
	w.replace(notesRoot, "'tool:notes/retired': false", "'tool:notes/retired': { source: '../../libs/text/revived.ts' }")
	w.write("libs/text/revived.ts", "export default () => 'revived';\n")
	w.replace(notesTools+"count.ts", "{ description", "{ cli: true, description")
	w.write("agents/notes/src/mcp/custom.ts", `import { McpServer } from '@modelcontextprotocol/server';
export default () => new McpServer({ name: 'custom', version: '1.0.0' });
`)
	w.gazelle()
	w.wantText(w.bazel("run", notes, "--", "call", "notes/retired"), "revived")
	w.installInCheckout()
	w.wantSameAsCLI("agents/notes")
}
