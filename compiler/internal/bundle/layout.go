package bundle

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/output"
)

// maxNesting bounds folders of node_modules within each other. Versions that need each other in a
// circle can nest without end, where an installer would make a link.
const maxNesting = 24

// A Layout says where a target's unbundled packages lie: in node_modules as npm would put them, with no
// links. It is made from every entry, so it is the same for every host.
type Layout struct {
	packages map[string]Package
	// at holds the ID of the package in each folder, and homes the folder from which bundled code imports each.
	at, homes map[string]string
	// taken holds the folders that the root config's `files` fill.
	taken map[string]bool
}

// NewLayout places the packages of some entries. It keeps clear of files, which the project ships itself.
func NewLayout(results []Result, files []string) (*Layout, diag.List) {
	l := &Layout{packages: map[string]Package{}, at: map[string]string{}, homes: map[string]string{}, taken: map[string]bool{}}
	for _, file := range files {
		for dir := path.Dir(file); strings.HasPrefix(dir, "node_modules/"); dir = path.Dir(dir) {
			l.taken[dir] = true
		}
	}
	named, linked := map[string]string{}, map[string]bool{}
	for _, result := range results {
		for _, pkg := range result.Unbundled.Packages {
			l.packages[pkg.ID] = pkg
		}
		for name, id := range result.Unbundled.Named {
			named[name] = max(named[name], id) // Any will do, as long as the entries' order does not matter.
		}
		for _, link := range result.Unbundled.Links {
			linked[link.ID] = true
		}
	}
	for name, id := range named {
		if !l.taken[top(name)] {
			l.at[top(name)] = id
		}
	}
	for _, id := range slices.Sorted(maps.Keys(linked)) {
		pkg := l.packages[id]
		home := top(pkg.Name)
		if l.taken[home] || l.at[home] != "" && l.at[home] != id {
			home = pkg.aside()
		}
		l.at[home], l.homes[id] = id, home
	}
	return l, l.placeNeeds()
}

func top(name string) string { return "node_modules/" + name }

// aside is the folder for a package whose name is already taken at the top of node_modules.
func (p Package) aside() string {
	return fmt.Sprintf("npm/%s@%s/%s/%s", p.Name, p.Version, p.ID, top(p.Name))
}

// placeNeeds gives each package what it needs: at the top if the name is free, and otherwise inside it.
func (l *Layout) placeNeeds() diag.List {
	for queue := slices.Sorted(maps.Keys(l.at)); len(queue) > 0; queue = queue[1:] {
		dir, pkg := queue[0], l.packages[l.at[queue[0]]]
		if strings.Count(dir, "node_modules/") > maxNesting {
			return diag.List{diag.Errorf(codePackageFiles, diag.InFile("package.json"), "%s cannot be shipped: several versions of it and of what it needs depend on each other in a circle", pkg.Name).
				WithHint("install one version of it, with `overrides` in package.json")}
		}
		for _, name := range slices.Sorted(maps.Keys(pkg.Needs)) {
			place := l.find(dir, name)
			switch {
			case l.at[place] == pkg.Needs[name]:
				continue
			case l.at[place] != "" || l.taken[place]:
				place = path.Join(dir, top(name))
			}
			l.at[place], queue = pkg.Needs[name], append(queue, place)
		}
	}
	return nil
}

// find gives the folder in which Node finds a name from dir, or the one at the top.
func (l *Layout) find(dir, name string) string {
	for ; dir != "."; dir = path.Dir(dir) {
		if place := path.Join(dir, top(name)); l.at[place] != "" {
			return place
		}
	}
	return top(name)
}

// folders lists where the packages that one entry needs lie.
func (l *Layout) folders(needed Unbundled) map[string]bool {
	var queue []string
	for _, link := range needed.Links {
		queue = append(queue, l.homes[link.ID])
	}
	for name, id := range needed.Named {
		if l.at[top(name)] == id {
			queue = append(queue, top(name))
		}
	}
	edges := map[string][]string{}
	for dir, id := range l.at {
		for name := range l.packages[id].Needs {
			edges[dir] = append(edges[dir], l.find(dir, name))
		}
	}
	return reach(edges, queue)
}

// Files gives an entry's files as they lie in a target.
func (l *Layout) Files(result Result) output.Tree {
	if len(result.Unbundled.Packages) == 0 {
		return result.Files
	}
	files := output.Tree{}
	for name, file := range result.Files {
		if strings.HasPrefix(name, storeDir) {
			continue
		}
		if path.Ext(name) == ".mjs" {
			file.Data = l.fill(file.Data, result.Unbundled.Links)
		}
		files[name] = file
	}
	for dir := range l.folders(result.Unbundled) {
		pkg := l.packages[l.at[dir]]
		for _, name := range pkg.Files {
			files[path.Join(dir, name)] = result.Files[pkg.Stored(name)]
		}
	}
	return files
}

// fill replaces the placeholders. Each replacement has the same length, so source maps stay right.
func (l *Layout) fill(code []byte, links map[string]Link) []byte {
	for placeholder, link := range links {
		quoted := []byte(output.JSString(placeholder))
		if !bytes.Contains(code, quoted) {
			continue
		}
		specifier := link.Bare
		if home := l.homes[link.ID]; specifier == "" || home != top(l.packages[link.ID].Name) {
			specifier = link.from(home)
		}
		code = bytes.ReplaceAll(code, quoted, fmt.Appendf(nil, "%-*s", len(quoted), output.JSString(specifier)))
	}
	return code
}

// from is the path to the link's file from an entry or a chunk, which lie one folder deep.
func (link Link) from(home string) string {
	return "../" + home + "/" + link.File
}

// Materials says which package each laid-out file comes from.
func (l *Layout) Materials() output.Materials {
	materials := output.Materials{Outputs: map[string][]string{}}
	for dir, id := range l.at {
		pkg := l.packages[id]
		for _, name := range pkg.Files {
			materials.Outputs[path.Join(dir, name)] = []string{fmt.Sprintf("npm/%s@%s/%s", pkg.Name, pkg.Version, name)}
		}
	}
	return materials
}
