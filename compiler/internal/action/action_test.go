package action

import (
	"os"
	"strings"
	"testing"

	"github.com/routec/routec/compiler/internal/fixture"
)

// run runs an action in a directory of the given files. tools/e2e runs them under Bazel.
func run(t *testing.T, files string, commandLines ...string) (code int, log string) {
	t.Helper()
	t.Chdir(t.TempDir())
	fixture.Write(t, ".", files)
	var out strings.Builder
	for _, line := range commandLines {
		code = NewRunner().Run(strings.Fields(line), nil, &out)
	}
	return code, out.String()
}

func wantFailure(t *testing.T, code int, log string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if code != 1 || !strings.Contains(log, want) {
			t.Errorf("exit code %d, want 1 and %q in:\n%s", code, want, log)
		}
	}
}

func TestTrimKeepsWhatResolves(t *testing.T) {
	manifest := "\ufeff" + `{"version": "2.0.0", "type": "module", "scripts": {"a": "b"}, "exports": {"node": "./n.js", "default": "./d.js"},` +
		"\r\n" + `"dependencies": {"zod": "4", "lib": "workspace:*", "packed": "file:x.tgz"}, "devDependencies": {"ms": "2"}}`
	if code, log := run(t, "-- app/package.json --\n"+manifest, "trim in app/package.json out trimmed"); code != 0 {
		t.Fatal(log)
	}
	trimmed, _ := os.ReadFile("trimmed")
	want := `{"dependencies":{"lib":"workspace:*"},"exports":{"node":"./n.js","default":"./d.js"},"type":"module"}`
	if got := strings.Join(strings.Fields(string(trimmed)), ""); got != want {
		t.Errorf("trimmed to %s, want %s", got, want)
	}
}

func TestTrimPointsAtBadJSON(t *testing.T) {
	code, log := run(t, "-- app/package.json --\n{\n  \"name\": oops\n}\n", "trim in app/package.json out trimmed")
	wantFailure(t, code, log, "app/package.json:2:", "invalid-package-json")
}

const script = `-- app/agent-bundle.config.ts --
export default { plugin: { name: 'app' } };
-- app/src/scripts/hi.ts --
export { default } from '../../../lib/hi';
-- lib/hi.ts --
export default () => 'hi';
`

const analyzeScript = `analyze project app id script:hi source app/src/scripts/hi.ts out hi.json
	file app/src/scripts/hi.ts app/src/scripts/hi.ts owns //app:hi app/src/scripts/hi.ts `

const library = "file lib/hi.ts lib/hi.ts owns //lib:hi lib/hi.ts "

func TestIndirectDependencyIsNotEnough(t *testing.T) {
	code, log := run(t, script, analyzeScript+library)
	wantFailure(t, code, log, "app/src/scripts/hi.ts:1:25", "undeclared-import", `add "//lib:hi"`)
}

// Under remote execution an input is a plain file, and leads to no checkout.
func TestUndeclaredFileWithoutACheckout(t *testing.T) {
	code, log := run(t, script, analyzeScript)
	wantFailure(t, code, log, "unresolved-import", "run Gazelle")
}

func TestStaleEntries(t *testing.T) {
	code, log := run(t, script, analyzeScript+library+"uses //app:hi //lib:hi",
		`graph project app label //app:bundle host portable route //app:hi hi.json bin
		file app/agent-bundle.config.ts app/agent-bundle.config.ts`)
	wantFailure(t, code, log, "stale-build-file", `//app:hi has entries = ["bin"], but this route belongs to ["scripts/hi"]`)
}

func TestGraphLeavesOutAcceptedWarnings(t *testing.T) {
	const files = `-- app/agent-bundle.config.ts --
export default { plugin: { name: 'app' }, warnings: { accept: [
  { code: 'ignored-export', route: 'script:hi' }, { code: 'ignored-export', route: 'script:gone' },
] } };
-- app/src/scripts/hi.ts --
const resultSchema = {};
export default () => resultSchema;
`
	code, log := run(t, files, analyzeScript,
		`graph project app label //app:bundle host portable route //app:hi hi.json scripts/hi
		file app/agent-bundle.config.ts app/agent-bundle.config.ts plan scripts/hi plan.json out graph materials materials.json`)
	if code != 0 || strings.Count(log, "warning[") != 1 || !strings.Contains(log, "no warning matches { code: 'ignored-export', route: 'script:gone' }") {
		t.Errorf("exit code %d, and:\n%s", code, log)
	}
}

func TestWrongUsage(t *testing.T) {
	for _, line := range []string{"", "compile", "pack in", "pack --in x"} {
		if code, log := run(t, "", line); code != 2 {
			t.Errorf("%q: exit code %d\n%s", line, code, log)
		}
	}
}

func TestContractOfFormat1PassesWithANote(t *testing.T) {
	const files = `-- old.json --
{"formatVersion": 1, "servers": [{"id": "s", "filesHash": "01"}], "capabilities": [{"id": "tool:s/t"}]}
-- same.json --
{"formatVersion": 2, "servers": [{"id": "s", "filesHash": "sha256:a", "format1Hash": "01"}], "capabilities": [{"id": "tool:s/t", "guards": ["when"]}]}
-- edited.json --
{"formatVersion": 2, "servers": [{"id": "s", "filesHash": "sha256:b", "format1Hash": "02"}], "capabilities": [{"id": "tool:s/t"}]}
`
	code, log := run(t, files, "contract committed old.json in same.json label //p:contract")
	if code != 0 || strings.Contains(strings.TrimSpace(log), "\n") || !strings.Contains(log, "contract-old-format") || !strings.Contains(log, "//p:contract.update") {
		t.Errorf("exit code %d, and:\n%s", code, log)
	}
	code, log = run(t, files, "contract committed old.json in edited.json label //p:contract")
	wantFailure(t, code, log, `filesHash: "01" → "02"`)
}
