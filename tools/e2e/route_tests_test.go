//go:build e2e && wide

package e2e

import "testing"

const notesTest = `import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openMcpClient, renderRoute } from 'agent-bundle/test';

test('adds', async () => {
  const title = readFileSync(new URL('title.txt', import.meta.url), 'utf8');
  assert.match((await renderRoute('tool:notes/add', { input: { title } })).text, /Added MILK!/);
  const client = await openMcpClient('search');
  assert.match(JSON.stringify(await client.callTool({ name: 'find' })), /found a page/);
});

test('fails', () => {
  throw new Error('on purpose');
});
`

func TestRouteTestsAndNodeFromALabel(t *testing.T) {
	const dir, label = "agents/notes/tests/", "//agents/notes/tests:notes_test"
	w := consumer(t)
	w.write(dir+"notes.test.ts", notesTest)
	w.write(dir+"title.txt", "milk")
	w.gazelle()
	w.replace(dir+"BUILD.bazel", "    deps = [", "    data = [\"title.txt\"],\n    deps = [")
	w.gazelle("-mode=diff")

	w.wantText(w.bazelFails("test", "--test_output=all", label), "✔ adds", "✖ fails", dir+"notes.test.ts:14:9")
	w.wantText(w.read("bazel-testlogs/"+dir+"notes_test/test.xml"), `<testcase name="adds"`)

	// Setting or dropping this flag makes Bazel analyze everything again, so the two commands that use it run in a row.
	w.flags = append(w.flags, "--@routec//rules:node=//toolbox:node")
	passed := w.bazel("test", "--test_output=all", "--test_filter=adds", "--nocache_test_results", label)
	w.wantText(passed, "Node from a label", "✔ adds")
	stdout, stderr, _ := w.try(bazelPath, w.commandLine("run", []string{notes, "--", "call", "search/find"})...)
	w.wantText(stdout+stderr, "Node from a label", "found a page")
}
