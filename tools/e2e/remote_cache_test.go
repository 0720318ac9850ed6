//go:build e2e && wide

package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The second clone is a CI runner: another path, an empty output base, and only what it needs downloaded.
func TestSecondCloneBuildsFromTheRemoteCache(t *testing.T) {
	remote := "--remote_cache=http://" + startNginx(t)
	first := monorepo(t)
	// No disk cache can have what this edit reaches.
	first.replace("libs/secrets/index.ts", "Slack token", "Slack token "+rand.Text())
	first.commit()
	second := &workspace{TB: t, dir: filepath.Join(t.TempDir(), "another", "clone")}
	first.run("git", "clone", "--quiet", first.dir, second.dir)
	t.Cleanup(func() { second.bazel("clean", "--expunge") })

	// This compiles the Go, if no test has yet.
	first.bazel("build", "//agents/...")
	first.flags = []string{remote, "--disk_cache=" + copyOfDiskCache(first)}
	second.flags = []string{remote, "--disk_cache=" + copyOfDiskCache(second), "--remote_download_minimal"}
	first.bazel("test", "//agents/...")

	fetched := map[string]bool{}
	for _, s := range second.logged("test", "//agents/...") {
		if !strings.HasSuffix(s.Runner, " cache hit") {
			t.Errorf("%s of %s: %s", s.Mnemonic, s.TargetLabel, s.Runner)
		}
		fetched[s.Mnemonic] = fetched[s.Mnemonic] || s.Runner == "remote cache hit"
	}
	for _, stage := range []string{"RoutecAnalyze", "RoutecGraph", "RoutecBundle", "RoutecAssemble", "RoutecAttest", "TestRunner"} {
		if !fetched[stage] {
			t.Errorf("no %s came from the remote cache", stage)
		}
	}
	const dist = "bazel-bin/agents/support/bundle"
	if _, err := os.Stat(second.path(dist + "/claude/mcp/tickets.mjs")); err == nil {
		t.Error("the tests needed the bundle to be downloaded")
	}
	second.bazel("build", "--remote_download_toplevel", "//agents/support:bundle")
	second.wantSameFiles(second.files(dist), first.files(dist))
}

// copyOfDiskCache gives a clone the compiled Go, in a cache that the other clone does not write to.
func copyOfDiskCache(w *workspace) string {
	dir := must(os.MkdirTemp(scratch, "disk-"))
	w.Cleanup(func() { check(os.RemoveAll(dir)) })
	w.run("cp", "-Rl", diskCache+"/ac", diskCache+"/cas", dir)
	return dir
}

const nginxConfig = `
daemon off;
master_process off;
pid DIR/pid;
events {}
http {
  access_log off;
  log_not_found off;
  client_body_temp_path DIR/body;
  fastcgi_temp_path DIR/unused;
  proxy_temp_path DIR/unused;
  scgi_temp_path DIR/unused;
  uwsgi_temp_path DIR/unused;
  server {
    listen %s;
    root DIR/cache;
    dav_methods PUT;
    create_full_put_path on;
    client_max_body_size 0;
  }
}
`

// startNginx serves an empty HTTP cache on loopback, and returns its address.
func startNginx(t *testing.T) string {
	program, dir := needProgram(t, "nginx"), t.TempDir()
	address := freeAddress()
	config := filepath.Join(dir, "nginx.conf")
	check(os.WriteFile(config, []byte(strings.ReplaceAll(fmt.Sprintf(nginxConfig, address), "DIR", dir)), 0o644))
	serve(t, exec.Command(program, "-p", dir, "-c", config, "-e", "stderr"), address)
	return address
}
