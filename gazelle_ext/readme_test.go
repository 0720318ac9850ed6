package gazelle_ext

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// The README's first file is a route, and its second is part of the BUILD file that Gazelle writes for that route.
var readmeFile = regexp.MustCompile("(?s)```[\\w ]+\n(?://|#) (src/\\S+)\n(.*?)```")

func TestReadmeShowsWhatGazelleWrites(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join("..", "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	files := readmeFile.FindAllStringSubmatch(string(readme), -1)
	route, build := files[0], files[1]
	script := `exec gazelle
grep '` + strings.ReplaceAll(regexp.QuoteMeta(build[2]), "\n", `\n`) + `' ` + build[1] + `
-- REPO.bazel --
-- agent-bundle.config.ts --
export default { plugin: { name: 'shop' } };
-- package.json --
{ "dependencies": { "@modelcontextprotocol/node": "2", "@modelcontextprotocol/server": "2", "zod": "4" } }
-- src/prices.ts --
export const priceOf = (item: string) => item.length;
-- ` + route[1] + " --\n" + route[2]
	path := filepath.Join(t.TempDir(), "readme.txtar")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Files: []string{path}})
}
