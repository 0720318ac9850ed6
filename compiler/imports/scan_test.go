package imports_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/fixture"
)

// Each case names its real imports a, b, c… and its decoys no. In want, a
// suffix marks a dynamic import (), a require =, a type : and a handled one ?.
var scanCases = []struct{ name, src, want string }{
	{"x.ts", `import 'a'; import b from "b"; import * as c from 'c'; import d, { e as f, "g h" as i } from 'd'`, "a b c d"},
	{"x.ts", `export * from 'a'; export * as b from 'b'; export { c, default } from 'c'; export * as "d" from 'd'`, "a b c d"},
	{"x.ts", `import type A from 'a'; import type { B } from 'b'; import { type C, type D as E } from 'c'; import { type F, G } from 'd'`, "a: b: c: d"},
	{"x.ts", `export type { A } from 'a'; export type * from 'b'; import type C = require('c'); import D = require('d')`, "a: b: c=: d="},
	{"x.ts", `import type from 'a'; import type, { b } from 'b'; import from from 'c'; import { type as d } from 'd'; import {} from 'e'`, "a b c d e"},
	{"x.ts", `let a: import('a').T; let b: typeof import('b'); import('c').then(f); await import("d", { with: {} })`, "a(): b(): c() d()"},
	{"x.ts", "import defer * as a from 'a'; import b from 'b' with { type: 'json' }; import(`c`); import(/* why */ 'd')", "a b c() d()"},
	{"x.js", `try { require('a') } catch { require('b') } import('c').catch(f); x.require('no'); x?.import('no'); [...require('d')]`, "a=? b= c()? d="},
	{"x.ts", "/// <reference path='a.d.ts' />\n// import 'no'\n/* import 'no' */ import 'b'", "./a.d.ts: b"},
	{"x.ts", "const s = \"import 'no'\", t = `import 'no' ${await import('a')} \\${require('no')} ${`${{}.x}`} require('no')`; import 'b'", "a() b"},
	{"x.ts", "const r = /import 'no'[/']/; if (x) /require('no')/.test(s); f(x) / require('a') / 2; x! / require('b') / 2; i++ / require('c') / 2", "a= b= c="},
	{"x.ts", "function f() {}\n/import 'no'/.test(s); import.meta.url; const o = { import: 'no', from: 'no' }; export { o }\nimport 'a'", "a"},
	{"x.tsx", `const p = <p title="import 'no'" {...require('a')}>Don't import 'no' // {require('b')}<br /><>/*</></p>; import 'c'`, "a= b= c"},
	{"x.tsx", `const f = <T,>(x: T) => x, g = <T extends U>(x: T) => require('a'); let h: <T>(x: T) => T; import 'b'`, "a= b"},
	{"x.tsx", `const t = <Table<Row<1>> a=<b>'</b> c={1 < 2}>import 'no'</Table>; import 'a'`, "a"},
	{"x.ts", `const n = <number>require('a'); import 'b'`, "a= b"},
	{"x.ts", "\ufeff#!/usr/bin/env node import 'no'\r\nimport {\r\n  a, // it's\r\n} from\r\n'\\u0061'\r\nconst s = 'x\\\r\nimport \"no\"'", "a"},
	{"x.d.ts", `import { A } from 'a'`, "a:"},
	{"x.css", `@import 'a'; @IMPORT url("b"); /* url(no) */ p { content: "url(no)"; background: url( c ); composes: x from 'd'; --from: 'no' }`, "a b c d"},
	{"x.md", `import 'no'`, ""},
}

func describe(file imports.File) string {
	var words []string
	for _, imp := range file.Imports {
		word := imp.Specifier + map[imports.Kind]string{imports.Dynamic: "()", imports.Require: "="}[imp.Kind]
		if imp.TypeOnly {
			word += ":"
		}
		if imp.Optional {
			word += "?"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestScan(t *testing.T) {
	for _, c := range scanCases {
		file, problems := imports.Scan(c.name, []byte(c.src))
		if got := describe(file); got != c.want || problems != nil {
			t.Errorf("%s\ngave %q, want %q\n%v", c.src, got, c.want, problems)
		}
		if want := strings.Contains(c.src, "</"); file.JSX != want {
			t.Errorf("%s\ngave JSX %t", c.src, file.JSX)
		}
	}
}

func TestScanPlacesImports(t *testing.T) {
	file, _ := imports.Scan("x.ts", []byte("import 'a';\r\n\r\n/* é */ import 'bb';\r\n"))
	if span := file.Imports[1].Span; span.String() != "x.ts:3:16" || span.Length != 4 || span.LineText != "/* é */ import 'bb';" {
		t.Errorf("span is %+v", span)
	}
}

func TestScanRefusesEndlessNesting(t *testing.T) {
	for _, opening := range []string{"(", "{", "`${", "<a>", "<a b={"} {
		_, problems := imports.Scan("x.tsx", []byte(strings.Repeat(opening, 100_000)))
		if len(problems) != 1 || problems[0].Code != "nesting-too-deep" {
			t.Errorf("%s gave %v", opening, problems)
		}
	}
	deepest := strings.Repeat("[", imports.MaxNesting-1) + "require('a')" + strings.Repeat("]", imports.MaxNesting-1)
	if file, problems := imports.Scan("x.ts", []byte(deepest)); describe(file) != "a=" {
		t.Errorf("nesting at the limit gave %v", problems)
	}
}

var candidate = regexp.MustCompile(`(?:\bfrom|\bimport|\bimport\s*\(|[^.\w]require\s*\()\s*("[^"\n]*"|'[^'\n]*')`)

// parserImports asks esbuild which candidates are code: a control character
// before one breaks the parse only if it is not in a comment, a string or text.
func parserImports(name, src string) (specifiers []string, parses bool) {
	loader := api.LoaderJSX
	if strings.HasSuffix(name, "ts") {
		loader = api.LoaderTS
	}
	breaks := func(text string) bool {
		return len(api.Transform(text, api.TransformOptions{Loader: loader}).Errors) > 0
	}
	if breaks(src) {
		return nil, false
	}
	for _, match := range candidate.FindAllStringSubmatchIndex(src, -1) {
		if at := match[2]; breaks(src[:at] + "\x01" + src[at:]) {
			specifiers = append(specifiers, src[at+1:match[3]-1])
		}
	}
	return specifiers, true
}

func TestScanAgreesWithAParserOnRealPackages(t *testing.T) {
	compared := 0
	for _, dir := range []string{"zod/src/v4/classic", "zod/src/v4/mini", "ajv/lib/compile", "ajv/dist/compile"} {
		_ = filepath.WalkDir(filepath.Join(fixture.NodeModules(t), dir), func(name string, _ fs.DirEntry, _ error) error {
			src, err := os.ReadFile(name)
			if err != nil || !imports.IsCode(name) || len(src) > 20_000 {
				return nil
			}
			want, parses := parserImports(name, string(src))
			file, _ := imports.Scan(name, src)
			var got []string
			for _, imp := range file.Imports {
				got = append(got, imp.Specifier)
			}
			if parses && !slices.Equal(got, want) {
				t.Errorf("%s: scanned %q, parsed %q", name, got, want)
			}
			compared += len(want)
			return nil
		})
	}
	if compared < 200 {
		t.Errorf("compared only %d imports", compared)
	}
}

// FuzzScan holds that any input scans to imports whose places are in order and
// in the file, and that a real import before it is found whatever follows.
func FuzzScan(f *testing.F) {
	for _, c := range scanCases {
		f.Add(c.src)
	}
	f.Add("import(`./a/${b}.js`); require('./' + c)")
	f.Fuzz(func(t *testing.T, text string) {
		for name, first := range map[string]string{"x.ts": "import 'a';\n", "x.tsx": "import 'a';\n", "x.css": "@import 'a';\n"} {
			file, problems := imports.Scan(name, []byte(first+text))
			if problems != nil {
				continue
			}
			if len(file.Imports) == 0 || file.Imports[0].Specifier != "a" {
				t.Fatalf("%s lost its first import", name)
			}
			line := 1
			for _, imp := range file.Imports {
				if imp.Span.Line < line || imp.Span.Line > strings.Count(text, "\n")+2 {
					t.Fatalf("%s: %q is at %v", name, imp.Specifier, imp.Span)
				}
				line = imp.Span.Line
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	src, err := os.ReadFile(filepath.Join(fixture.NodeModules(b), "zod/src/v4/core/schemas.ts"))
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		imports.Scan("schemas.ts", src)
	}
}
