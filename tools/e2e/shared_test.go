//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A sharedWorkspace is a git repository that the tests take in turn, so that one Bazel server serves them all.
type sharedWorkspace struct {
	name   string
	create func(*workspace)

	// base is the one commit of the branch main, from which every test starts.
	base string
}

var started []*sharedWorkspace

// open gives the workspace, and afterwards undoes the test's edits, commits, branches and tags.
// No routec action is cached, so each either is up to date or really runs. The disk cache itself must
// stay on: switching it off makes Bazel compile all the Go again.
func (s *sharedWorkspace) open(t testing.TB) *workspace {
	t.Helper()
	w := &workspace{TB: t, dir: filepath.Join(scratch, s.name), flags: []string{sharedDiskCache, "--modify_execution_info=Routec.*=+no-cache"}}
	if !slices.Contains(started, s) {
		started = append(started, s)
		// The directory itself stays, for the Bazel server that may be running in it.
		check(os.MkdirAll(w.dir, 0o755))
		w.run("find", ".", "-mindepth", "1", "-delete")
		s.create(w)
		s.base = w.commit()
	}
	if s.base == "" {
		t.Fatalf("the %s could not be set up: see the first failure", s.name)
	}
	t.Cleanup(func() {
		w.run("git", "checkout", "--quiet", "--force", "-B", "main", s.base)
		w.run("git", "clean", "--quiet", "--force", "--force", "-d", "-x", "--exclude=/bazel-*")
		for ref := range strings.FieldsSeq(w.run("git", "for-each-ref", "--format=%(refname)")) {
			if ref != "refs/heads/main" {
				w.run("git", "update-ref", "-d", ref)
			}
		}
	})
	return w
}

func (s *sharedWorkspace) stop() {
	if inCI {
		_, _, err := (&workspace{dir: filepath.Join(scratch, s.name)}).try(bazelPath, "shutdown")
		check(err)
	}
}

var snapshotCommit string

// snapshot commits the checkout, as it is at the first call, to a repository of its own. Equal files give
// an equal commit, so Bazel fetches again only after a change.
func snapshot(t testing.TB) (dir, commit string) {
	copied := &workspace{TB: t, dir: filepath.Join(scratch, "routec")}
	if snapshotCommit == "" {
		check(os.RemoveAll(copied.dir))
		(&workspace{TB: t, dir: checkout}).copyTo(copied, ":!docs", ":!*_test.go", ":!*testdata/*")
		(&workspace{TB: t, dir: checkout}).copyTo(copied, "docs/BUILD.bazel", "docs/embed.go", "docs/diagnostics.md")
		snapshotCommit = copied.commit()
	}
	return copied.dir, snapshotCommit
}

// commit commits every file, in a new repository if there is none. Equal files give an equal first commit.
func (w *workspace) commit() string {
	w.Helper()
	const date = "2000-01-01T00:00:00Z"
	if _, err := os.Stat(w.path(".git")); err != nil {
		w.run("git", "init", "--quiet", "--initial-branch=main")
		w.write(".git/config", w.read(".git/config")+"[user]\nname = test\nemail = test@example.com\n[commit]\ngpgSign = false\n")
	}
	w.run("git", "add", "--all")
	w.run("env", "GIT_COMMITTER_DATE="+date, "git", "commit", "--quiet", "--no-verify", "--date="+date, "--message=Snapshot")
	return w.run("git", "rev-parse", "HEAD")
}

// copyTo copies the files that git does not ignore, as they are now, to another workspace.
func (w *workspace) copyTo(other *workspace, pathspecs ...string) {
	listed := w.run("git", append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}, pathspecs...)...)
	for name := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		if data, err := os.ReadFile(w.path(name)); err == nil {
			other.write(name, string(data))
			check(os.Chmod(other.path(name), must(os.Stat(w.path(name))).Mode()))
		}
	}
}
