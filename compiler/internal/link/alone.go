package link

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/imports"
)

// Alone is a module that was compiled without what it imports.
type Alone struct {
	// Code has spaces where its imports were, so any text may follow it and Map holds.
	Code, Map []byte
	// Imports is in the order in which they run.
	Imports []Taken
}

// Taken is what a module takes from another.
type Taken struct {
	Specifier string
	// Names maps the module's variables to the exports that they stand for. Only for one of Node's own
	// modules can that be "*".
	Names map[string]string
	// Bare is set if the declaration names nothing, and Spread if Names has members of a namespace.
	Bare, Spread bool
}

// namespaceMark starts the name of each namespace import, so that no string or other variable looks like a use of one.
const namespaceMark = "$_"

var (
	// needsLinker finds what only a whole build gives its meaning. A match in a string does no harm.
	needsLinker = regexp.MustCompile(`\b(import[(.]|require\b[^ ]|eval\(|__dirname|__filename|__commonJS)`)
	member      = regexp.MustCompile(`^\.[\w$]+`)
)

// Compile compiles each of some first-party modules by itself, as Build would under the same request, and gives
// them by path. It leaves out one that has a warning, or whose imports are more than declarations that name what
// they take. After an error it may leave out others too.
func Compile(r *imports.Resolver, request Request, modules []imports.Module) map[string]Alone {
	b := newBuild(r, request, nil)
	defined := b.options().Define
	// Starting esbuild takes as long as a small file does, so modules with the same defines go together.
	batches := map[string]*batch{}
	for _, m := range modules {
		b.problems = nil
		loaded, err := b.load(api.OnLoadArgs{PluginData: &node{module: m}})
		if err != nil || b.problems != nil || !imports.IsCode(m.Path) || strings.Contains(*loaded.Contents, namespaceMark) {
			continue
		}
		defines := map[string]string{nodeEnv: defined[nodeEnv]}
		text := string(markNamespaces(m, []byte(*loaded.Contents), defines))
		key := fmt.Sprint(defines)
		if batches[key] == nil {
			batches[key] = &batch{defines: defines}
		}
		batches[key].modules = append(batches[key].modules, m)
		batches[key].loaded = append(batches[key].loaded, api.OnLoadResult{Contents: &text, Loader: loaded.Loader})
	}
	compiled := map[string]Alone{}
	for _, together := range batches {
		b.compile(together, compiled)
	}
	return compiled
}

const nodeEnv = "process.env.NODE_ENV"

type batch struct {
	defines map[string]string
	modules []imports.Module
	loaded  []api.OnLoadResult
}

func (b *build) compile(together *batch, compiled map[string]Alone) {
	options := b.options()
	options.Bundle, options.Splitting, options.Metafile, options.TreeShaking = false, false, false, api.TreeShakingTrue
	options.Define, options.Banner, options.OutExtension, options.Sourcemap = together.defines, nil, nil, api.SourceMapExternal
	options.EntryPointsAdvanced = nil
	for i := range together.modules {
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, api.EntryPoint{InputPath: entrySpecifier + strconv.Itoa(i), OutputPath: strconv.Itoa(i)})
	}
	options.Plugins = []api.Plugin{{Name: "routec", Setup: func(plugin api.PluginBuild) {
		plugin.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			i, err := strconv.Atoi(strings.TrimPrefix(args.Path, entrySpecifier))
			found := b.answer(nil, "", together.modules[i])
			found.PluginData = together.loaded[i]
			return found, err
		})
		plugin.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			return args.PluginData.(api.OnLoadResult), nil
		})
	}}}
	built := api.Build(options)
	files := map[string][]byte{}
	for _, file := range built.OutputFiles {
		files[filepath.Base(file.Path)] = file.Contents
	}
	for i, m := range together.modules {
		isAbout := func(warning api.Message) bool {
			return warning.Location == nil || b.rename(warning.Location.File) == m.Path
		}
		code, written := files[strconv.Itoa(i)+".js"]
		sourceMap, err := b.renameSources(files[strconv.Itoa(i)+".js.map"])
		alone := Alone{Code: code, Map: sourceMap}
		if written && err == nil && !slices.ContainsFunc(built.Warnings, isAbout) && !mayNeedLinker(code) && alone.cutImports() {
			compiled[m.Path] = alone
		}
	}
}

func mayNeedLinker(code []byte) bool {
	has := func(text string) bool { return bytes.Contains(code, []byte(text)) }
	return slices.ContainsFunc([]string{"import(", "import.", "require", "eval(", "__"}, has) && needsLinker.Match(code)
}

// markNamespaces renames each namespace import in its declaration, and adds a define that renames its uses.
func markNamespaces(m imports.Module, src []byte, defines map[string]string) []byte {
	file, _ := imports.Scan(m.Path, src)
	for _, found := range slices.Backward(file.Imports) {
		declaration, _ := found.Declaration(src)
		for _, binding := range declaration.Bindings {
			// Without its declaration, a namespace named process would pass for the global one.
			if binding.Name == "*" && binding.Local != "" && binding.Local != "process" && !imports.IsBuiltin(found.Specifier) {
				at := binding.End - len(binding.Local)
				src = slices.Concat(src[:at], []byte(namespaceMark), src[at:])
				defines[binding.Local] = namespaceMark + binding.Local
			}
		}
	}
	return src
}

// cutImports moves the declarations from Code to Imports.
func (a *Alone) cutImports() bool {
	file, _ := imports.Scan("compiled.js", a.Code)
	// The scanner goes by tokens, and might lose its way in minified code.
	if len(file.Imports) != bytes.Count(a.Code, []byte(`from"`))+bytes.Count(a.Code, []byte(`import"`)) {
		return false
	}
	var bindings [][]imports.Binding
	for _, found := range file.Imports {
		declaration, named := found.Declaration(a.Code)
		if !named {
			declaration.Start, declaration.End = found.Offset()-len("import"), found.Offset()+len(found.Specifier)+len(`""`)
		}
		// That leaves out `export *`, and an import with attributes.
		if declaration.Start < 0 || !bytes.HasPrefix(a.Code[declaration.Start:], []byte("import")) || !bytes.HasPrefix(a.Code[declaration.End:], []byte(";")) {
			return false
		}
		copy(a.Code[declaration.Start:], bytes.Repeat([]byte(" "), declaration.End-declaration.Start))
		a.Imports = append(a.Imports, Taken{Specifier: found.Specifier, Names: map[string]string{}, Bare: !named})
		bindings = append(bindings, declaration.Bindings)
	}
	for i, taken := range a.Imports {
		for _, binding := range bindings[i] {
			switch {
			case binding.Name == "*" && !imports.IsBuiltin(taken.Specifier):
				if !a.spreadNamespace(binding.Local, taken.Names) {
					return false
				}
				a.Imports[i].Spread = true
			case binding.Name[0] == '"':
				return false
			case bytes.Contains(a.Code, []byte(binding.Local)):
				taken.Names[binding.Local] = binding.Name
			}
		}
	}
	return true
}

// spreadNamespace gives each member that is read a variable, whose name is as long as the text that it replaces.
// It reports false if the namespace is used in any other way.
func (a *Alone) spreadNamespace(local string, names map[string]string) bool {
	if !strings.HasPrefix(local, namespaceMark) {
		return false
	}
	for rest := a.Code; ; {
		var found bool
		if _, rest, found = bytes.Cut(rest, []byte(local)); !found {
			return true
		}
		if imports.IsWordByte(rest[0]) {
			continue // another namespace
		}
		name := member.Find(rest)
		if after := rest[len(name):]; name == nil || after[0] == '\\' || after[0] == '=' && after[1] != '=' {
			return false
		}
		name[0] = '$'
		names[local+string(name)] = string(name[1:])
	}
}
