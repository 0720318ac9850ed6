package build

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/fixture"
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
