//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestRepository(t *testing.T) {
	w := &workspace{TB: t, dir: checkout, flags: []string{sharedDiskCache}}
	if inCI {
		t.Cleanup(func() { w.bazel("shutdown") })
	}

	// Every committed BUILD file is what Gazelle writes.
	w.gazelle("-mode=diff")
	w.bazel("build", "//...")

	library := t.TempDir()
	w.run("node", example+"/samples/make.mjs", library)
	called := w.bazel("run", "//"+example+":bundle", "--", "call", "curator/inventory", `{"root": "`+library+`"}`)
	w.wantText(called, `"books"`, `"title"`)

	// The comparison below covers an App only while the example has one.
	w.wantText(w.read("bazel-bin/"+example+"/bundle/portable/apps/curator/dashboard.html"), "<script")
	w.run(cli(), "verify", "bazel-bin/"+example+"/bundle", "--source", example)
	for _, config := range must(filepath.Glob(w.path("examples/*/agent-bundle.config.ts"))) {
		w.wantSameAsCLI("examples/" + filepath.Base(filepath.Dir(config)))
	}
}

// routec-action is an input of every action, so a change to any package that it links invalidates every user's cache.
func TestActionLinksNoCommandLine(t *testing.T) {
	w := &workspace{TB: t, dir: checkout}
	linked := w.run("go", "list", "-deps", "./compiler/cmd/routec-action") + "\n"
	w.wantText(linked, "/compiler/internal/bundle\n")
	for _, unwanted := range []string{"/cmd/routec\n", "/cobra\n", "/go-sdk/", "/fsnotify", "/workbench", "/gazelle_ext"} {
		if strings.Contains(linked, unwanted) {
			t.Errorf("routec-action links %s", unwanted)
		}
	}
}
