//go:build e2e && wide

package e2e

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const nextVersion = `{"current": "1.4.2", "change": "fix"}`

func TestArchiveAndLabelsNeedNothingOnPath(t *testing.T) {
	cli()
	w := prebuilt(t)
	for _, name := range []string{"go", "node", "npm", "pnpm"} {
		if isOnPath(name) {
			t.Fatalf("%s is on PATH", name)
		}
	}
	// Bazel gives a test a PATH of its own, where the machine's Node may be.
	const routeTest = "agents/release/tests/changelog.test.ts"
	w.write(routeTest, w.read(routeTest)+"test('Node is the label', () => assert.match(process.execPath, /bin.nodejs.bin.node$/));\n")
	w.wantText(w.bazel("test", "//agents/..."), "//agents/release/tests:changelog_test", "//agents/support:contract")
	w.wantText(w.bazel("run", "//agents/release:bundle", "--", "call", "changelog/next", nextVersion), "1.4.3")
	w.wantText(w.bazel("run", "@routec//:routec", "--", "--version"), "routec version")

	actions := w.bazel("aquery", "--output=summary", "deps(//agents/... + @routec//:routec)")
	w.wantText(actions, "RoutecBundle")
	if strings.Contains(actions, "  Go") {
		t.Errorf("there are Go actions:\n%s", actions)
	}

	w.asDeveloper("pnpm", "install", "--frozen-lockfile", "--ignore-scripts")
	w.wantSameAsCLI("agents/release")
}

func TestBareRunnerBuildsFromAFullCache(t *testing.T) {
	first := prebuilt(t)
	second := &workspace{TB: t, dir: filepath.Join(t.TempDir(), "runner")}
	first.run("git", "clone", "--quiet", first.dir, second.dir)
	t.Cleanup(func() { second.bazel("clean", "--expunge") })
	first.flags = []string{"--remote_cache=http://" + startNginx(t), "--disk_cache=", "--remote_download_minimal"}
	second.flags = first.flags

	first.bazel("clean")
	first.bazel("test", "//agents/...")
	fetched := second.build("//agents/...")
	for _, s := range fetched {
		if s.Runner != "remote cache hit" {
			t.Errorf("%s of %s: %s", s, s.TargetLabel, s.Runner)
		}
	}
	if len(fetched) == 0 {
		t.Error("the second clone fetched nothing")
	}
	second.wantText(second.bazel("test", "//agents/..."), "Executed 0 out of")

	// The files that these commands read are still only in the remote cache.
	second.wantText(second.bazel("run", "//agents/release:bundle", "--", "call", "changelog/next", nextVersion), "1.4.3")
	second.bazel("run", "//agents/support:bundle", "--", "check")
	second.bazel("run", "//agents/support:bundle", "--", "verify")
	second.bazel("run", "//agents/guard:contract.update")
	second.replace("agents/support/src/mcp/tickets/tools/deadline.ts", "export default", "console.error('edited');\nexport default")
	second.bazel("test", "//agents/support/...")
}

// In this sandbox an input is a hard link, and nothing else of the machine is there, as under remote execution.
func TestHermeticSandbox(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this sandbox is for Linux")
	}
	w := prebuilt(t)
	w.bazel("build", "//agents/...")
	want := w.files("bazel-bin/agents/support/bundle")

	w.bazel("clean")
	w.flags = []string{"--disk_cache=", "--spawn_strategy=linux-sandbox", "--experimental_use_hermetic_linux_sandbox"}
	w.flags = append(w.flags, "--noexperimental_check_external_repository_files")
	// The compiler needs no other file at all.
	w.bazel("build", "--output_groups=dist", "//agents/release:bundle")
	// Scripts need a shell, Node the C library, TypeScript 7 /proc, and the example's genrule awk.
	for _, dir := range strings.Fields(w.run("sh", "-c", "ls -d /bin /etc/alternatives /lib /lib64 /proc /usr 2> /dev/null || true")) {
		w.flags = append(w.flags, "--sandbox_add_mount_pair="+dir)
	}
	w.wantText(w.bazel("test", "//agents/..."), "//agents/support/tests:tickets_test")
	w.wantSameFiles(w.files("bazel-bin/agents/support/bundle"), want)
}

func TestArchiveMustFitTheRules(t *testing.T) {
	name := func() string { return strings.TrimSuffix(filepath.Base(releaseArchive()), ".tar.gz") }
	for title, c := range map[string]struct {
		file func() string
		want string
	}{
		"another version":  {func() string { return "routec-0.0.9-" + platform + "/routec" }, "holds routec-0.0.9-" + platform + ", but the rules are those of routec"},
		"another platform": {func() string { return strings.Replace(name(), platform, "plan9-386", 1) + "/routec" }, "and the platform is " + platform},
		"the command only": {func() string { return name() + "/routec" }, "has no routec-action"},
	} {
		t.Run(title, func(t *testing.T) {
			w := prebuilt(t)
			staging := &workspace{TB: t, dir: t.TempDir()}
			staging.write(c.file(), "")
			staging.run("tar", "-czf", "misfit.tar.gz", filepath.Dir(c.file()))
			w.useArchive(staging.path("misfit.tar.gz"))
			w.wantText(w.bazelFails("build", "@routec//:routec"), c.want)
		})
	}
}

func TestMistakesInToolchainLines(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`sha256 = "`, `sha256 = "", # `, "needs the sha256 of the archive"},
		{`//:bin/node"`, `//:node_bin"`, "node_bin, which is not a file"},
		{`"default":`, `"linux":`, `names the platform "linux"`},
		{`package_manager = {`, `# {`, "needs pnpm. Put it on PATH, or give npm.install a label"},
		{`"` + platform + `": "@nodejs`, `# "`, "needs Node. Put it on PATH"},
	} {
		t.Run(c.want, func(t *testing.T) {
			w := prebuilt(t)
			w.replace("MODULE.bazel", c.old, c.replacement)
			w.wantText(w.bazelFails("build", "//agents/release:bundle"), c.want)
		})
	}
}
