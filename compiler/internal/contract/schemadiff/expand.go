package schemadiff

import (
	"maps"
	"slices"
)

// maxSteps bounds the work for one pair of schemas, as intersections of unions multiply.
const maxSteps = 2_000_000

// stepsPerAlternative makes the bound hold memory down as well as time.
const stepsPerAlternative = 10

// expander turns nodes into alternatives.
type expander struct {
	expanded  map[*node][]*alternative
	expanding map[*node]bool
	tagsOf    map[*alternative]map[string]map[string]any
	steps     int
	// obstacle says why the work was given up, if it was.
	obstacle string
}

func newExpander() expander {
	return expander{expanded: map[*node][]*alternative{}, expanding: map[*node]bool{}, tagsOf: map[*alternative]map[string]map[string]any{}}
}

// spend counts work, and reports whether to go on.
func (e *expander) spend(steps int) bool {
	if e.steps += steps; e.steps > maxSteps {
		e.obstacle = "has too many combinations to compare"
	}
	return e.obstacle == ""
}

// expand gives alternatives that between them accept exactly what the node accepts.
func (e *expander) expand(n *node) []*alternative {
	if done, found := e.expanded[n]; found {
		return done
	}
	if e.expanding[n] {
		e.obstacle = "is defined by itself at " + n.path
	}
	if n.never || isEmptyNot(n) || e.obstacle != "" {
		return nil
	}
	e.expanding[n] = true
	defer delete(e.expanding, n)

	var result []*alternative
	for _, kind := range jsonTypes {
		if own := ownAlternative(n, kind); own != nil {
			result = append(result, own)
		}
	}
	if n.target != nil {
		result = e.intersect(result, e.expand(n.target))
	}
	for _, part := range n.keywords["allOf"].list() {
		result = e.intersect(result, e.expand(part))
	}
	if k := n.keywords["anyOf"]; k != nil {
		result = e.intersect(result, e.union(k))
	}
	if k := n.keywords["oneOf"]; k != nil {
		result = e.intersect(result, e.exclusiveUnion(k))
	}
	e.expanded[n] = result
	return result
}

// isEmptyNot recognises {not: {}}, which is how zod writes never.
func isEmptyNot(n *node) bool {
	inner := n.keywords["not"].members()[""]
	return inner != nil && !inner.never && len(inner.keywords) == 0
}

func (e *expander) intersect(left, right []*alternative) []*alternative {
	var result []*alternative
	for _, a := range left {
		for _, b := range right {
			if !e.spend(stepsPerAlternative) {
				return nil
			}
			if both := a.and(b); both != nil {
				result = append(result, both)
			}
		}
	}
	return result
}

// union joins the branches that only list values, so that a union of literals equals an enum.
func (e *expander) union(k *keyword) []*alternative {
	var result []*alternative
	listed := map[string]*alternative{}
	for _, branch := range k.list() {
		for _, a := range e.expand(branch) {
			switch {
			case !e.spend(1):
				return nil
			case a.values == nil || len(a.keywords) > 0 || len(a.also) > 0:
				result = append(result, a)
			case listed[a.kind] == nil:
				joined := *a
				joined.values = maps.Clone(a.values)
				listed[a.kind], result = &joined, append(result, &joined)
			default:
				maps.Copy(listed[a.kind].values, a.values)
				listed[a.kind].valuesPath = k.path
			}
		}
	}
	return result
}

// exclusiveUnion expands oneOf. Where branches overlap, narrowing one can let a value in that used to
// match two, so the keyword is kept whole unless they are provably apart.
func (e *expander) exclusiveUnion(k *keyword) []*alternative {
	var earlier []*alternative
	for _, branch := range k.list() {
		alternatives := e.expand(branch)
		for _, a := range alternatives {
			if slices.ContainsFunc(earlier, func(b *alternative) bool { return !e.apart(a, b) }) {
				return keptWhole(k)
			}
		}
		earlier = append(earlier, alternatives...)
	}
	return e.union(k)
}

func keptWhole(oneOf *keyword) []*alternative {
	var result []*alternative
	for _, kind := range jsonTypes {
		a := ownAlternative(&node{path: oneOf.path}, kind)
		a.keywords["oneOf"] = oneOf
		result = append(result, a)
	}
	return result
}

// apart reports whether no value can satisfy both, going by types, listed values and discriminators.
func (e *expander) apart(a, b *alternative) bool {
	if !e.spend(1) {
		return false
	}
	if a.kind != b.kind || a.values != nil && b.values != nil && !overlap(a.values, b.values) {
		return true
	}
	theirs := e.tags(b)
	for name, values := range e.tags(a) {
		if theirs[name] != nil && !overlap(values, theirs[name]) {
			return true
		}
	}
	return false
}

func (e *expander) tags(a *alternative) map[string]map[string]any {
	if e.tagsOf[a] == nil {
		e.tagsOf[a] = a.tags()
	}
	return e.tagsOf[a]
}
