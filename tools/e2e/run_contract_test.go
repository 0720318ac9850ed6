//go:build e2e && wide

package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestRunMakesAndGatesTheContract(t *testing.T) {
	w := monorepo(t)
	libs, committed := w.in("libs"), w.read(supportContract)
	gate := []string{"contract", "check", "--base", "main", "--fail-on", "widening"}

	check(os.Remove(w.path(supportContract)))
	w.gazelle()
	if build := w.read("agents/support/BUILD.bazel"); strings.Contains(build, "agent_contract") {
		t.Fatalf("the contract's test outlived its file:\n%s", build)
	}
	w.wantText(libs.runBundleFails(supportBundle, gate...), "run `bazel run "+supportBundle+" -- contract snapshot`")
	w.wantText(libs.runBundle(supportBundle, "contract", "snapshot"), "Wrote ../"+supportContract, "Run Gazelle")
	w.wantText(w.read(supportContract), committed)
	w.gazelle()
	w.bazel("test", "//agents/support:contract")

	w.replace(supportTools+"deadline.ts", "readOnlyHint: true", "readOnlyHint: false")
	libs.runBundle(supportBundle, "contract", "snapshot")
	w.wantText(libs.runBundleFails(supportBundle, gate...), "widening", "readOnlyHint", "contract-unreviewed")
}
