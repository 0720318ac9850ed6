// Package schemadiff says how a change to a JSON Schema changes the values that it accepts.
//
// It is sound in one direction: unless some change is called widening, the new schema accepts no
// value that the old one refused. What it cannot prove, it calls widening.
//
// A schema is parsed into nodes (node.go). Each node is expanded into alternatives of one JSON type,
// with no references or unions left (expand.go). Old and new alternatives are paired (compare.go), and
// each pair is compared keyword by keyword (scalars.go, containers.go). Wording has its own pass.
package schemadiff

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Class is the direction of a change.
type Class string

// The classes.
const (
	Widening  Class = "widening"
	Narrowing Class = "narrowing"
	Neutral   Class = "neutral"
)

// Change is one difference, at its path in the schema.
type Change struct {
	Class  Class
	Path   string
	Detail string
}

// Diff compares two decoded schemas. Paths start with root. Schemas that differ give at least one change.
func Diff(root string, before, after any) []Change {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	was, now := parse(root, before), parse(root, after)
	changes := slices.Concat(meaning(was, now), wording(was, now))
	if len(changes) == 0 {
		return []Change{{Neutral, root, "rewritten with the same meaning"}}
	}
	return changes
}

func meaning(was, now *document) []Change {
	obstacle := was.obstacle
	if obstacle == "" {
		obstacle = now.obstacle
	}
	if obstacle == "" {
		c := &comparison{}
		changes := c.run(was.root, now.root)
		if obstacle = c.obstacle; obstacle == "" {
			return changes
		}
	}
	return literalChanges(was.root, now.root, "undecidable, as the schema "+obstacle)
}

// literalChanges calls every difference but wording widening.
func literalChanges(was, now *node, reason string) []Change {
	if was.never != now.never {
		return []Change{{Widening, now.path, Transition(was.raw, now.raw) + "; " + reason}}
	}
	var changes []Change
	for _, name := range Keys(was.keywords, now.keywords) {
		a, b := was.keywords[name], now.keywords[name]
		if a == nil || b == nil || a.children == nil || !sameKeys(a.children, b.children) {
			if a == nil || b == nil || !reflect.DeepEqual(a.value, b.value) {
				changes = append(changes, Change{Widening, pathOf(a, b), transition(a, b) + "; " + reason})
			}
			continue
		}
		for _, key := range Keys(a.children, nil) {
			changes = append(changes, literalChanges(a.children[key], b.children[key], reason)...)
		}
	}
	return changes
}

// Keys lists the keys of two maps, in order and without repeats.
func Keys[V any](a, b map[string]V) []string {
	keys := make([]string, 0, len(a)+len(b))
	for _, m := range []map[string]V{a, b} {
		for key := range m {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func sameKeys[V any](a, b map[string]V) bool {
	return len(a) == len(b) && len(Keys(a, b)) == len(a)
}

var plainKey = regexp.MustCompile(`^[A-Za-z_$][\w$-]*$`)

// Member is the path of an object's member: a.b, or a["b c"].
func Member(path, key string) string {
	if !plainKey.MatchString(key) {
		return path + "[" + strconv.Quote(key) + "]"
	}
	return strings.TrimPrefix(path+"."+key, ".")
}

// Show gives a value in full on one line. It spells out invisible characters, which a model reads and a reviewer would miss.
func Show(value any) string {
	var encoded, shown strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It was decoded from JSON.
	for _, r := range strings.TrimSuffix(encoded.String(), "\n") {
		if strconv.IsPrint(r) && !isVariationSelector(r) {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, `\u{%x}`, r)
		}
	}
	return shown.String()
}

// isVariationSelector leaves out the two selectors that ordinary emoji use.
func isVariationSelector(r rune) bool {
	return r >= 0xfe00 && r < 0xfe0e || r >= 0xe0100 && r <= 0xe01ef
}

// Transition describes how a value changed. Nil stands for absent.
func Transition(before, after any) string {
	switch {
	case before == nil:
		return "added " + Show(after)
	case after == nil:
		return "removed " + Show(before)
	}
	return Show(before) + " → " + Show(after)
}

func transition(before, after *keyword) string {
	switch {
	case before == nil:
		return Transition(nil, after.value)
	case after == nil:
		return "removed " + Show(before.value)
	}
	return Show(before.value) + " → " + Show(after.value)
}

// pathOf prefers the place in the new schema.
func pathOf(before, after *keyword) string {
	if after != nil {
		return after.path
	}
	return before.path
}
