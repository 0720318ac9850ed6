package link

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/imports"
)

// copies tells apart the installed copies of one name@version. Package managers
// differ in how many they make, so copies are bundled once unless they really
// differ, by getting other versions of what they import.
type copies struct {
	variants map[*imports.Package]int
	byID     map[string][]*imports.Package
	uses     map[*imports.Package]map[string]*imports.Package
}

func newCopies(settled map[*imports.Package]int) *copies {
	c := &copies{variants: settled, byID: map[string][]*imports.Package{}, uses: map[*imports.Package]map[string]*imports.Package{}}
	if settled == nil {
		c.variants = map[*imports.Package]int{}
	}
	return c
}

func id(p *imports.Package) string { return p.Name + "@" + p.Version }

// variant numbers a copy among those of its name@version.
func (c *copies) variant(p *imports.Package) int {
	variant, known := c.variants[p]
	if p != nil && !known {
		variant = len(c.byID[id(p)])
		c.variants[p] = variant
		c.byID[id(p)] = append(c.byID[id(p)], p)
	}
	return variant
}

// link records that one package imports another.
func (c *copies) link(from, to *imports.Package) {
	if from == nil || to == nil || from == to {
		return
	}
	if c.uses[from] == nil {
		c.uses[from] = map[string]*imports.Package{}
	}
	c.uses[from][to.Name] = to
}

func (c *copies) repeated() bool {
	return len(c.variants) > len(c.byID)
}

// settle numbers the copies again, with one number for those that are alike.
func (c *copies) settle() map[*imports.Package]int {
	settled := map[*imports.Package]int{}
	for _, group := range c.byID {
		slices.SortFunc(group, func(a, b *imports.Package) int {
			return cmp.Or(strings.Compare(c.versionsUsed(a), c.versionsUsed(b)), strings.Compare(a.Dir, b.Dir))
		})
		var classes [][]*imports.Package
		for _, p := range group {
			class := slices.IndexFunc(classes, func(members []*imports.Package) bool {
				return !slices.ContainsFunc(members, func(q *imports.Package) bool { return c.differ(p, q, map[pair]bool{}) })
			})
			if class < 0 {
				class = len(classes)
				classes = append(classes, nil)
			}
			classes[class] = append(classes[class], p)
			settled[p] = class
		}
	}
	return settled
}

func (c *copies) versionsUsed(p *imports.Package) string {
	var ids []string
	for used := range maps.Values(c.uses[p]) {
		ids = append(ids, id(used))
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

type pair [2]*imports.Package

func (c *copies) differ(a, b *imports.Package, seen map[pair]bool) bool {
	if a == b || seen[pair{a, b}] {
		return false
	}
	seen[pair{a, b}] = true
	for name, used := range c.uses[a] {
		if other := c.uses[b][name]; other != nil && c.differ(used, other, seen) {
			return true
		}
	}
	return id(a) != id(b)
}
