package schemadiff

import (
	"cmp"
	"slices"
	"strings"
)

// comparison compares pairs of nodes, each once in a round.
//
// A recursive schema meets a pair again while it is still being compared. That pair is assumed not
// to widen. If it then does, the round is run again knowing so, until every assumption has held.
type comparison struct {
	expander
	findings map[pair]*finding
	widening map[pair]bool
	again    bool
	// anything stands for a subschema that is absent.
	anything *node
}

type pair struct {
	was, now *node
	// given says that the value is now required, so no default can apply to it.
	given bool
}

// finding is what changed between two schemas, and in the schemas within them.
type finding struct {
	changes []Change
	within  []*finding
	widens  bool
	// size roughly counts the changes, to choose the closest branch of a union.
	size          int
	open, assumed bool
}

func (f *finding) add(class Class, path, detail string) {
	f.changes = append(f.changes, Change{class, path, detail})
	f.widens = f.widens || class == Widening
	f.size++
}

func (f *finding) include(other *finding) {
	f.within = append(f.within, other)
	f.widens = f.widens || other.widens
	f.size = min(f.size+other.size, maxSteps)
}

func (c *comparison) run(was, now *node) []Change {
	c.expander, c.widening, c.anything = newExpander(), map[pair]bool{}, &node{raw: true}
	var root *finding
	for c.again = true; c.again && c.obstacle == ""; {
		c.findings, c.again = map[pair]*finding{}, false
		root = c.compare(pair{was: was, now: now})
	}
	changes := root.flatten(nil, map[*finding]bool{}, map[Change]bool{})
	if root.widens && !slices.ContainsFunc(changes, func(change Change) bool { return change.Class == Widening }) {
		changes = append(changes, Change{Widening, now.path, "accepts more through its recursion"})
	}
	return changes
}

func (f *finding) flatten(changes []Change, visited map[*finding]bool, listed map[Change]bool) []Change {
	if visited[f] {
		return changes
	}
	visited[f] = true
	for _, change := range f.changes {
		if !listed[change] {
			listed[change], changes = true, append(changes, change)
		}
	}
	for _, inner := range f.within {
		changes = inner.flatten(changes, visited, listed)
	}
	return changes
}

// nodes compares two subschemas, either of which may be absent.
func (c *comparison) nodes(was, now *node) *finding {
	return c.compare(pair{was: cmp.Or(was, c.anything), now: cmp.Or(now, c.anything)})
}

func (c *comparison) compare(p pair) *finding {
	if known := c.findings[p]; known != nil {
		known.assumed = known.assumed || known.open && !known.widens
		return known
	}
	f := &finding{open: true, widens: c.widening[p]}
	c.findings[p] = f
	if p.was != p.now && c.spend(stepsPerAlternative) {
		was, now := c.expand(p.was), c.expand(p.now)
		compareTypes(f, p, was, now)
		for _, kind := range jsonTypes {
			if olds, news := ofKind(was, kind), ofKind(now, kind); len(olds) > 0 && len(news) > 0 {
				c.branches(f, olds, news, p.given)
			}
		}
	}
	f.open, c.widening[p] = false, f.widens
	c.again = c.again || f.assumed && f.widens
	return f
}

func ofKind(alternatives []*alternative, kind string) []*alternative {
	return slices.DeleteFunc(slices.Clone(alternatives), func(a *alternative) bool { return a.kind != kind })
}

func compareTypes(f *finding, p pair, was, now []*alternative) {
	before, after := kindsOf(was), kindsOf(now)
	if slices.Equal(before, after) {
		return
	}
	class := Widening
	if all(after, func(kind string) bool { return slices.Contains(before, kind) }) {
		class = Narrowing
	}
	path := cmp.Or(p.now.path, p.was.path)
	if k := p.now.keywords["type"]; k != nil {
		path = k.path
	}
	f.add(class, path, "accepted "+describeKinds(before)+", now "+describeKinds(after))
}

func kindsOf(alternatives []*alternative) []string {
	return slices.DeleteFunc(slices.Clone(jsonTypes), func(kind string) bool {
		return !slices.ContainsFunc(alternatives, func(a *alternative) bool { return a.kind == kind })
	})
}

func describeKinds(kinds []string) string {
	switch len(kinds) {
	case 0:
		return "nothing"
	case len(jsonTypes):
		return "any type"
	}
	return strings.Join(kinds, " or ")
}

// branches pairs the alternatives of one type. Nothing widens if each new one fits inside some old one.
func (c *comparison) branches(f *finding, olds, news []*alternative, given bool) {
	if len(olds) == 1 && len(news) == 1 {
		f.include(c.alternatives(olds[0], news[0], given))
		return
	}
	paired := map[*alternative]bool{}
	var wider []*alternative
	for _, now := range news {
		if was, found := c.closest(olds, now, given); was != nil && !found.widens {
			paired[was] = true
			f.include(found)
		} else {
			wider = append(wider, now)
		}
	}
	unpaired := slices.DeleteFunc(slices.Clone(olds), func(was *alternative) bool { return paired[was] })
	for _, now := range wider {
		if was, found := c.closest(unpaired, now, given); was != nil {
			unpaired = slices.DeleteFunc(unpaired, func(a *alternative) bool { return a == was })
			f.include(found)
		} else {
			f.add(Widening, now.path, "new alternative: "+c.describe(now))
		}
	}
	for _, was := range unpaired {
		if now, found := c.closest(news, was, given); now == nil || found.widens {
			f.add(Narrowing, was.path, "alternative removed: "+c.describe(was))
		}
	}
}

// closest finds the candidate that now differs least from, and prefers one that it fits inside.
func (c *comparison) closest(candidates []*alternative, now *alternative, given bool) (best *alternative, least *finding) {
	for _, was := range candidates {
		if c.apart(was, now) || !c.spend(stepsPerAlternative) {
			continue
		}
		found := c.alternatives(was, now, given)
		if best == nil || least.widens && !found.widens || least.widens == found.widens && found.size < least.size {
			best, least = was, found
		}
		if !least.widens && least.size == 0 {
			break
		}
	}
	return best, least
}

func (c *comparison) describe(a *alternative) string {
	text, tags := a.kind, c.tags(a)
	for _, name := range Keys(tags, nil) {
		text += ", " + Member("", name) + " is " + strings.Join(Keys(tags[name], nil), " or ")
	}
	return text
}

// alternatives compares two of one type. Each is a conjunction, so it is enough that each old
// constraint is implied by a new one.
func (c *comparison) alternatives(was, now *alternative, given bool) *finding {
	f := &finding{}
	compareValues(f, was, now)
	compareBounds(f, was, now)
	compareAnnotations(f, was, now, given)
	c.wholeKeywords(f, was, now)
	switch now.kind {
	case typeNumber:
		compareSteps(f, was, now)
	case typeArray:
		c.arrays(f, was, now)
	case typeObject:
		c.objects(f, was, now)
	}
	c.conjuncts(f, was, now, given)
	return f
}

func (c *comparison) conjuncts(f *finding, was, now *alternative, given bool) {
	for i := range max(len(was.also), len(now.also)) {
		switch {
		case i >= len(now.also):
			f.add(Widening, was.also[i].path, "constraint removed")
		case i < len(was.also):
			f.include(c.alternatives(was.also[i], now.also[i], given))
		case now.also[i].keywords["properties"] != nil:
			f.add(Widening, now.also[i].path, "brings new properties")
		default:
			f.add(Narrowing, now.also[i].path, "constraint added")
		}
	}
}
