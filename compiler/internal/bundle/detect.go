package bundle

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/parallel"
)

// A cause is why a package cannot be bundled, and the module that shows it.
type cause struct{ file, why string }

const (
	whyAddon    = "it loads a native addon"
	whyWorker   = "it runs one of its files in a worker or another process"
	whyRequire  = "it loads modules through createRequire, require.resolve or an indirect require"
	whyComputed = "it loads modules by a computed name"
	whyModule   = "it asks Node about its own module"
	whyListed   = "the root config lists it in `external`"
)

// habits lists the things that one module does which a bundler cannot follow.
type habits struct {
	// computed says that it loads a module whose name is computed, and ownFiles that it also has a path
	// of its own from which to make one.
	computed, ownFiles bool
	starts             bool
	// introspects says that it reads what only a module that Node loaded has, such as module.parent.
	introspects bool
	// unseen lists what it asks Node for by a fixed name. lost is set if that cannot be told.
	unseen []string
	lost   bool
	// guessed lists what it may ask for, through a require that it has passed on.
	guessed []string
}

// freeRequire stands for the `require` that Node provides, and not one that a file declares.
const freeRequire = "__routecLoad"

// loweredImport is import() as esbuild writes it for an engine that has none. Unlike that word, it is not
// found in messages and grammars.
const loweredImport = `Promise\.resolve\(\)\.then\(\(\)=>__toESM\(require\d*`

var (
	anyLoad      = regexp.MustCompile(`(?:` + freeRequire + `|\bmodule\.require|` + loweredImport + `)\((?:"[^"]*"[,)])?`)
	ownPath      = regexp.MustCompile("[\"`]\\.\\.?/|__routec(Href|Dir|File)")
	followedPath = regexp.MustCompile(`(?:` + freeRequire + `\(|` + loweredImport + `\(|\bimport|\bfrom)["` + "`" + `]\.`)
	plainPath    = regexp.MustCompile("^[\"`]\\.\\.?/")
	startsFile   = regexp.MustCompile(`\bnew [\w$.]*Worker\(|\bfork\)?\(|\bprocess\.execPath\b`)
	resolves     = regexp.MustCompile(`(?:` + freeRequire + `|import\.meta)\.resolve\((?:"([^"]*)"[,)])?`)
	// A UMD module passes require to its factory, and others keep it in a variable.
	passedRequire = regexp.MustCompile(`[(,=:?&|]` + freeRequire + `[^\w$.(]`)
	keptRequire   = regexp.MustCompile(`([\w$]+)=` + freeRequire + `[;,}\n]`)
	callWithText  = regexp.MustCompile(`([\w$.]+)\("([^"]+)"\)`)
	relativeText  = regexp.MustCompile(`"(\.\.?/[\w@][^"]*)"`)
	// These forms are written to get past a bundler.
	hiddenRequire = regexp.MustCompile(`(?:__non_webpack_require__|\beval\("require"\))\((?:"([^"]*)"[,)])?`)
	hiddenImport  = regexp.MustCompile(`\b(?:Function|eval)\)?\([^()]*\bimport\(`)
	ownModule     = regexp.MustCompile(`__routecModule|\{[^{}]*\b(?:url|dirname|filename)\b[^{}]*\}=import\.meta[^.]`)
	madeRequire   = regexp.MustCompile(`([\w$]+)=[\w$.(),"]{0,60}?\bcreateRequire\)?\([^()]*\)[;,}\n]`)
)

// moduleFacts are missing in a bundle, where `if (!module.parent)` would take a library for a program.
var moduleFacts = []string{"module.parent", "module.filename", "module.path"}

// mayHaveHabits is a quick look, which spares nearly every file a parse.
func mayHaveHabits(src []byte) bool {
	has := func(word string) bool { return bytes.Contains(src, []byte(word)) }
	if slices.ContainsFunc([]string{"createRequire", "require.resolve", "meta.resolve", "Worker(", "fork(", "fork)(", "execPath", "_require__(", `require')(`, `require")(`}, has) {
		return true
	}
	if slices.ContainsFunc(moduleFacts, has) || has("= import.meta") || has("=import.meta") {
		return true
	}
	for _, after := range bytes.Split(src, []byte("require"))[1:] {
		if next := bytes.TrimLeft(after, " "); len(next) > 0 && strings.IndexByte(",);:}\r\n", next[0]) >= 0 {
			return true
		}
	}
	for _, call := range []string{"require(", "import("} {
		for _, after := range bytes.Split(src, []byte(call))[1:] {
			if len(after) == 0 || after[0] != '"' && after[0] != '\'' {
				return true
			}
			if _, rest, _ := bytes.Cut(after[1:], after[:1]); !bytes.HasPrefix(rest, []byte(")")) {
				return true
			}
		}
	}
	return false
}

// habitsOf reads a module as esbuild prints it: with no comments, one kind of quote, and free names marked.
func habitsOf(src []byte) habits {
	if !mayHaveHabits(src) {
		return habits{}
	}
	define := maps.Clone(locationNames)
	define["require"] = freeRequire
	for _, fact := range moduleFacts {
		define[fact] = "__routecModule"
	}
	code := api.Transform(string(src), api.TransformOptions{
		Loader: api.LoaderJSX, Define: define, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone,
		Supported: map[string]bool{"dynamic-import": false},
	}).Code
	h := habits{starts: startsFile.Match(code), introspects: ownModule.Match(code), computed: hiddenImport.Match(code)}
	for _, at := range anyLoad.FindAllIndex(code, -1) {
		// The linker follows a fixed name, and a relative path with computed parts.
		argument := code[at[1]:min(at[1]+4, len(code))]
		h.computed = h.computed || code[at[1]-1] == '(' && !plainPath.Match(argument)
	}
	h.addCalls(resolves, code)
	h.addCalls(hiddenRequire, code)
	h.followRequire(code)
	if bytes.Contains(code, []byte("createRequire")) {
		made := madeRequire.FindAllSubmatch(code, -1)
		h.lost = h.lost || len(made) < max(1, bytes.Count(code, []byte("createRequire(")))
		for _, match := range made {
			h.addCalls(callsOf(match[1]), code)
			// If the module exports the function, other modules call it, and what they load cannot be told.
			h.lost = h.lost || regexp.MustCompile(`export\{[^}]*`+regexp.QuoteMeta(string(match[1]))+`[ ,}]`).Match(code)
		}
	}
	h.ownFiles = h.computed && ownPath.Match(followedPath.ReplaceAll(code, nil))
	return h
}

// followRequire finds the calls of require under another binding, which the linker does not follow.
func (h *habits) followRequire(code []byte) {
	if !passedRequire.Match(code) {
		return
	}
	for _, match := range keptRequire.FindAllSubmatch(code, -1) {
		h.addCalls(callsOf(match[1]), code)
	}
	for _, match := range relativeText.FindAllSubmatch(followedPath.ReplaceAll(code, nil), -1) {
		h.guessed = append(h.guessed, string(match[1]))
	}
	for _, match := range callWithText.FindAllSubmatch(code, -1) {
		// The parameter is called require, or a minifier has renamed it.
		callee, text := string(match[1]), string(match[2])
		mayBeRequire := len(callee) <= 2 || strings.HasPrefix(strings.TrimLeft(callee, "_"), "req")
		if mayBeRequire && !strings.Contains(callee, ".") && text[0] != '.' {
			h.guessed = append(h.guessed, text)
		}
	}
}

func callsOf(name []byte) *regexp.Regexp {
	return regexp.MustCompile(`[^\w$.]` + regexp.QuoteMeta(string(name)) + `(?:\.resolve)?\((?:"([^"]*)"[,)])?`)
}

func (h *habits) addCalls(call *regexp.Regexp, code []byte) {
	for _, match := range call.FindAllSubmatch(code, -1) {
		if match[1] == nil {
			h.computed = true
		} else {
			h.unseen = append(h.unseen, string(match[1]))
		}
	}
}

// detect finds which packages cannot be bundled, from those of their modules that an entry uses.
func (u *unbundler) detect(used map[*imports.Package][]imports.Module) map[*imports.Package]cause {
	var modules []imports.Module
	for pkg, own := range used {
		if !isPinned(pkg) && !isAddonLoader(pkg) {
			modules = append(modules, own...)
		}
	}
	slices.SortFunc(modules, func(a, b imports.Module) int { return strings.Compare(a.Path, b.Path) })
	found := make([]habits, len(modules))
	parallel.Each(modules, func(i int, m imports.Module) {
		if src, err := u.project.Read(m); err == nil && imports.IsCode(m.Path) {
			found[i] = habitsOf(src)
		}
	})
	causes := map[*imports.Package]cause{}
	for i, m := range modules {
		if _, known := causes[m.Package]; known {
			continue
		}
		if why := u.judge(m, found[i], used[m.Package]); why != "" {
			causes[m.Package] = cause{m.Path, why}
		}
	}
	return causes
}

// judge says why a module keeps its package from being bundled, if it does. Many packages have a computed
// load that could only name one of the user's modules, such as a view engine: shipping them gains nothing.
func (u *unbundler) judge(m imports.Module, h habits, siblings []imports.Module) string {
	pkg := m.Package
	for _, specifier := range h.guessed {
		if name := packageOf(specifier); specifier[0] == '.' || pkg.Dependencies[name] != "" || pkg.PeerDependencies[name] != "" {
			h.unseen = append(h.unseen, specifier)
		}
	}
	switch {
	case slices.Contains(u.external, pkg.Name):
		return whyListed
	case isAddon(m.Path), (u.loadsAddon[m.File] || h.computed || h.lost) && u.hasAddon(pkg):
		return whyAddon
	case h.starts && slices.ContainsFunc(siblings, u.asksLocation):
		return whyWorker
	case h.lost || slices.ContainsFunc(h.unseen, func(specifier string) bool { return u.isLeftBehind(m, specifier) }):
		return whyRequire
	case h.computed && !u.loadsAddon[m.File] && (h.ownFiles || u.hasUnimportedNeeds(pkg)):
		return whyComputed
	case h.introspects:
		return whyModule
	}
	return ""
}

func (u *unbundler) asksLocation(m imports.Module) bool {
	src, _ := u.project.Read(m)
	return imports.IsCode(m.Path) && asksLocation.Match(src)
}

// isLeftBehind reports whether Node finds a module for a specifier now, but would not from a bundle. A package that
// uses __dirname is shipped with its files, so its own JSON files are still found.
func (u *unbundler) isLeftBehind(from imports.Module, specifier string) bool {
	found, err := u.project.Resolve(from, specifier, imports.Options{Require: true})
	if err != nil || found.Kind != imports.Resolved {
		return false
	}
	src, _ := u.project.Read(from)
	ownData := found.Module.Package == from.Package && path.Ext(found.Module.Path) == ".json" && strings.HasPrefix(specifier, ".")
	return !ownData || !bytes.Contains(src, []byte("createRequire")) || !asksLocation.Match(src)
}

func (u *unbundler) hasUnimportedNeeds(pkg *imports.Package) bool {
	for name := range u.needs(pkg) {
		if u.imported[pkg][name] == nil {
			return true
		}
	}
	return false
}
