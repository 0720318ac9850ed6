//go:build e2e

package e2e

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

const (
	notes        = "//agents/notes:bundle"
	notesDist    = "bazel-bin/agents/notes/bundle"
	notesTools   = "agents/notes/src/mcp/notes/tools/"
	notesPackage = "//agents/notes/src/mcp/notes/tools"
	notesRoot    = "agents/notes/agent-bundle.config.ts"
)

func TestConsumerBuildsAndCalls(t *testing.T) {
	w := consumer(t)
	w.wantText(w.read("services/hello/BUILD.bazel"), "go_library(")
	w.gazelle("-mode=diff")
	w.bazel("build", "//agents/...", "//services/...")

	w.wantText(w.bazel("run", notes, "--", "call", "notes/add", `{"title": "it's $HOME"}`), "Added IT'S $HOME!")
	w.wantText(w.bazel("run", notes, "--", "call", "notes/count"), "four is even: true")
	w.wantText(w.bazel("run", notes, "--", "inspect"), "search/find")
	w.wantText(w.read(notesDist+"/claude/skills/triage/references/order.md"), "Oldest first.")
	w.wantText(w.read(notesDist+"/claude/tables/scripts/report.json"), `"instrumentation"`)
	w.wantText(w.read(notesDist+"/claude/mcp/notes.handler.d.mts"), "export function fetch")
	w.wantText(w.read(notesDist+"/claude/commands/jot.md"), "Jot down")
	w.wantText(w.read(notesDist+"/portable/legacy/main.mjs"), "a prebuilt server")

	w.installInCheckout()
	w.wantSameAsCLI("agents/notes")

	// What an install, the types for editors and `routec build` leave in the checkout changes nothing.
	w.bazel("run", notes, "--", "types")
	w.wantText(w.read("agents/notes/routec-env.d.ts"), "declare module 'agent-bundle'", "tool:notes/add")
	w.run(cli(), "build", "agents/notes")
	w.gazelle("-mode=diff")
	w.wantActions(w.build("//agents/..."))
}

func TestGeneratedSource(t *testing.T) {
	w := consumer(t)
	w.bazel("build", "//agents/stamper:bundle.portable")
	w.wantText(w.run("node", "bazel-bin/agents/stamper/bundle/portable/scripts/stamp.mjs"), "GENERATED!")
	w.wantText(w.read("bazel-bin/agents/stamper/bundle/portable/native/add.node"), "an addon")
}

func TestOutputGroupsAndHostTargets(t *testing.T) {
	w := consumer(t)
	w.bazel("build", notes)
	for _, step := range []struct {
		args    []string
		actions []string
	}{
		{[]string{notes, "--output_groups=graph,contract,types"}, []string{"Graph"}},
		{[]string{notes + ".claude"}, []string{"Graph", "Assemble claude"}},
		{[]string{notes, "--output_groups=provenance"}, []string{"Graph", "Assemble claude", "Assemble portable", "Attest"}},
		{[]string{notes, "--output_groups=sbom"}, []string{"Graph", "Assemble claude", "Assemble portable", "Attest"}},
	} {
		w.forget(notesDist)
		w.wantActions(w.build(step.args...), step.actions...)
	}
}

func TestWorkerGivesTheSameBytes(t *testing.T) {
	w := consumer(t)
	w.bazel("build", notes)
	results := map[string]map[string]string{}
	for _, strategy := range []string{"sandboxed", "worker"} {
		w.forget("bazel-bin/agents/notes")
		spawns := w.build("--spawn_strategy="+strategy+",local", notes, "--output_groups=dist")
		if !slices.ContainsFunc(spawns, func(s spawn) bool { return s.Mnemonic == "RoutecAnalyze" }) {
			t.Fatalf("nothing was analyzed with %s", strategy)
		}
		for _, s := range spawns {
			if (s.Runner == "worker") != (strategy == "worker") {
				t.Errorf("%s ran in %q with the strategy %s", s, s.Runner, strategy)
			}
		}
		results[strategy] = w.files("bazel-bin/agents/notes")
		maps.DeleteFunc(results[strategy], func(name, _ string) bool { return strings.HasSuffix(name, ".params") })
	}
	w.wantSameFiles(results["worker"], results["sandboxed"])
}

// A schema may change zod's settings and registry, and the globals. The next route must not see that.
func TestWorkerKeepsNothingBetweenRequests(t *testing.T) {
	w := consumer(t)
	w.bazel("build", notes)
	const analysis = "bazel-bin/" + notesTools + "add.analysis.json"
	before := w.read(analysis)

	w.write(notesTools+"meddle.ts", `import { z } from 'zod';
const meddle = () => {
  Object.assign(Object.prototype, { deprecated: true });
  z.globalRegistry.get = () => ({ description: 'leaked' });
  return z.string();
};
export const inputSchema = z.object({ text: meddle() });
export default () => 'meddled';
`)
	w.gazelle()
	// Whether the compiler allows this route is not the point.
	_, _, _ = w.try(bazelPath, w.commandLine("build", []string{notesPackage + ":meddle"})...)

	check(os.Remove(w.path(analysis)))
	w.wantActions(w.build(notesPackage+":add"), "Analyze add")
	if after := w.read(analysis); after != before {
		t.Errorf("the analysis changed from\n%s\nto\n%s", before, after)
	}
}

func TestOptimizedBuildGivesTheSameBytes(t *testing.T) {
	w := consumer(t)
	bundles := []string{"--output_groups=dist", notes, "//agents/stamper:bundle"}
	built := func(mode string) map[string]string {
		w.bazel("build", append([]string{"-c", mode}, bundles...)...)
		files := w.files(notesDist)
		for name, data := range w.files("bazel-bin/agents/stamper/bundle") {
			files["stamper/"+name] = data
		}
		return files
	}
	optimized := built("opt")
	w.wantText(must(os.Readlink(w.path("bazel-bin"))), "-opt/")
	w.wantSameFiles(optimized, built("fastbuild"))
}

func TestContract(t *testing.T) {
	w := consumer(t)
	const test = "//agents/notes:contract"
	w.bazel("build", notes)
	w.write("agents/notes/contract.json", w.read(notesDist+"/contract.json"))
	w.gazelle()
	w.bazel("test", test)

	w.replace("agents/notes/src/limits.ts", "max(80)", "max(800)")
	w.wantText(w.bazelFails("test", "--test_output=errors", test), "widening", "maxLength", "bazel run "+test+".update")

	w.bazel("run", test+".update")
	w.wantText(w.read("agents/notes/contract.json"), `"maxLength": 800`)
	w.bazel("test", test)
}

func TestRulesJSStore(t *testing.T) {
	w := consumer(t)
	w.wantText(w.read("rules_js/src/scripts/BUILD.bazel"), `"//rules_js/owned:wrapped"`, `"//rules_js:node_modules/@acme/outer"`)
	const dist = "bazel-bin/rules_js/bundle"
	w.bazel("build", "//rules_js:bundle")
	w.wantText(w.run("node", dist+"/portable/scripts/show.mjs"), "outer inner (outer inner)")
	w.wantText(w.read(dist+"/provenance.intoto.json"), "pkg:npm/inner@2.0.0")

	inWorker := w.files(dist)
	w.runBundle("//rules_js:bundle", "build", "--out", "by_command")
	w.wantSameFiles(w.files("by_command/portable/scripts"), w.files(dist+"/portable/scripts"))

	w.forget("bazel-bin/rules_js")
	w.bazel("build", "--spawn_strategy=sandboxed,local", "//rules_js:bundle")
	w.wantSameFiles(w.files(dist), inWorker)
}

func TestToolInAFolderWithParentheses(t *testing.T) {
	w := consumer(t)
	w.write("grouped/agent-bundle.config.ts", "export default { plugin: { name: 'grouped' } };\n")
	w.write("grouped/src/mcp/s/tools/(admin)/users/list.ts", "export default () => 'two users';\n")
	w.write("grouped/src/+middleware.ts", "export default async (_, next) => `saw ${(await next()).root.children[0].text}`;\n")
	w.gazelle("grouped")
	w.wantText(w.bazel("run", "//grouped:bundle", "--", "call", "s/users_list"), "saw two users")
}
