package build

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/fixture"
	"github.com/routec/routec/compiler/internal/output"
)

// A form is what a path holds: a text, in which each § becomes a number that is new with each edit, or one of these.
const (
	absent = ""
	linkTo = "-> "
	// broken starts a text that fails the build. The next edit mends it.
	broken = "!"
)

func command(name string) []string {
	const head = `import { text } from '../lib/text';
import { aliased } from '@alias/value';
import { quiet } from '../lib/quiet';
export { inputSchema } from 'shapes';
`
	return []string{
		head + "export const config = { description: text + aliased };\nexport default () => quiet('" + name + " §');",
		head + "export const config = { description: '§' + text };\nexport default () => [quiet(process.env.V§), aliased];",
	}
}

// ownSchema is a command whose schema and handler can be edited apart.
func ownSchema(title, result string) string {
	return `import { fromJsonSchema } from 'agent-bundle';
import { title } from '../lib/title';
export const config = { description: 'own' };
export const inputSchema = fromJsonSchema({ type: 'object', title: ` + title + ` });
export default () => [title, ` + result + `];`
}

// forms lists what each path of the project may hold. It starts with the first.
var forms = map[string][]string{
	"agent-bundle.config.ts": {
		"export default { plugin: { name: 'p' } };",
		"export default { plugin: { name: 'p', version: '1.0.1§' }, routes: { defaults: { timeoutMs: 1§ } } };",
	},
	"package.json": {`{"imports": {"#mapped": "./src/one/value.ts"}}`, `{"type": "module", "imports": {"#mapped": "./src/two/value.ts"}}`},

	// Routes, and the modules that they share.
	"src/cli/a.ts": command("a"),
	"src/cli/b.ts": command("b"),
	"src/cli/c.ts": append([]string{absent}, command("c")...),
	// One that is compiled apart, is imported by another, or is linked with the rest.
	"src/cli/d.ts": {"export const d = '§';\nexport default () => d;", "export const d = '§';\nexport default () => import('../lib/deep');"},
	"src/cli/e.ts": {"import * as q from '../lib/quiet';\nexport default () => q.quiet('§');", "import { d } from './d';\nexport default () => d;"},
	"src/cli/s.ts": {`import { start } from 'outer';
import { member } from 'member';
import { linked } from '../lib/linked';
import mapped from '#mapped';
import '../lib/styled';
export const config = { description: 's' };
export default async () => [start(), member, linked, mapped, await import(` + "`../locales/${process.argv[2]}.ts`" + `)];`},
	"src/cli/own.ts":    {ownSchema("'one'", "§"), ownSchema("'one'", "-§"), ownSchema("'§'", "0")},
	"src/cli/kept.ts":   {ownSchema("title", "§"), ownSchema("title", "-§")},
	"src/lib/title.ts":  {"export const title = 'own §';", "export { title } from 'phantom';"},
	"src/lib/text.js":   {"export const text = 'js §';", "export const text = 'JS §';", broken + "export const text = ;"},
	"src/lib/quiet.ts":  {"export { quiet } from './deep';"},
	"src/lib/deep.ts":   {"export const quiet = (x) => x + '§';", "export const quiet = (x) => x + process.env.DEEP§;"},
	"src/lib/styled.ts": {"class Styled { field = §; }\nconsole.log(new Styled());"},
	"src/lib/linked.ts": {linkTo + "../one/linked.ts", linkTo + "../two/linked.ts"},
	"src/one/linked.ts": {"export const linked = 'one';"},
	"src/two/linked.ts": {"export const linked = 'two';"},
	"src/one/value.ts":  {"export const aliased = 'one';\nexport default 1;"},
	"src/two/value.ts":  {"export const aliased = 'two';\nexport default 2;"},
	"src/locales/en.ts": {"export default 'en';"},

	// Files that an import looks for and does not find.
	"src/lib/text.ts":                 {absent, "export const text = 'ts §';"},
	"src/locales/fr.ts":               {absent, "export default 'fr §';"},
	"src/node_modules/outer/index.js": {absent, "export const start = () => 'nearer §';"},
	"node_modules/optional/index.js":  {absent, "module.exports = 'optional §';"},
	"src/lib/tsconfig.json":           {absent, `{"compilerOptions": {"useDefineForClassFields": false}}`},

	"tsconfig.json": {`{"extends": "./base.json"}`, `{"extends": "./base.json", "compilerOptions": {"target": "es2017"}}`, broken + `{"extends": "./none.json"}`},
	"base.json":     {`{"compilerOptions": {"paths": {"@alias/*": ["./src/one/*"]}}}`, `{"compilerOptions": {"paths": {"@alias/*": ["./src/two/*"]}}}`},

	// Packages. shapes runs in the engine, and does not declare what it imports.
	"node_modules/outer/package.json": {`{"name": "outer", "version": "1.0.0", "dependencies": {"inner": "1"}}`, `{"name": "outer", "version": "1.0.1§", "dependencies": {"inner": "1"}}`},
	"node_modules/outer/index.js":     {"try { require('optional'); } catch {}\nexports.start = require('inner');"},
	"node_modules/outer/README.md":    {"Never imported. §", "Never read. §"},
	"node_modules/outer/LICENSE":      {absent, "Terms §"},
	"node_modules/inner/index.js":     {"module.exports = () => process.env.INNER§;", "module.exports = () => require('node:fs').readFileSync('§');"},
	"node_modules/shapes/index.js": {`import { title } from 'phantom';
const input = () => ({ type: 'object', title });
export const inputSchema = { '~standard': { version: 1, vendor: 'shapes', validate: (value) => ({ value }), jsonSchema: { input, output: input } } };`},
	"node_modules/phantom/index.js": {"export const title = 'title §';", "export const title = 'TITLE §';"},
	"node_modules/member":           {linkTo + "../packages/member"},
	"packages/member/package.json":  {`{"name": "member", "exports": "./a.ts"}`, `{"name": "member", "exports": "./b.ts"}`},
	"packages/member/a.ts":          {"export const member = 'a';"},
	"packages/member/b.ts":          {"export const member = 'b';"},
}

// editedProject is built after each edit both cold and as a new process would, and perhaps as `routec dev` does.
type editedProject struct {
	t        *testing.T
	dir      string
	forms    map[string][]string
	now      map[string]int
	edits    int
	store    *cache.Store
	watching *Cache
}

func newEditedProject(t *testing.T, forms map[string][]string) *editedProject {
	p := &editedProject{t: t, dir: fixture.Project(t, ""), forms: forms, now: map[string]int{}, store: cache.Open(t.TempDir())}
	for name := range forms {
		p.put(name, 0)
	}
	return p
}

// put keeps the size of a file where it can, so that only its content tells.
func (p *editedProject) put(name string, form int) {
	p.now[name] = form
	file, text := filepath.Join(p.dir, name), strings.ReplaceAll(p.forms[name][form], "§", fmt.Sprintf("1%03d", p.edits))
	err := os.MkdirAll(filepath.Dir(file), 0o755)
	if target, isLink := strings.CutPrefix(text, linkTo); isLink {
		_ = os.Remove(file)
		err = os.Symlink(target, file)
	} else if text == absent {
		_ = os.Remove(file)
		_ = os.Remove(filepath.Dir(file)) // if that was its last
	} else if err == nil {
		err = os.WriteFile(file, []byte(strings.TrimPrefix(text, broken)), 0o644)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

// round edits each path that can be edited once, in a random order. It calls pause before each check.
func (p *editedProject) round(random *rand.Rand, pause func()) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.forms)), func(name string) bool { return len(p.forms[name]) == 1 })
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, name := range names {
		for mended := false; !mended; {
			count := len(p.forms[name])
			form := (p.now[name] + 1 + random.IntN(count-1)) % count
			mended = !strings.HasPrefix(p.forms[name][form], broken)
			p.edits++
			p.put(name, form)
			pause()
			p.check(name, mended)
		}
	}
}

func (p *editedProject) check(edited string, builds bool) {
	p.t.Helper()
	cold, coldProblems := p.build(nil)
	if (cold != nil) != builds && !p.isShadowed(edited) {
		p.t.Fatalf("edit %d, of %s: built is %v\n%s", p.edits, edited, cold != nil, coldProblems)
	}
	stored := NewCache(p.store)
	defer stored.Close()
	for way, c := range map[string]*Cache{"on disk": stored, "in memory": p.watching} {
		if c == nil {
			continue
		}
		files, problems := p.build(c)
		if differing := differingFiles(cold, files); differing != nil || problems != coldProblems {
			p.t.Fatalf("edit %d, of %s: with the cache %s, %v differ\ncached: %s\ncold: %s", p.edits, edited, way, differing, problems, coldProblems)
		}
	}
}

func (p *editedProject) isShadowed(name string) bool {
	return name == "src/lib/text.js" && p.now["src/lib/text.ts"] != 0
}

func (p *editedProject) build(c *Cache) (output.Tree, string) {
	project := open(p.t, p.dir)
	project.Cache = c
	result, problems, err := project.Build()
	if err != nil {
		p.t.Fatal(err)
	}
	if result == nil {
		return nil, problems.Sorted().String()
	}
	return result.Files, problems.Sorted().String()
}

func differingFiles(a, b output.Tree) (names []string) {
	all := output.Tree{}
	all.Add(".", a)
	all.Add(".", b)
	for _, name := range all.Paths() {
		if len(a) != len(b) || !bytes.Equal(a[name].Data, b[name].Data) || a[name].Executable != b[name].Executable {
			names = append(names, name)
		}
	}
	return names
}

func TestCachedBuildEqualsColdAfterRandomEdits(t *testing.T) {
	t.Parallel()
	p := newEditedProject(t, forms)
	p.check("nothing", true)
	p.round(rand.New(rand.NewPCG(1, 0)), func() {})
}
