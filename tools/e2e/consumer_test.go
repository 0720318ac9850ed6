//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const example = "examples/audiobook-curator"

var (
	sharedConsumer = &sharedWorkspace{name: "consumer", create: createConsumer}
	managers       = []string{"npm", "pnpm"}
)

// consumer gives a repository that follows the documented set-up, and holds the awkward cases of
// testdata/bazel. Gazelle has written its BUILD files.
func consumer(t testing.TB) *workspace {
	t.Helper()
	return sharedConsumer.open(t)
}

func createConsumer(w *workspace) {
	w.write(".gitignore", "/bazel-*\nnode_modules\n")
	for _, name := range []string{".bazelversion", example + "/package.json", example + "/package-lock.json"} {
		// The lockfile has these packages already, for the SDK. The instrumentation and oauth() need them declared.
		text := string(must(os.ReadFile(filepath.Join(checkout, name))))
		w.write(path.Base(name), strings.Replace(text, `"dependencies": {`, `"dependencies": {"@opentelemetry/api": "1.9.1", "jose": "6.3.1",`, 1))
	}
	w.writeDocumentedSetUp()
	w.unpack("monorepo", ".")
	w.unpack("rules_js", "rules_js")
	for _, manager := range managers {
		w.addPackages(manager)
	}
	w.addScaled("scale/small", 2, 5)
	w.addScaled("scale/large", 2, 100)

	w.gazelle()
}

// writeDocumentedSetUp makes the consumer from the very lines that docs/bazel.md shows.
func (w *workspace) writeDocumentedSetUp() {
	remote, commit := snapshot(w.TB)
	fill := strings.NewReplacer("ROUTEC_GIT_URL", "file://"+remote, "ROUTEC_COMMIT", commit)
	for _, name := range []string{"MODULE.bazel", "BUILD.bazel", "REPO.bazel", ".bazelrc"} {
		w.write(name, fill.Replace(documented(w, "bazel.md", name)))
	}
}

// documented joins the code blocks of a page in docs/ whose first lines are comments with these titles.
func documented(t testing.TB, page string, titles ...string) string {
	docs := string(must(os.ReadFile(filepath.Join(checkout, "docs", page))))
	var code strings.Builder
	for _, title := range titles {
		block := regexp.MustCompile("(?s)```\\w*\n# " + regexp.QuoteMeta(title) + "\n(.*?)```").FindStringSubmatch(docs)
		if block == nil {
			t.Fatalf("docs/%s does not show %s", page, title)
		}
		code.WriteString(block[1])
	}
	return code.String()
}

func (w *workspace) unpack(fixture, dir string) {
	for _, file := range must(txtar.ParseFile(filepath.Join(checkout, "testdata", "bazel", fixture+".txtar"))).Files {
		w.write(path.Join(dir, file.Name), string(file.Data))
	}
}

func (w *workspace) in(dir string) *workspace {
	return &workspace{TB: w.TB, dir: w.path(dir), flags: w.flags}
}

// addPackages adds a JavaScript workspace, in a directory named after its package manager.
func (w *workspace) addPackages(manager string) {
	w.unpack("packages", manager)
	project, lockfile := w.in(manager), "pnpm-lock.yaml"
	if manager == "npm" {
		lockfile = "package-lock.json"
		project.replace("app/package.json", "workspace:*", "*")
		check(os.Remove(project.path("pnpm-workspace.yaml")))
	}
	project.run("npm", "pack", "--ignore-scripts", "./.awkward", "./.compiled")
	project.run("rm", "-r", ".awkward", ".compiled")
	w.lock(manager)
	install := fmt.Sprintf(`npm.install(lock = "//%s:%s", allow_scripts = ["compiled"])`, manager, lockfile)
	w.write("MODULE.bazel", w.read("MODULE.bazel")+install+"\n")
}

func (w *workspace) lock(manager string) {
	only := map[string]string{"npm": "--package-lock-only", "pnpm": "--lockfile-only"}
	w.in(manager).run(manager, "install", "--ignore-scripts", only[manager])
}

const scaledTool = `import { z } from 'zod';

export const config = { description: 'Tool %[1]d of server %[2]d.' };

export const inputSchema = z.object({
  query: z.string().describe('What tool %[1]d looks for.'),
  limit: z.number().int().max(%[1]d + 1).describe('How many to return.'),
  exact: z.boolean().describe('Whether case matters.'),
  order: z.enum(['new', 'old']).describe('Which come first.'),
});

export default ({ input }: ToolRouteProps<typeof inputSchema>) => 'answer %[1]d: ' + input.query;
`

// addScaled adds a project of many like tools.
func (w *workspace) addScaled(dir string, servers, tools int) {
	w.write(dir+"/agent-bundle.config.ts", "export default { plugin: { name: 'scaled' } };\n")
	for server := range servers {
		for tool := range tools {
			w.write(fmt.Sprintf("%s/src/mcp/s%d/tools/t%d.ts", dir, server, tool), fmt.Sprintf(scaledTool, tool, server))
		}
	}
}

// installInCheckout gives `routec build` the npm packages that Bazel installs for itself.
func (w *workspace) installInCheckout() {
	check(os.Symlink(filepath.Join(checkout, example, "node_modules"), w.path("node_modules")))
}
