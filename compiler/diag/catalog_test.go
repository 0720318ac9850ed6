package diag_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var (
	declaredCode = regexp.MustCompile(`[cC]ode\w+ +diag\.Code += "([a-z0-9-]+)"`)
	codeRow      = regexp.MustCompile("(?m)^\\| `([a-z0-9-]+)` \\|")
)

func TestEveryCodeIsDocumentedAndTested(t *testing.T) {
	repository := os.DirFS("../..")
	var sources, tests strings.Builder
	for _, top := range []string{"compiler", "gazelle_ext", "provenance", "runtime/test", "testdata/gazelle", "tools/e2e"} {
		err := fs.WalkDir(repository, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(repository, name)
			if strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".test.ts") || strings.Contains(name, "testdata/") {
				tests.Write(text)
			} else if path.Ext(name) == ".go" {
				sources.Write(text)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	doc, err := fs.ReadFile(repository, "docs/diagnostics.md")
	if err != nil {
		t.Fatal(err)
	}
	rows, declared := map[string]bool{}, map[string]bool{}
	ofBuilds, _, _ := strings.Cut(string(doc), "\n## Codes of a failed call\n") // The runtime gives the rest.
	for _, match := range codeRow.FindAllStringSubmatch(ofBuilds, -1) {
		rows[match[1]] = true
	}
	for _, match := range declaredCode.FindAllStringSubmatch(sources.String(), -1) {
		code := match[1]
		declared[code] = true
		if !rows[code] {
			t.Errorf("%s has no row in docs/diagnostics.md", code)
		}
		if !strings.Contains(tests.String(), code) {
			t.Errorf("no test names %s", code)
		}
	}
	for code := range rows {
		if !declared[code] {
			t.Errorf("docs/diagnostics.md has %s, which nothing reports", code)
		}
	}
}
