//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestSecondCloneBuildsFromTheRemoteCache(t *testing.T) {
	remote := "--remote_cache=http://" + startNginx(t)
	first := consumer(t)
	first.bazel("build", "//toolbox:compiler")
	second := &workspace{TB: t, dir: filepath.Join(t.TempDir(), "another", "clone")}
	first.run("git", "clone", "--quiet", first.dir, second.dir)
	t.Cleanup(func() { second.bazel("clean", "--expunge") })

	build := func(w *workspace) []spawn {
		w.flags = []string{remote, "--disk_cache=" + copyOfDiskCache(w)}
		w.bazel("build", "//toolbox:compiler")
		return w.build("--output_groups=dist", notes)
	}
	uploaded := build(first)
	fetched := build(second)

	stages := map[string]bool{}
	for _, s := range fetched {
		stages[s.Mnemonic] = true
		if s.Runner != "remote cache hit" {
			t.Errorf("%s: %s", s, s.Runner)
		}
	}
	if len(fetched) != len(uploaded) || len(stages) != 7 {
		t.Errorf("the first clone ran %v, and the second fetched %v", uploaded, fetched)
	}
	second.wantSameFiles(second.files(notesDist), first.files(notesDist))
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
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().String()
	check(free.Close())

	config, log := filepath.Join(dir, "nginx.conf"), filepath.Join(dir, "error.log")
	check(os.WriteFile(config, []byte(strings.ReplaceAll(fmt.Sprintf(nginxConfig, address), "DIR", dir)), 0o644))
	server := exec.Command(program, "-p", dir, "-c", config, "-e", log)
	check(server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	for range 600 {
		if connection, err := net.Dial("tcp", address); err == nil {
			connection.Close()
			return address
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatalf("nginx did not start:\n%s", must(os.ReadFile(log)))
	return ""
}
