//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var (
	checkout  = must(filepath.EvalSymlinks(must(filepath.Abs("../.."))))
	bazelPath = filepath.Join(checkout, "tools", "bazel")
	cache     = filepath.Join(cacheHome(), "routec")
	// scratch is this checkout's own, and outlives the run.
	scratch = filepath.Join(cache, "e2e", fmt.Sprintf("%.6x", sha256.Sum256([]byte(checkout))))
	// diskCache holds the compiled Go, which is the same in every workspace.
	diskCache       = filepath.Join(cache, "bazel", "disk")
	sharedDiskCache = "--disk_cache=" + diskCache
	// Outside CI the Bazel servers stay up, as a new one takes half a minute to load and analyse the Go rules.
	inCI = strings.EqualFold(os.Getenv("CI"), "true")
)

func cacheHome() string {
	if dir := os.Getenv("XDG_CACHE_HOME"); dir != "" {
		return dir
	}
	return filepath.Join(must(os.UserHomeDir()), ".cache")
}

func TestMain(m *testing.M) {
	// pnpm is among the repository's own packages.
	check(os.Setenv("PATH", filepath.Join(checkout, "node_modules", ".bin")+":"+os.Getenv("PATH")+":/usr/sbin"))
	check(os.Setenv("npm_config_prefer_offline", "true"))
	check(os.Setenv("ROUTEC_CACHE_DIR", filepath.Join(scratch, "build-cache")))
	code := m.Run()
	for _, shared := range started {
		shared.stop()
	}
	os.Exit(code)
}

// cli builds the routec command, to compare Bazel with.
var cli = sync.OnceValue(func() string {
	program := filepath.Join(scratch, "bin", "routec")
	build := exec.Command("go", "build", "-o", program, "./compiler/cmd/routec")
	build.Dir, build.Stderr = checkout, os.Stderr
	check(build.Run())
	return program
})

func needProgram(t *testing.T, name string) string {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil && inCI {
		t.Fatalf("this test needs %s", name)
	} else if err != nil {
		t.Skipf("this test needs %s", name)
	}
	return program
}
