package schemadiff

import (
	"cmp"
	"maps"
	"slices"
)

// alternative is one way to satisfy a schema: a single JSON type, and the keywords that apply to it.
type alternative struct {
	path string
	kind string
	// typed says that the schema names the type, and does not merely fail to rule it out.
	typed   bool
	integer bool
	// values holds every value allowed, by its JSON text. It is nil when they are not listed.
	values     map[string]any
	valuesPath string
	keywords   map[string]*keyword
	// also holds conjuncts whose keywords would clash with these.
	also []*alternative
}

// ownAlternative reads a node's own keywords for one type. It is nil when they rule the type out.
func ownAlternative(n *node, kind string) *alternative {
	a := &alternative{path: n.path, kind: kind, valuesPath: n.path, keywords: map[string]*keyword{}}
	if k := n.keywords["type"]; k != nil {
		types := listOf(k.value)
		a.typed = true
		a.integer = kind == typeNumber && !slices.Contains(types, any(typeNumber))
		if !slices.Contains(types, any(kind)) && (kind != typeNumber || !slices.Contains(types, any(typeInteger))) {
			return nil
		}
	}
	switch kind {
	case typeNull:
		a.values = valueSet([]any{nil})
	case typeBoolean:
		a.values = valueSet([]any{false, true})
	}
	for _, name := range []string{"enum", "const"} {
		if k := n.keywords[name]; k != nil {
			a.restrict(valueSet(literalsOf(name, k)), k.path)
		}
	}
	for name, k := range n.keywords {
		expanded := slices.Contains([]string{"type", "enum", "const", "anyOf", "allOf", "oneOf"}, name)
		if constrains(name) && !expanded && cmp.Or(rules[name].only, kind) == kind {
			a.keywords[name] = k
		}
	}
	return a.settled()
}

func literalsOf(name string, k *keyword) []any {
	if name == "const" {
		return []any{k.value}
	}
	return k.value.([]any)
}

func valueSet(values []any) map[string]any {
	set := make(map[string]any, len(values))
	for _, value := range values {
		if value == 0.0 {
			value = 0.0 // Negative zero is the same value with another spelling.
		}
		set[Show(value)] = value
	}
	return set
}

// restrict keeps only the values that are in both lists.
func (a *alternative) restrict(values map[string]any, path string) {
	if values == nil {
		return
	}
	kept := map[string]any{}
	for text, value := range values {
		if _, found := a.values[text]; (found || a.values == nil) && typeOf(value) == a.kind {
			kept[text] = value
		}
	}
	a.values, a.valuesPath = kept, path
}

// settled applies integer to listed values, and gives nil when none is left.
func (a *alternative) settled() *alternative {
	if a.values == nil {
		return a
	}
	if a.integer {
		maps.DeleteFunc(a.values, func(_ string, value any) bool { return !isIntegral(value) })
	}
	if a.integer = false; len(a.values) == 0 {
		return nil
	}
	return a
}

// and gives the alternative that accepts what both accept, or nil when nothing can be.
func (a *alternative) and(b *alternative) *alternative {
	if a.kind != b.kind {
		return nil
	}
	both := *a
	both.path, both.typed, both.integer = b.path, a.typed || b.typed, a.integer || b.integer
	both.values, both.keywords = maps.Clone(a.values), maps.Clone(a.keywords)
	both.restrict(b.values, b.valuesPath)
	both.also = slices.Concat(a.also, b.also)
	if a.clashes(b) {
		both.also = append(both.also, &alternative{path: b.path, kind: b.kind, typed: b.typed, keywords: b.keywords})
	} else {
		maps.Copy(both.keywords, b.keywords)
	}
	return both.settled()
}

func (a *alternative) clashes(b *alternative) bool {
	for mine := range a.keywords {
		for theirs := range b.keywords {
			if groupOf(mine) == groupOf(theirs) {
				return true
			}
		}
	}
	return false
}

// child is the schema under a keyword, or nil.
func (a *alternative) child(name string) *node {
	return a.keywords[name].members()[""]
}

func (a *alternative) required() map[string]bool {
	names := map[string]bool{}
	if k := a.keywords["required"]; k != nil {
		for _, name := range k.value.([]any) {
			names[name.(string)] = true
		}
	}
	return names
}

// tags gives the values allowed for each required property that lists them: a union's discriminators.
func (a *alternative) tags() map[string]map[string]any {
	tags := map[string]map[string]any{}
	for name := range a.required() {
		property := a.keywords["properties"].members()[name]
		if property != nil && property.target != nil {
			property = property.target
		}
		for _, listing := range []string{"enum", "const"} {
			if property != nil && property.keywords[listing] != nil {
				tags[name] = valueSet(literalsOf(listing, property.keywords[listing]))
			}
		}
	}
	return tags
}

func overlap(a, b map[string]any) bool {
	for text := range a {
		if _, found := b[text]; found {
			return true
		}
	}
	return false
}
