//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"
)

const (
	changelogTools = "agents/release/src/mcp/changelog/tools/"
	privateDefault = "\npackage(default_visibility = [\"//visibility:private\"])\n"
)

// makePrivate gives a package that Gazelle wrote a private default.
func (w *workspace) makePrivate(dir string) {
	w.Helper()
	load, rules, _ := strings.Cut(w.read(dir+"BUILD.bazel"), ")\n")
	w.write(dir+"BUILD.bazel", load+")\n"+privateDefault+rules)
}

func (w *workspace) prepend(name, text string) {
	w.Helper()
	w.write(name, text+w.read(name))
}

func TestMonorepoVisibility(t *testing.T) {
	w := monorepo(t)

	// A project that is private throughout still serves its own bundle, tests and type check.
	for _, dir := range []string{"agents/release/", changelogTools, "agents/release/tests/", "libs/git/"} {
		w.makePrivate(dir)
	}
	w.replace("libs/git/BUILD.bazel", `name = "index",`, `name = "index", visibility = ["//agents/release:__subpackages__"],`)
	w.prepend("agents/release/tests/changelog.test.ts", "import '../src/mcp/changelog/tools/next';\n")
	w.write(changelogTools+"globals.d.ts", "declare const BUILD: string;\n")

	// Another team reaches for a module behind a default_visibility, for one of those routes, and for a hand-written library.
	w.prepend("agents/guard/src/cli/scan.ts", "import '../../../../libs/helpdesk/internal/request';\n")
	w.prepend("agents/guard/src/events/tool/before.ts", "import '../../../../release/src/mcp/changelog/tools/next';\n")
	w.write("libs/vault/key.ts", "")
	w.write("libs/vault/BUILD.bazel", `load("@routec//rules:defs.bzl", "agent_library")`+privateDefault+`agent_library(name = "by_hand", srcs = glob(["*.ts"]))`)
	w.prepend("agents/guard/src/cli/scan.ts", "import '../../../../libs/vault/key';\n")
	// A symbolic macro may call a rule, and leave out its visibility.
	w.write("libs/wrapped/wrap.bzl", `load("@routec//rules:defs.bzl", "agent_library")
def _wrap(name, visibility):
    agent_library(name = name, srcs = ["wrapped.ts"])
wrap = macro(implementation = _wrap)
`)
	w.write("libs/wrapped/wrapped.ts", "")
	w.write("libs/wrapped/BUILD.bazel", "load(\":wrap.bzl\", \"wrap\")\nexports_files([\"wrapped.ts\"])\nwrap(name = \"wrapped\")\n")
	w.gazelle()
	w.bazel("test", "//agents/release/...", "//libs/wrapped")
	w.wantText(w.bazelFails("build", "--nobuild", "--keep_going", "//agents/guard/src/..."),
		"target '//libs/helpdesk/internal:request' is not visible", "changelog/tools:next' is not visible", "vault:by_hand' is not visible")
}

func TestMonorepoTypecheck(t *testing.T) {
	w := monorepo(t)
	const check, deadline = "//agents/support:typecheck", "agents/support/src/mcp/tickets/tools/deadline.ts"
	w.bazel("test", check)
	w.write("agents/release/src/unrelated.ts", "export const n: number = '';\n")
	w.wantText(w.bazel("test", check), "(cached) PASSED")

	// A declaration counts once it is declared, and not for lying in the checkout.
	w.write("agents/support/src/globals.d.ts", "declare const REGION: string;\n")
	w.prepend(deadline, "export const region = () => [REGION, process.pid];\n")
	w.wantText(w.bazelFails("test", "--test_output=errors", check), deadline+":1:30: error[type-error]", "Cannot find name 'REGION'")
	w.gazelle()
	w.bazel("test", check)

	// The types of a generated source, of a workspace library and of the routes are all known.
	w.replace("agents/support/src/plans.csv", "free", "basic")
	w.prepend("libs/helpdesk/internal/request.ts", "export const wrong: number = '';\n")
	w.prepend(deadline, "export const input: AgentBundleRoutes['tool:tickets/search']['input'] = 1;\n")
	w.wantText(w.bazelFails("test", "--test_output=errors", "//agents/support/..."),
		"\nlibs/helpdesk/internal/request.ts:1:14: error[type-error]", deadline+":1:14: error[type-error]: TS2322", "Property 'free' does not exist")
}

func TestMonorepoGazelle(t *testing.T) {
	w := monorepo(t)
	w.write("agents/guard/BUILD.bazel", w.read("agents/guard/BUILD.bazel")+
		`genrule(name = "facts", outs = ["facts.gen.ts"], cmd = "echo \"export const VERSION = '4.5.6';\" > $@")`+"\n")
	w.prepend("agents/guard/agent-bundle.config.ts", "import { VERSION } from './facts.gen';\n")
	w.replace("agents/guard/agent-bundle.config.ts", "plugin: {", "plugin: { version: VERSION,")
	w.write("agents/guard/src/scripts/stamp.ts",
		"import { VERSION } from '../../facts.gen';\nexport const config = { description: `Stamps ${VERSION}` };\nexport default () => {};\n")
	check(os.Remove(w.path("agents/guard/src/cli/scan.ts")))
	w.write("services/billing/billing.go", "package billing\n")

	// One team's bad import fails the run, after the Go package and the other team's changes are written.
	before := w.read(changelogTools + "BUILD.bazel")
	w.replace(changelogTools+"next.ts", "../../../version", "../../../absent")
	if printed := w.bazelFails("run", "//:gazelle"); strings.Count(printed, "error[") != 1 {
		t.Errorf("want one error, got:\n%s", printed)
	}
	w.wantText(w.read("services/billing/BUILD.bazel"), "go_library(")
	if after := w.read(changelogTools + "BUILD.bazel"); after != before {
		t.Errorf("the faulty route's BUILD file became:\n%s", after)
	}
	if _, err := os.Stat(w.path("agents/guard/src/cli/BUILD.bazel")); err == nil {
		t.Error("the BUILD file of the deleted route is still there")
	}
	w.bazel("build", "--output_groups=graph", "//agents/guard:bundle")
	w.wantText(w.read("bazel-bin/agents/guard/bundle/graph.json"), `"4.5.6"`, "Stamps 4.5.6")
}
