package analyze

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

// A Read is a file or a folder that a module finds from its own place, and that no bundle holds.
type Read struct {
	// Path starts at the project. It may lack its extension, as require allows.
	Path string    `json:"path"`
	Span diag.Span `json:"span"`
}

// Finds reports whether the read may come to a file, given from the project.
func (r Read) Finds(file string) bool {
	return file == r.Path || strings.HasPrefix(file, r.Path+"/") || strings.HasPrefix(file, r.Path+".")
}

const (
	fixedText = "['\"`][^'\"`\\n$]*['\"`]"
	ownFolder = `(?:__dirname|import\.meta\.dirname|(?:\w+\.)?dirname\(\s*(?:__filename|(?:\w+\.)?fileURLToPath\(import\.meta\.url\))\s*\))`
)

var (
	asksPlace = regexp.MustCompile(`__dirname|__filename|import\.meta`)
	// ownPaths each capture the fixed parts of a path from the module's folder.
	ownPaths = []*regexp.Regexp{
		regexp.MustCompile(`\bnew URL\(\s*(` + fixedText + `)\s*,\s*import\.meta\.url`),
		regexp.MustCompile(`\b(?:join|resolve)\(\s*` + ownFolder + `((?:\s*,\s*` + fixedText + `)+)\s*[,)]`),
		regexp.MustCompile(ownFolder + `\s*\+\s*(` + fixedText + `)`),
		regexp.MustCompile("`\\$\\{" + ownFolder + "\\}([^`$\\n]+)`"),
		regexp.MustCompile(`\bcreateRequire\(import\.meta\.url\)(?:\.resolve)?\(\s*(['"]\.[^'"\n]*['"])`),
	}
	madeRequire = regexp.MustCompile(`([\w$]+)\s*(?::\s*[\w.]+\s*)?=\s*(?:\w+\.)?createRequire\(\s*import\.meta\.`)
	pathPart    = regexp.MustCompile("[^'\"`,\\s][^'\"`,]*")
	comment     = regexp.MustCompile(`^\s*(//|/?\*)`)
)

// readsOf goes by the text alone, since under Bazel a file that nothing imports cannot be seen.
func readsOf(module imports.Module, src []byte, imported []imports.Module) []Read {
	if !imports.IsCode(module.Path) || !asksPlace.Match(src) {
		return nil
	}
	var reads []Read
	find := func(form *regexp.Regexp, isBundled func(string) bool) {
		for _, at := range form.FindAllSubmatchIndex(src, -1) {
			text := string(src[at[2]:at[3]])
			file := path.Join(append([]string{path.Dir(module.Path)}, pathPart.FindAllString(text, -1)...)...)
			// Skip a folder above the module, which is only the start of a longer path.
			isAbove := strings.HasPrefix(module.Path, file+"/") || strings.Trim(file, "./") == ""
			line := src[bytes.LastIndexByte(src[:at[0]], '\n')+1 : at[2]]
			if !isAbove && !strings.Contains(text, ":") && !comment.Match(line) && !isBundled(file) {
				reads = append(reads, Read{file, diag.SpanAt(module.Path, src, at[0], at[3]-at[0])})
			}
		}
	}
	never := func(string) bool { return false }
	for _, form := range ownPaths {
		find(form, never)
	}
	for _, made := range madeRequire.FindAllSubmatch(src, -1) {
		call := func(member string) *regexp.Regexp {
			return regexp.MustCompile(`\b` + regexp.QuoteMeta(string(made[1])+member) + `\(\s*(['"]\.[^'"\n]*['"])`)
		}
		find(call(".resolve"), never)
		// The linker takes in the JSON files that the scanner found.
		find(call(""), func(file string) bool {
			json := strings.TrimSuffix(file, ".json") + ".json"
			return string(made[1]) == "require" && slices.ContainsFunc(imported, func(m imports.Module) bool { return m.Path == json })
		})
	}
	return reads
}
