package schemadiff

import (
	"regexp"
	"slices"
)

// text is one wording keyword.
type text struct {
	path  string
	value any
	// owner is the path of its schema.
	owner string
}

// branchStep is left out of a text's place, so that reordering a union, or making a value nullable, moves no text.
var branchStep = regexp.MustCompile(`\.(anyOf|oneOf|allOf)\[\d+\]`)

func textsOf(d *document) map[string][]text {
	texts := map[string][]text{}
	for _, n := range d.nodes {
		for name, value := range n.wording {
			place := Member(branchStep.ReplaceAllString(n.path, ""), name)
			texts[place] = append(texts[place], text{Member(n.path, name), value, n.path})
		}
	}
	return texts
}

// wording lists each changed text in full, also those of new properties, as the model reads them all.
func wording(was, now *document) []Change {
	remains := map[string]bool{}
	for _, n := range now.nodes {
		remains[n.path] = true
	}
	var changes []Change
	olds, news := textsOf(was), textsOf(now)
	for _, place := range Keys(olds, news) {
		gone, fresh := without(olds[place], news[place]), without(news[place], olds[place])
		for i, after := range fresh {
			var before any
			if i < len(gone) {
				before = gone[i].value
			}
			changes = append(changes, Change{Neutral, after.path, Transition(before, after.value)})
		}
		for _, before := range gone[min(len(fresh), len(gone)):] {
			if remains[before.owner] {
				changes = append(changes, Change{Neutral, before.path, Transition(before.value, nil)})
			}
		}
	}
	return changes
}

func without(texts, others []text) []text {
	counts := map[string]int{}
	for _, other := range others {
		counts[Show(other.value)]++
	}
	return slices.DeleteFunc(slices.Clone(texts), func(t text) bool {
		counts[Show(t.value)]--
		return counts[Show(t.value)] >= 0
	})
}
