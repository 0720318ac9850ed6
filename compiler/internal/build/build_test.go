package build

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/routec/routec/compiler/internal/fixture"
)

func TestBytesDoNotDependOnPlaceOrPackageManager(t *testing.T) {
	const sources = "-- src/scripts/s.ts --\nimport outer from 'outer';\nexport default () => outer;\n"
	packages := func(outer, inner string) string {
		return "-- " + outer + "/package.json --\n" + `{"name": "outer", "version": "1.0.0", "dependencies": {"inner": "2"}}` + "\n" +
			"-- " + outer + "/index.js --\nmodule.exports = require('inner');\n" +
			"-- " + inner + "/package.json --\n" + `{"name": "inner", "version": "2.0.0"}` + "\n" +
			"-- " + inner + "/index.js --\nmodule.exports = 'inner';\n"
	}
	npm := fixture.Project(t, config("")+sources+packages("node_modules/outer", "node_modules/inner"))
	const outer, inner = ".pnpm/outer@1.0.0/node_modules/outer", ".pnpm/inner@2.0.0/node_modules/inner"
	pnpm := fixture.Project(t, config("")+sources+packages("node_modules/"+outer, "node_modules/"+inner))
	for link, target := range map[string]string{"outer": outer, ".pnpm/outer@1.0.0/node_modules/inner": "../../../" + inner} {
		if err := os.Symlink(target, filepath.Join(pnpm, "node_modules", link)); err != nil {
			t.Fatal(err)
		}
	}
	var results []*Result
	for _, dir := range []string{npm, pnpm} {
		result, problems, err := open(t, dir).Build()
		if result == nil {
			t.Fatal(problems, err)
		}
		results = append(results, result)
	}
	if !reflect.DeepEqual(results[0].Files, results[1].Files) {
		t.Errorf("the builds differ:\n%v\n%v", results[0].Files.Paths(), results[1].Files.Paths())
	}
}

func TestMissingPeersAreNamedTogether(t *testing.T) {
	dir := t.TempDir()
	fixture.Write(t, dir, config("")+route("mcp/s/tools/t.ts", ""))
	_, problems, _ := open(t, dir).Build()
	wantDiagnostic(t, problems, "missing-peer", "npm install @modelcontextprotocol/node @modelcontextprotocol/server")
}

func TestOnlyOAuthNeedsJose(t *testing.T) {
	for auth, want := range map[string]string{
		"export { default } from '../../login';":                                            "npm install @modelcontextprotocol/node @modelcontextprotocol/server jose`",
		"import type { OAuthActor } from 'agent-bundle/oauth'; export default () => false;": "npm install @modelcontextprotocol/node @modelcontextprotocol/server`",
	} {
		dir := t.TempDir()
		fixture.Write(t, dir, config("")+route("mcp/s/tools/t.ts", "")+"-- src/mcp/s/auth.ts --\n"+auth+"\n"+
			"-- src/login.ts --\nimport { oauth } from 'agent-bundle/oauth';\nexport default oauth({});\n")
		_, problems, _ := open(t, dir).Build()
		wantDiagnostic(t, problems, "missing-peer", want)
	}
}

func TestShippedFileCannotReplaceAGeneratedOne(t *testing.T) {
	dir := fixture.Project(t, config("mcp: { servers: { p: { command: 'p', files: ['mcp.json'] } } }")+"-- mcp.json --\n{}")
	_, problems, _ := open(t, dir).Build()
	wantDiagnostic(t, problems, "unshippable-file", "would replace")
}

func TestOversizedPackageThatReadsItsOwnFiles(t *testing.T) {
	dir := fixture.Project(t, config("")+"-- src/scripts/s.ts --\nimport big from 'big';\nexport default () => big;\n"+
		"-- node_modules/big/index.js --\nmodule.exports = __dirname;\n-- node_modules/big/data --\n")
	if err := os.Truncate(filepath.Join(dir, "node_modules/big/data"), 65<<20); err != nil {
		t.Fatal(err)
	}
	_, problems, _ := open(t, dir).Build()
	wantDiagnostic(t, problems, "package-files", "more than 64 MiB")
}
