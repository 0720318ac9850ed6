//go:build e2e

package e2e

import (
	"os"
	"testing"
)

// The support agent imports a generated file, and the checkout has no node_modules.
const (
	supportBundle   = "//agents/support:bundle"
	supportTools    = "agents/support/src/mcp/tickets/tools/"
	supportPlans    = "agents/support/src/plans.csv"
	supportContract = "agents/support/contract.json"
)

func (w *workspace) runBundle(bundle string, args ...string) string {
	w.Helper()
	return w.bazel("run", append([]string{bundle, "--"}, args...)...)
}

func (w *workspace) runBundleFails(bundle string, args ...string) string {
	w.Helper()
	return w.bazelFails("run", append([]string{bundle, "--"}, args...)...)
}

func TestRunCheck(t *testing.T) {
	w := monorepo(t)
	_, plain, _ := w.try(cli(), "check", "agents/support")
	w.wantText(plain, "unresolved-import", "If Bazel generates it, use `bazel run "+supportBundle+" -- COMMAND`")

	w.wantText(w.runBundle(supportBundle, "check"), "Checked support: 1 server, 3 tools")

	w.replace(supportTools+"deadline.ts", "responseHours[input.plan]", "responseHours.gold")
	w.write(supportTools+"fresh.ts", "export const config = { description: 'Is new.' };\nexport default () => 'fresh';\n")
	w.wantText(w.in("libs").runBundleFails(supportBundle, "check"),
		"../"+supportTools+"deadline.ts:", "'gold' does not exist", "fresh.ts: warning[stale-build-file]")
}

func TestRunHookAndTest(t *testing.T) {
	w := monorepo(t)
	w.replace("agents/guard/src/events/tool/before.ts", "found.length > 0", "found.length >= 0")
	w.wantText(w.runBundle("//agents/guard:bundle", "hook", "tool/before", "--host", "claude"), `"deny"`)
	w.wantText(w.runBundle(supportBundle, "test"), "fail 0")
}

func TestRunVerifiesAndSigns(t *testing.T) {
	w := monorepo(t)
	agents := w.in("agents")
	agents.run("openssl", "genpkey", "-algorithm", "ed25519", "-out", "key.pem")
	agents.run("openssl", "pkey", "-in", "key.pem", "-pubout", "-out", "key.pub.pem")
	w.wantText(agents.runBundle(supportBundle, "sign", "--key", "key.pem", "--envelope", "support.dsse.json"), "Signed")
	w.wantText(agents.runBundle(supportBundle, "verify", "--source", "support", "--key", "key.pub.pem", "--envelope", "support.dsse.json"),
		"signed by key.pub.pem", "Unchanged since the build")

	agents.runBundle(supportBundle, "pack", "--format", "tar", "--target", "claude", "--out", "support.tar")
	w.wantText(agents.runBundle(supportBundle, "verify", "support.tar"), "Verified")

	w.run("cp", "-R", "--no-preserve=mode", "bazel-bin/agents/support/bundle", "agents/shipped")
	w.replace(supportPlans, "team,24", "team,12")
	w.wantText(agents.runBundleFails(supportBundle, "verify", "shipped", "--source", "support"), "changed  source src/plans.gen.ts")
}

func TestRunThePlainCommand(t *testing.T) {
	w := monorepo(t)
	w.in("agents").runBundle("@routec//:routec", "init", "fresh")
	w.wantText(w.read("agents/fresh/agent-bundle.config.ts"), "fresh")
}

func TestARemovedHostIsDeleted(t *testing.T) {
	w := monorepo(t)
	const bundle, claude = "//agents/release:bundle", "bazel-bin/agents/release/bundle/claude"
	w.bazel("build", bundle)
	before := w.files(claude)

	w.replace("agents/release/agent-bundle.config.ts", "['portable', 'claude']", "['portable']")
	w.gazelle()
	w.bazel("build", bundle)
	if _, err := os.Stat(w.path(claude)); err == nil {
		t.Errorf("%s is still there", claude)
	}

	w.run("git", "checkout", ".")
	w.bazel("build", bundle+".claude")
	w.wantSameFiles(w.files(claude), before)
}
