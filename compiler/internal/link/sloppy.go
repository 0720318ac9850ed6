package link

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

// importer takes the place of the word import in a sloppy module. It is as long, so positions hold.
const importer = "$_load"

var ownRequire = regexp.MustCompile(`\b(function|var|let|const)\s+require\b|\bfunction\b[\s\w$]*\([^()]*\brequire\b`)

// keepSloppy lets a CommonJS module that needs sloppy mode have it. All code in a bundle is strict, so the
// module goes in as text, which is compiled as Node compiles it. Its imports stay outside, for esbuild to follow.
func (b *build) keepSloppy(m imports.Module, src []byte) []byte {
	if ext := path.Ext(m.Path); m.File == "" || m.ESM || b.Resolve.Browser || ext != ".js" && ext != ".cjs" || !esm.NeedsSloppyMode(src) {
		return src
	}
	src = bytes.Clone(inProduction(src))
	file, _ := imports.Scan(m.Path, src)
	var required, imported strings.Builder
	// A file that is itself a bundle has a require() of its own, which takes paths that do not exist.
	mayBeOwn := ownRequire.Match(src)
	for _, found := range file.Imports {
		cases, keyword := &required, "require"
		if found.Kind == imports.Dynamic {
			cases, keyword = &imported, "import"
			copy(src[bytes.LastIndex(src[:found.Offset()], []byte(keyword)):], importer)
		}
		load := fmt.Sprintf("return %s(%s);", keyword, quote(found.Specifier))
		switch {
		case found.Optional && found.Kind == imports.Dynamic:
			load = fmt.Sprintf("return import(%s).catch((error) => { throw error; });", quote(found.Specifier))
		case found.Optional || mayBeOwn:
			load = "try { " + load + " } catch (error) { throw error; }"
		}
		fmt.Fprintf(cases, "if (id === %s) { %s }\n", quote(found.Specifier), load)
	}
	names, values := []string{"exports", "require", "module", importer}, "exports, __routecSync, module, __routecAsync"
	for _, name := range []string{"__filename", "__dirname"} {
		// Pass each only if the module uses it, because naming one here makes the build ship the package's files.
		if bytes.Contains(src, []byte(name)) {
			names, values = append(names, name), values+", "+name
		}
	}
	return fmt.Appendf(nil, sloppyModule, &required, &imported, quote(string(src)), quote(names), quote(m.Path), values)
}

const sloppyModule = `const __routecOuter = require;
const __routecSync = Object.assign((id) => {
%sreturn __routecOuter(id);
}, __routecOuter);
const __routecAsync = async (id) => {
%s};
require("node:vm").compileFunction(%s, %s, { filename: %s }).call(exports, %s);
`

// inProduction settles NODE_ENV, which esbuild does only for the code that it parses.
func inProduction(src []byte) []byte {
	if !bytes.Contains(src, []byte("NODE_ENV")) {
		return src
	}
	result := api.Transform(string(src), api.TransformOptions{Define: map[string]string{"process.env.NODE_ENV": `"production"`}, MinifySyntax: true})
	if len(result.Errors) > 0 {
		return src
	}
	return result.Code
}

// quote writes a string, or a list of them, as JavaScript.
func quote(value any) []byte {
	text, _ := json.Marshal(value) // Strings always marshal.
	return text
}
