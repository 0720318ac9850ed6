package bundle

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
)

const codePackageFiles diag.Code = "package-files"

// banner starts every chunk. It gives bundled CommonJS a `require` for Node's own modules, and
// finds a path in the target's directory, which is always the one above the chunk.
const banner = `import{createRequire as __routecRequire}from"node:module";import{fileURLToPath as __routecPath}from"node:url";` +
	`const require=__routecRequire(import.meta.url),__routecUrl=p=>new URL("../"+p,import.meta.url).href;`

// locationNames maps the ways to ask for a location to the variables that rewrite declares. esbuild
// substitutes them, so it leaves alone strings, and a __dirname that a module declares itself.
var locationNames = map[string]string{
	"import.meta.url":      "__routecHref",
	"import.meta.dirname":  "__routecDir",
	"import.meta.filename": "__routecFile",
	"__dirname":            "__routecDir",
	"__filename":           "__routecFile",
}

var asksLocation = regexp.MustCompile(`\b(import\.meta\??\.(url|dirname|filename)|__dirname|__filename)\b`)

// climbsByText finds `__dirname + '/../x'`. The system follows such a path only if that folder exists.
var climbsByText = regexp.MustCompile("dirname(?:\\}|\\s*\\+\\s*['\"`])/\\.\\./")

// locations keeps __dirname and import.meta.url working. Bundling moves a module into a chunk, away from the files that
// it reads through them. So they are set to the module's virtual path under the target's directory, and an npm package
// that uses them is shipped there whole.
type locations struct {
	project *imports.Resolver
	// forked is a plan's. Entries share a target's directory, where each of these needs a place of its own.
	forked []string
	// asked has the place of each module that uses its own location, and whether it matches climbsByText.
	asked sync.Map
}

// place is a module's path under the target's directory.
func (l *locations) place(m imports.Module) string {
	if m.Package == nil {
		return m.Path
	}
	return l.placeOf(m.Package) + strings.TrimPrefix(m.File, m.Package.Dir)
}

func (l *locations) placeOf(pkg *imports.Package) string {
	release := pkg.Name + "@" + pkg.Version
	if slices.Contains(l.forked, release) {
		return fmt.Sprintf("npm/%s/%.12s", release, l.project.Digest(pkg))
	}
	return "npm/" + release
}

func (l *locations) rewrite(m imports.Module, src []byte) []byte {
	mentions := func(word string) bool { return bytes.Contains(src, []byte(word)) }
	if !imports.IsCode(m.Path) || !slices.ContainsFunc([]string{"import.meta", "__dirname", "__filename"}, mentions) {
		return src
	}
	place := l.place(m)
	if asksLocation.Match(src) {
		l.asked.Store(place, climbsByText.Match(src))
	}
	href := func(name string) string {
		return fmt.Sprintf("/*@__PURE__*/__routecUrl(%s)", output.JSString((&url.URL{Path: name}).EscapedPath()))
	}
	variables := fmt.Sprintf("var __routecHref=%[1]s,__routecFile=/*@__PURE__*/__routecPath(%[1]s),__routecDir=/*@__PURE__*/__routecPath(%[2]s);",
		href(place), href(path.Dir(place)))
	start := 0
	if bytes.HasPrefix(src, []byte("#!")) {
		start = bytes.IndexByte(src, '\n') + 1
	}
	return slices.Concat(src[:start], []byte(variables), src[start:])
}

// ship adds to the result the files of each npm package whose bundled code uses its own location.
func (l *locations) ship(linked link.Result, result Result) diag.List {
	var problems diag.List
	shipped := map[string]bool{}
	for _, file := range linked.Outputs {
		for _, m := range file.Inputs {
			climbs, asked := l.asked.Load(l.place(m))
			if climbs == true && m.Package == nil && fs.ValidPath(m.Path) {
				keep := path.Join(path.Dir(m.Path), ".routec-keep")
				result.Files[keep], result.Materials.Outputs[keep] = output.File{}, nil
			}
			if !asked || m.Package == nil || shipped[l.placeOf(m.Package)] {
				continue
			}
			shipped[l.placeOf(m.Package)] = true
			if err := l.shipPackage(m.Package, result); err != nil {
				problems = append(problems, diag.Errorf(codePackageFiles, diag.InFile(m.Path), "%s reads its own files, and they cannot be shipped: %v", m.Package.Name, err).
					WithHint("list it in the root config's `external`"))
			}
		}
	}
	return problems
}

func (l *locations) shipPackage(pkg *imports.Package, result Result) error {
	fsys, _ := l.project.FS()
	files, err := readPackage(fsys, pkg, maxPackageSize)
	for name, file := range files {
		shipped := path.Join(l.placeOf(pkg), name)
		result.Files[shipped], result.Materials.Outputs[shipped] = file, []string{shipped}
	}
	return err
}
