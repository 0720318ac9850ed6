//go:build e2e && wide

package e2e

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
)

var (
	// A block whose first line names a file goes into that file. Any other shell block is run.
	guideBlock = regexp.MustCompile("(?s)```(\\w+)\n(?:# (\\S+)\n)?(.*?)```")
	routecRule = regexp.MustCompile(`(?m)^load\("@routec.*\n|^agent_\w+\((?:.*\)|(?s:\n.*?^\)))\n`)
)

func TestMonorepoGuide(t *testing.T) {
	needProgram(t, "skopeo")
	needProgram(t, "cosign")
	machine := &workspace{TB: t, dir: t.TempDir()}
	if _, said, err := machine.try("unshare", "-rn", "ip", "link", "set", "lo", "up"); err != nil {
		t.Skipf("cosign runs only in a network namespace of its own, and there is none here: %s", said)
	}
	w := machine.in("acme")
	w.copyMonorepoWithoutRoutec()
	w.commit()
	t.Cleanup(func() { w.bazel("clean", "--expunge") })

	// The page's commands get the tests' own Bazel server, and a disk cache that they do not share.
	path := w.pathWithBazel(`"--disk_cache=$TEST_DISK"`)
	machine.write(".config/containers/registries.conf", "[[registry]]\nlocation = \""+guideRegistry+"\"\ninsecure = true\n")
	writeBase(machine.path("base"))
	for name, value := range map[string]string{
		"TEST_DISK": copyOfDiskCache(w),
		"CACHE_URL": "http://" + startNginx(t), "TRUSTED": "true", "BASE": "main",
		"IMAGE": guideRegistry + "/support", "KEY": machine.path("cosign.key"), "COSIGN_PASSWORD": "",
	} {
		t.Setenv(name, value)
	}
	shell := func(script string) string {
		return w.run("env", "PATH="+path, "bash", "-euc", script)
	}
	machine.run("unshare", "-rn", "cosign", "generate-key-pair")

	w.writeDocumentedSetUp()
	w.replace("MODULE.bazel", "package-lock.json", "pnpm-lock.yaml")
	fill := strings.NewReplacer("docker://node:22-slim", "oci:"+machine.path("base"), "/tmp/", machine.dir+"/")
	var printed, withRegistry string
	for _, block := range guideBlock.FindAllStringSubmatch((&workspace{TB: t, dir: checkout}).read("docs/monorepo.md"), -1) {
		switch language, file, code := block[1], block[2], fill.Replace(block[3]); {
		case file != "":
			before, _ := os.ReadFile(w.path(file))
			w.write(file, strings.Replace(string(before), `"agent_contract"`, `"agent_contract", "agent_package"`, 1)+code)
		case strings.Contains(code, "cosign "):
			withRegistry += code
		case language == "sh":
			if withRegistry != "" {
				w.run("env", "HOME="+machine.dir, guideScript+"="+withRegistry, "unshare", "-rn", "sh", "-c", `ip link set lo up && exec "$@"`,
					"sh", must(os.Executable()), "-test.run=^TestMonorepoGuideRegistry$")
				withRegistry = ""
			}
			printed += shell(code) + "\n"
		}
	}
	w.wantText(printed, "//agents/support:typecheck", "//agents/support:contract", "//:policy", "1.4.3", "Checked support", "1.4.0", "signed by")
	w.wantText(w.run("skopeo", "inspect", "oci-archive:"+machine.path("pulled.tar")), w.run("git", "rev-parse", "HEAD"))

	// The job stops a change that lets a model do more, even with its contract brought up to date.
	w.run("git", "checkout", "--quiet", "-b", "longer")
	w.replace("agents/support/src/mcp/tickets/tools/reply.ts", "max(4000)", "max(8000)")
	shell("bazel run //:gazelle && bazel run //agents/support:contract.update")
	w.wantText(shell("if sh tools/check 2>&1; then exit 1; fi"), "widening", "maxLength")
}

const (
	guideRegistry = "127.0.0.1:5000"
	guideScript   = "ROUTEC_GUIDE_SCRIPT"
)

// TestMonorepoGuide runs this in a network namespace, where cosign reaches the registry and nothing else.
func TestMonorepoGuideRegistry(t *testing.T) {
	script := os.Getenv(guideScript)
	if script == "" {
		t.Skip("this is a part of TestMonorepoGuide")
	}
	listener := must(net.Listen("tcp", guideRegistry))
	defer listener.Close()
	go func() { _ = http.Serve(listener, registry.New(registry.Logger(log.New(io.Discard, "", 0)))) }()
	(&workspace{TB: t, dir: "."}).run("bash", "-euc", script)
}

// copyMonorepoWithoutRoutec gives the example as its team had it before: its sources and hand-written rules.
func (w *workspace) copyMonorepoWithoutRoutec() {
	monorepoExample(w.TB).copyTo(w, ":!*contract.json", ":!policy.yaml", ":!MODULE.bazel", ":!REPO.bazel", ":!.bazelrc", ":!.gitignore")
	for name, text := range w.files(".") {
		if filepath.Base(name) != "BUILD.bazel" {
			continue
		}
		if rest := strings.TrimSpace(routecRule.ReplaceAllString(text, "")); rest == "" {
			check(os.Remove(w.path(name)))
		} else {
			w.write(name, rest+"\n")
		}
	}
}
