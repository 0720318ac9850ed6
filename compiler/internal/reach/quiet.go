package reach

import (
	"bytes"
	"maps"
	"slices"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
	"github.com/routec/routec/compiler/internal/footprint"
)

// isQuiet reports whether a module and all that it imports plainly reach nothing, which spares parsing them.
// First-party code that imports a package is not asked about further: Memory has the answer for the package.
func (f *Finder) isQuiet(m imports.Module, how imports.Options) bool {
	if known, ok := f.knownQuiet(keyOf(m, how)); ok {
		return known
	}
	walker := f.Through(f.resolver.Apart())
	seen := map[moduleKey]bool{}
	var loud []moduleKey
	var quiet func(imports.Module) bool
	quiet = func(m imports.Module) bool {
		key := keyOf(m, how)
		if known, ok := walker.knownQuiet(key); ok {
			return known
		}
		if seen[key] {
			return true
		}
		seen[key] = true
		next, ok := walker.quietImports(m, how)
		for i := 0; ok && i < len(next); i++ {
			ok = (m.Package != nil || next[i].Package == nil) && quiet(next[i])
		}
		if !ok {
			loud = append(loud, key)
		}
		return ok
	}
	found := verdict{quiet(m), walker.resolver.Log()}
	decided := loud
	if found.quiet {
		decided = slices.Collect(maps.Keys(seen))
	}
	for _, key := range decided {
		f.quiet.Store(key, found)
	}
	f.resolver.Use(found.log)
	return found.quiet
}

// A verdict says whether a module is quiet, and what was read to tell. Imports run in circles, so no Memo can hold it.
type verdict struct {
	quiet bool
	log   *footprint.Log
}

func (f *Finder) knownQuiet(key moduleKey) (quiet, known bool) {
	stored, known := f.quiet.Load(key)
	found, _ := stored.(verdict)
	f.resolver.Use(found.log)
	return found.quiet, known
}

// quietImports lists the modules that one imports, unless it shows some sign of reach itself.
func (f *Finder) quietImports(m imports.Module, how imports.Options) (next []imports.Module, quiet bool) {
	src, err := f.resolver.Read(m)
	scanned, problems := f.resolver.Imports(m)
	if err != nil || problems.HasErrors() || scanned.JSXImportSource != "" {
		return nil, false
	}
	calls := 0
	for _, found := range scanned.Imports {
		if found.Kind != imports.Static {
			calls++
		}
		if found.TypeOnly {
			continue
		}
		switch to := f.follow(m, moduleValue(found.Specifier, found.Kind), how); {
		case to.findings != nil, to.ofNode != "" && !isHarmless(to.ofNode):
			return nil, false
		case to.module.File != "":
			next = append(next, to.module)
		}
	}
	return next, !hasSigns(src, calls) && len(f.resolver.KeptImports(m, scanned, src, how)) == 0
}

// hasSigns looks for the words that scanner acts on, in comments and strings too. The import scanner has
// followed some calls of require and import, and any other is a sign.
func hasSigns(src []byte, calls int) bool {
	for start, end := 0, 0; start < len(src); start = end + 1 {
		for end = start; end < len(src) && imports.IsWordByte(src[end]); {
			end++
		}
		if end-start < len("eval") {
			continue
		}
		word, after := src[start:end], bytes.TrimLeft(src[end:], " \t\n")
		switch string(word) {
		case "require":
			calls--
		case "import":
			if hasPrefix(after, "(") || hasPrefix(after, "/") {
				calls--
			} else if hasPrefix(after, ".") {
				return true
			}
		case "module":
			if !hasPrefix(after, ".exports") {
				return true
			}
		case "constructor":
			if start > 0 && src[start-1] == '.' {
				return true
			}
		case "return":
			if rest, ok := bytes.CutPrefix(after, []byte("this")); ok && !hasPrefix(rest, ".") {
				return true
			}
		case "with":
			if hasPrefix(after, "(") {
				return true
			}
		case "loadExtension", esm.ImportMeta:
			return true
		default:
			if globalNames[string(word)] {
				return true
			}
		}
	}
	return calls < 0
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// globalNames holds the other names that global gives a value for.
var globalNames = func() map[string]bool {
	names := map[string]bool{"globalThis": true, "global": true, "process": true, "__non_webpack_require__": true}
	for name := range supplied[globalRoot].members {
		names[name] = true
	}
	return names
}()
