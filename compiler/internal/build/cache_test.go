package build

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/fixture"
	"github.com/routec/routec/compiler/internal/output"
)

// countingFS counts how often each file is read whole. Checking one takes a read at most, and any work on it more.
type countingFS struct {
	fs.ReadLinkFS
	mutex sync.Mutex
	reads map[string]int // by base name
}

func (c *countingFS) ReadFile(name string) ([]byte, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.reads[path.Base(name)]++
	return fs.ReadFile(c.ReadLinkFS, name)
}

func countReads(t *testing.T, dir string, store *cache.Store, run func(*Project) bool) map[string]int {
	t.Helper()
	disk := &countingFS{ReadLinkFS: os.DirFS("/").(fs.ReadLinkFS), reads: map[string]int{}}
	project, err := OpenIn(disk, dir)
	if err != nil {
		t.Fatal(err)
	}
	project.Cache = NewCache(store)
	defer project.Cache.Close()
	if !run(project) {
		t.Fatal("the build failed")
	}
	return disk.reads
}

func TestAnEditRedoesOnlyItsRouteAndItsEntry(t *testing.T) {
	script := func(name, result string) string {
		return "-- src/scripts/" + name + ".ts --\nexport default () => '" + result + "';\n"
	}
	whole := func(p *Project) bool { result, _, _ := p.Build(); return result != nil }
	dir, store := fixture.Project(t, config("")+script("edited", "a")+script("other", "a")), cache.Open(t.TempDir())
	countReads(t, dir, store, whole)
	fixture.Write(t, dir, script("edited", "b"))
	if reads := countReads(t, dir, store, whole); reads["other.ts"] > 1 || reads["edited.ts"] <= 1 {
		t.Errorf("reads: %v", reads)
	}
}

func TestGraphInRunsHasTheHashAndBytesOfTheWhole(t *testing.T) {
	var skills strings.Builder
	for i := range 400 {
		fmt.Fprintf(&skills, "-- src/skills/s%d/SKILL.md --\n---\nname: s%[1]d\ndescription: Is <%[1]d>.\n---\n", i)
	}
	result, problems := open(t, fixture.Project(t, config("")+skills.String())).Graph()
	if result == nil {
		t.Fatal(problems)
	}
	for name, value := range map[string]any{"graph.json": result.Graph, "contract.json": result.Graph.Contract()} {
		if want, _ := output.JSON(value); !bytes.Equal(result.Files()[name].Data, want) {
			t.Errorf("%s differs", name)
		}
	}
	unhashed := *result.Graph
	unhashed.Hash = ""
	if want, _ := digest.Canonical(unhashed); result.Graph.Hash != want {
		t.Errorf("the hash is %s, want %s", result.Graph.Hash, want)
	}
}

func TestProjectsShareWhatPackagesReach(t *testing.T) {
	const files = `-- src/scripts/s.ts --
import run from 'runner';
export default () => run();
-- node_modules/runner/index.js --
module.exports = require('./spawn.js');
-- node_modules/runner/spawn.js --
module.exports = () => require('node:child_process').spawn('ls');
`
	store := cache.Open(t.TempDir())
	reaches := func(p *Project) bool {
		result, _ := p.Graph()
		return result != nil && strings.Contains(string(result.Files()["contract.json"].Data), `"process"`)
	}
	first := countReads(t, fixture.Project(t, config("")+files), store, reaches)
	second := countReads(t, fixture.Project(t, config("")+files), store, reaches)
	if first["spawn.js"] == 0 || second["spawn.js"] > 0 {
		t.Errorf("the package was read %d times for the first project, and %d for the second", first["spawn.js"], second["spawn.js"])
	}
}

func TestLinkingNodeModulesToAFolderMakesItsFilesPackages(t *testing.T) {
	dir, store := fixture.Project(t, config("")+`-- src/scripts/s.ts --
import run from '../../vendor/runner/index.js';
export default () => run();
-- vendor/runner/package.json --
{ "name": "runner", "version": "1.0.0" }
-- vendor/runner/index.js --
module.exports = () => require('node:child_process').spawn('ls');
`), cache.Open(t.TempDir())
	contract := func(store *cache.Store) (text string) {
		countReads(t, dir, store, func(p *Project) bool {
			result, _ := p.Graph()
			if result != nil {
				text = string(result.Files()["contract.json"].Data)
			}
			return result != nil
		})
		return text
	}
	before := contract(store)
	if err := os.Symlink("vendor", path.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	if cached, cold := contract(store), contract(nil); cached != cold || cold == before {
		t.Errorf("before the link:\n%s\ncached:\n%s\ncold:\n%s", before, cached, cold)
	}
}
