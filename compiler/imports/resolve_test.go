package imports_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

// tree reads a txtar archive, in which a name such as "a -> b" is a link.
func tree(archive string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		if name, target, isLink := strings.Cut(file.Name, " -> "); isLink {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		} else {
			fsys[name] = &fstest.MapFile{Data: file.Data}
		}
	}
	return fsys
}

const monorepo = `
-- pnpm-workspace.yaml --
packages: ['libs/**', '!libs/old']
-- base.json --
{ "compilerOptions": { "paths": { "@base/*": ["./*"] } } }
-- app/tsconfig.json --
{ // no baseUrl anywhere, so paths start here
  "extends": "../base",
  "compilerOptions": { "paths": {
    "@/*": ["missing/*", "src/*"], "@/deep/*": ["../b/src/*"], "@org/*": ["../b/src/*"], "typed": ["src/types.d.ts"],
  }, "customConditions": ["source"] },
} // end
-- app/package.json --
{ "name": "@me/app", "exports": { "./self": "./src/a.js" },
  "imports": { "#root/*": "./*", "#io": { "browser": "./src/b.tsx", "node": "fs" }, "#loop": "#loop" },
  "dependencies": { "member": "workspace:*", "twin": "^1", "near": "link:../b", "absent": "1" } }
-- app/src/a.ts --
-- app/src/a.js --
-- app/src/a.json --
-- app/src/b.tsx --
-- app/src/c.mts --
-- app/src/dir/index.ts --
-- app/src/user.model.ts --
-- app/src/types.d.ts --
-- app/src/my font.woff --
-- app/src/loop.ts -> loop.ts --
-- app/based/tsconfig.json --
{ "extends": "preset", "compilerOptions": { "baseUrl": "../src" } }
-- app/based/x.ts --
-- b/src/lib.ts --
-- libs/deep/member/package.json --
{ "name": "member", "exports": { "source": "./src/index.ts", "default": "./dist/index.js" } }
-- libs/deep/member/src/index.ts --
-- libs/twin/package.json --
{ "name": "twin" }
-- libs/twin/index.ts --
-- libs/old/package.json --
{ "name": "old" }
-- libs/old/index.ts --
-- node_modules/preset/tsconfig.json --
{ "compilerOptions": { "paths": { "~/*": ["${configDir}/*"] } } }
-- node_modules/typed/index.js --
-- node_modules/buffer/index.js --
-- node_modules/@types/scope__only/index.d.ts --
-- node_modules/modern/package.json --
{ "name": "modern", "version": "2.0.0", "exports": {
  ".": { "types": "./t.d.ts", "react-server": "./rsc.js", "browser": "./web.js", "node": { "import": "./esm.js" }, "default": "./cjs.js" },
  "./parts/*": "./lib/*.js", "./parts/private/*": null, "./types": { "types": "./t.d.ts" } } }
-- node_modules/modern/t.d.ts --
-- node_modules/modern/rsc.js --
-- node_modules/modern/web.js --
-- node_modules/modern/esm.js --
-- node_modules/modern/cjs.js --
-- node_modules/modern/lib/x.js --
-- node_modules/modern/lib/private/x.js --
-- node_modules/legacy/package.json --
{ "main": "lib", "module": "esm.js", "license": { "type": "MIT" }, "browser": { "./esm.js": "./web.js", "fs": false, "os": "buffer" } }
-- node_modules/legacy/lib/index.js --
-- node_modules/legacy/lib/index.ts --
-- node_modules/legacy/esm.js --
-- node_modules/legacy/web.js --
-- app/node_modules/http-errors -> ../../node_modules/.pnpm/http-errors@2/node_modules/http-errors --
-- node_modules/.pnpm/http-errors@2/node_modules/http-errors/index.js --
-- node_modules/.pnpm/http-errors@2/node_modules/depd -> /node_modules/.pnpm/depd@1/node_modules/depd --
-- node_modules/.pnpm/depd@1/node_modules/depd/package.json --
{ "version": "1.1.2" }
-- node_modules/.pnpm/depd@1/node_modules/depd/index.js --
`

func TestResolve(t *testing.T) {
	var node imports.Options
	browser, types := imports.Options{Browser: true}, imports.Options{TypeOnly: true}
	declared := imports.Options{Declared: true}
	const legacy = "../node_modules/legacy/esm.js"
	cases := []struct {
		from, specifier string
		how             imports.Options
		want            string
	}{
		{"src/b.tsx", "./a", node, "src/a.ts"},
		{"src/b.tsx", "./a.js", node, "src/a.ts"},
		{"src/b.tsx", "./a.json", node, "src/a.json"},
		{"src/a.ts", "./b.js", node, "src/b.tsx"},
		{"src/a.ts", "./c.mjs", node, "src/c.mts"},
		{"src/a.ts", "./dir", node, "src/dir/index.ts"},
		{"src/dir/index.ts", ".", node, "src/dir/index.ts"},
		{"src/a.ts", "./user.model", node, "src/user.model.ts"},
		{"src/a.ts", "./types.js", node, "src/types.d.ts"},
		{"src/a.ts", "my%20font.woff?#iefix", imports.Options{CSS: true}, "src/my font.woff"},
		{"src/a.ts", "./a/", node, "unresolved-import"},
		{"src/a.ts", "../../../../etc/hosts", node, "unresolved-import"},
		{"src/a.ts", "./loop", node, "symlink-loop"},

		{"src/a.ts", "@/dir", node, "src/dir/index.ts"},
		{"src/a.ts", "@/deep/lib", node, "../b/src/lib.ts"},
		{"src/a.ts", "@org/lib", node, "../b/src/lib.ts"},
		{"src/a.ts", "@base/b/src/lib", node, "missing-package"},
		{"src/a.ts", "typed", node, "npm/typed@0.0.0/index.js"},
		{"based/x.ts", "dir", node, "src/dir/index.ts"},
		{"based/x.ts", "~/x", node, "based/x.ts"},

		{"src/a.ts", "#root/src/b.js", node, "src/b.tsx"},
		{"src/a.ts", "#io", node, "builtin fs"},
		{"src/a.ts", "#io", browser, "src/b.tsx"},
		{"src/a.ts", "#loop", node, "invalid-package-json"},
		{"src/a.ts", "#other", node, "unresolved-import"},
		{"src/b.tsx", "@me/app/self", node, "src/a.ts"},

		{"src/a.ts", "modern", node, "npm/modern@2.0.0/esm.js"},
		{"src/a.ts", "modern", imports.Options{Require: true}, "npm/modern@2.0.0/cjs.js"},
		{"src/a.ts", "modern", imports.Options{Conditions: []string{"react-server"}}, "npm/modern@2.0.0/rsc.js"},
		{"src/a.ts", "modern", browser, "npm/modern@2.0.0/web.js"},
		{"src/a.ts", "modern/parts/x", node, "npm/modern@2.0.0/lib/x.js"},
		{"src/a.ts", "modern/parts/private/x", node, "not-exported"},
		{"src/a.ts", "modern/parts/../esm", node, "not-exported"},
		{"src/a.ts", "modern/esm.js", node, "not-exported"},
		{"src/a.ts", "modern/types", types, "npm/modern@2.0.0/t.d.ts"},
		{"src/a.ts", "@scope/only", types, "npm/@types/scope__only@0.0.0/index.d.ts"},
		{"src/a.ts", "@scope/only", node, "missing-package"},

		{"src/a.ts", "legacy", node, "npm/legacy@0.0.0/lib/index.js"},
		{"src/a.ts", "legacy/esm", node, "npm/legacy@0.0.0/esm.js"},
		{"src/a.ts", "legacy", browser, "npm/legacy@0.0.0/web.js"},
		{legacy, "fs", browser, "empty"},
		{legacy, "os", browser, "npm/buffer@0.0.0/index.js"},
		{"node_modules/http-errors/index.js", "depd", node, "npm/depd@1.1.2/index.js"},
		{"src/a.ts", "depd", node, "missing-package"},

		{"src/a.ts", "member", node, "../libs/deep/member/src/index.ts"},
		{"src/a.ts", "near/src/lib", node, "../b/src/lib.ts"},
		{"src/a.ts", "old", node, "missing-package"},
		{"src/a.ts", "twin", declared, "dependency twin of app"},
		{"src/a.ts", "absent/sub", declared, "dependency absent of app"},
		{"src/a.ts", "modern", declared, "missing-package"},

		{"src/a.ts", "buffer", node, "builtin buffer"},
		{"src/a.ts", "node:sqlite", node, "builtin node:sqlite"},
		{"src/a.ts", "node:fs", browser, "builtin-in-browser"},
		{"src/a.ts", "@agent-bundle/runtime/state", node, "supplied @agent-bundle/runtime/state"},
		{"src/a.ts", "/assets/runtime-lib.js", node, "external"},
		{"src/a.ts", "", node, "unresolved-import"},
	}
	r := imports.NewResolver(tree(monorepo), "app")
	for _, c := range cases {
		from, err := r.Open(c.from)
		if err != nil {
			t.Fatal(err)
		}
		if got := outcome(r.Resolve(from, c.specifier, c.how)); got != c.want {
			t.Errorf("%q from %s with %+v gave %s, want %s", c.specifier, c.from, c.how, got, c.want)
		}
	}
}

func outcome(found imports.Resolution, err error) string {
	if err != nil {
		return string(imports.Diagnose(err, diag.Span{}).Code)
	}
	return map[imports.ResolutionKind]string{
		imports.Resolved: found.Module.Path, imports.External: "external", imports.Empty: "empty",
		imports.Builtin: "builtin " + found.Name, imports.Supplied: "supplied " + found.Name,
		imports.Dependency: "dependency " + found.Name + " of " + found.DeclaredIn,
	}[found.Kind]
}

func TestModulesCarryWhatTheirPackageSays(t *testing.T) {
	r := imports.NewResolver(tree(`
-- package.json --
{ "type": "module", "sideEffects": ["*.css", "./app/setup.ts"] }
-- link -> app --
-- app/pure.ts --
-- app/setup.ts --
-- app/old.cjs --
-- app/style.css --
`), "link")
	for name, want := range map[string][2]bool{"pure.ts": {true, true}, "setup.ts": {true, false}, "old.cjs": {false, true}, "style.css": {}} {
		m, err := r.Open(name)
		if err != nil || m.Path != name || [2]bool{m.ESM, m.NoSideEffects} != want {
			t.Errorf("%s is %+v, %v", name, m, err)
		}
		if settings, _ := r.Settings(m); !slices.Equal(settings.Files, []string{"package.json"}) {
			t.Errorf("%s is governed by %v", name, settings.Files)
		}
	}
	if _, err := r.Open("absent.ts"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestNodeModulesMayBeALinkToAnotherName(t *testing.T) {
	const packages = `
-- %[1]s/one/package.json --
{ "name": "one", "version": "1.0.0" }
-- %[1]s/one/index.js --
-- repo/app/a.ts --
-- %[2]s -> %[3]s --
`
	for _, layout := range []struct{ real, link, target, want string }{
		{"repo/app/node_modules.nosync", "repo/app/node_modules", "node_modules.nosync", "npm/one@1.0.0/index.js"},
		{"cache/deps", "repo/node_modules", "/cache/deps", "npm/one@1.0.0/index.js"},
		{"repo", "node_modules", "repo", "../one/index.js"}, // The folder holds the project too.
	} {
		r := imports.NewResolver(tree(fmt.Sprintf(packages, layout.real, layout.link, layout.target)), "repo/app")
		found, err := r.Resolve(imports.Module{}, "one", imports.Options{})
		if err != nil || found.Module.Path != layout.want {
			t.Errorf("through %s: got %+v, %v; want %s", layout.real, found.Module, err, layout.want)
		}
		if own, err := r.Open("a.ts"); err != nil || own.Package != nil {
			t.Errorf("through %s: the project's own file is %+v, %v", layout.real, own, err)
		}
	}
}

func TestFilesReadAlikeHoweverTheyWereSaved(t *testing.T) {
	for name, saved := range map[string]string{
		"bom.ts": "\ufeffé\n", "crlf.ts": "é\r\n", "notes.md": "\ufeffé\r\n",
		"utf16le.ts": "\xff\xfe\xe9\x00\r\x00\n\x00", "utf16be.json": "\xfe\xff\x00\xe9\x00\n",
	} {
		r := imports.NewResolver(fstest.MapFS{name: {Data: []byte(saved)}}, ".")
		m, _ := r.Open(name)
		if text, err := r.Read(m); string(text) != "é\n" {
			t.Errorf("%s reads as %q, %v", name, text, err)
		}
	}
}

// locked is a file system in which nothing can be opened.
type locked struct{ fstest.MapFS }

func (locked) ReadFile(string) ([]byte, error) { return nil, fs.ErrPermission }

func TestBadFilesAreNamed(t *testing.T) {
	cases := []struct{ name, text, code, place string }{
		{"package.json", "{\n  \"name\": \"x\",\n}", "invalid-package-json", "package.json:3:1"},
		{"package.json", "[]", "invalid-package-json", "package.json"},
		{"package.json", strings.Repeat("[", 1<<20), "nesting-too-deep", "package.json:1:20001"},
		{"package.json", "{\"author\": \"Ren\xe9\"}", "invalid-encoding", "package.json:1:16"},
		{"tsconfig.json", "{\n  // fine\n  oops }", "invalid-tsconfig", "tsconfig.json:3:3"},
		{"tsconfig.json", `{"extends": "./tsconfig.json"}`, "invalid-tsconfig", "tsconfig.json"},
		{"tsconfig.json", `{"extends": "./absent"}`, "invalid-tsconfig", "tsconfig.json"},
		{"tsconfig.json", strings.Repeat("[", 1<<20), "file-too-large", "here"},
	}
	for _, c := range cases {
		r := imports.NewResolver(fstest.MapFS{c.name: {Data: []byte(c.text)}}, ".")
		_, err := r.Resolve(imports.Module{}, "p", imports.Options{})
		if d := imports.Diagnose(err, diag.InFile("here")); string(d.Code) != c.code || d.String() != c.place || d.Hint == "" {
			t.Errorf("%.40q gave %s at %s: %s", c.text, d.Code, d.Span, d.Message)
		}
	}
	for code, fsys := range map[diag.Code]fs.FS{
		"file-too-large":  fstest.MapFS{"a.ts": {Data: make([]byte, imports.MaxSourceSize+1)}},
		"unreadable-file": locked{fstest.MapFS{"a.ts": {}}},
	} {
		r := imports.NewResolver(fsys, ".")
		m, _ := r.Open("a.ts")
		if _, problems := r.Imports(m); len(problems) != 1 || problems[0].Code != code {
			t.Errorf("want %s, got %v", code, problems)
		}
	}
}
