//go:build e2e

// These tests use the release archives as a newcomer would, outside the checkout.
package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func run(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("bash", "-euc", script)
	command.Dir = dir
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return string(printed)
}

// unpacked gives a directory that holds this platform's binary in bin/ and the sources in source/.
func unpacked(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("OUT", dir)
	t.Setenv("ROUTEC_CACHE_DIR", t.TempDir())
	t.Setenv("PLATFORM", runtime.GOOS+"-"+runtime.GOARCH)
	run(t, ".", `./archives "$OUT" "$PLATFORM"`)
	run(t, dir, `shasum -a 256 -c SHA256SUMS
		mkdir bin source
		tar -xzf routec-*-"$PLATFORM".tar.gz -C bin --strip-components 1
		tar -xzf routec-*[0-9].[0-9].tar.gz -C source --strip-components 1
		grep -q github.com/evanw/esbuild bin/THIRD_PARTY_NOTICES.txt
		test -f source/.bcr/source.template.json`)
	t.Setenv("PATH", filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
	return dir
}

// printedSteps is what `routec init` says to run next, but for the command that never ends.
func printedSteps(t *testing.T, dir, init string) string {
	t.Helper()
	_, steps, _ := strings.Cut(run(t, dir, init), "Next:\n")
	return strings.Replace(steps, "routec dev", "routec check", 1)
}

func wantAll(t *testing.T, printed string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(printed, want) {
			t.Errorf("no %q in:\n%s", want, printed)
		}
	}
}

func TestNewProject(t *testing.T) {
	dir := unpacked(t)
	printed := run(t, dir, printedSteps(t, dir, "routec init 'my tools'")+"\nnpx tsc")
	wantAll(t, printed, "Counted **3** words.", "counts words", "Checked my-tools")
}

func TestNewBazelProject(t *testing.T) {
	dir := unpacked(t)
	const bazel = `bazel() { "$OUT/source/tools/bazel" "$@"; }` + "\n"
	t.Cleanup(func() { run(t, filepath.Join(dir, "tools"), bazel+"bazel clean --expunge") })
	printed := run(t, dir, bazel+printedSteps(t, dir, "routec init tools --bazel --from source"))
	wantAll(t, printed, "Counted **3** words.", "1 test passes")
}
