package bundle

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/output"
)

// needs is what a piece imports, in order. The specifiers resolve from the project's directory.
type needs struct {
	Specifiers []string
	// ESM decides what the default export of a CommonJS module is.
	ESM bool
}

const facadePrefix = "routec-imports-"

// path is the virtual path of the facade for these needs.
func (n needs) path() string {
	return facadePrefix + digest.Bytes(fmt.Appendf(nil, "%q %t", n.Specifiers, n.ESM))[:12] + ".js"
}

// A facade takes the place, in the base, of all the pieces that have the same needs. It imports what they do and
// exports what they use, so esbuild keeps, orders and splits the same code as it would for the routes themselves.
type facade struct {
	Needs needs
	// Exports holds the exported names, as facadeName spells them.
	Exports map[string]bool
}

// facadeName is what a facade calls an export of its nth import.
func facadeName(n int, export string) string { return "$" + strconv.Itoa(n) + "_" + export }

func (f facade) source() string {
	var out strings.Builder
	exports := slices.Sorted(maps.Keys(f.Exports))
	for n, specifier := range f.Needs.Specifiers {
		fmt.Fprintf(&out, "import %s;\n", output.JSString(specifier))
		for _, name := range exports {
			if export, ok := strings.CutPrefix(name, facadeName(n, "")); ok {
				fmt.Fprintf(&out, "export { %s as %s } from %s;\n", export, name, output.JSString(specifier))
			}
		}
	}
	return out.String()
}

// takesAgent reports whether a piece imports agent() or useAgent().
func (f facade) takesAgent() bool {
	n := slices.Index(f.Needs.Specifiers, agentModule)
	return f.Exports[facadeName(n, "agent")] || f.Exports[facadeName(n, "useAgent")]
}

// A home is a chunk that a piece imports.
type home struct {
	Specifier string
	// Exports maps facadeNames to the chunk's own.
	Exports map[string]string
}

var onlyExports = regexp.MustCompile(`^;?(?:export\{([^{}]*)\};)?\s*$`)

// lookThrough gives the chunks behind a linked facade that has no code of its own. That spares Node one file.
func lookThrough(code []byte) ([]home, bool) {
	code = bytes.TrimPrefix(code, []byte(banner+"\n"))
	file, _ := imports.Scan("facade.js", code)
	var homes []home
	homeOf, nameOf, end := map[string]int{}, map[string]string{}, 0
	for i, found := range file.Imports {
		if !bytes.HasPrefix(bytes.TrimPrefix(code[end:], []byte(";")), []byte("import")) || found.Kind != imports.Static || !strings.HasPrefix(found.Specifier, "./") {
			return nil, false
		}
		declaration, _ := found.Declaration(code)
		for _, binding := range declaration.Bindings {
			homeOf[binding.Local], nameOf[binding.Local] = i, binding.Name
		}
		homes = append(homes, home{Specifier: found.Specifier, Exports: map[string]string{}})
		end = found.Offset() + len(found.Specifier) + len(`""`)
	}
	rest := onlyExports.FindSubmatch(code[end:])
	if rest == nil {
		return nil, false
	}
	for item := range strings.FieldsFuncSeq(string(rest[1]), func(c rune) bool { return c == ',' }) {
		local, name, _ := strings.Cut(item, " as ")
		if nameOf[local] == "" || name == "" {
			return nil, false
		}
		homes[homeOf[local]].Exports[name] = nameOf[local]
	}
	return homes, true
}

// importOf declares variables for a module's exports.
func importOf(specifier string, names map[string]string) string {
	if len(names) == 0 {
		return "import" + output.JSString(specifier) + ";"
	}
	var list []string
	namespace := ""
	for _, local := range slices.Sorted(maps.Keys(names)) {
		if names[local] == "*" {
			namespace = "import*as " + local + " from" + output.JSString(specifier) + ";"
		} else {
			list = append(list, names[local]+" as "+local)
		}
	}
	if list == nil {
		return namespace
	}
	return namespace + "import{" + strings.Join(list, ",") + "}from" + output.JSString(specifier) + ";"
}
