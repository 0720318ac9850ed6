package schemadiff

import (
	"cmp"
	"slices"
)

func (c *comparison) arrays(f *finding, was, now *alternative) {
	olds, news := was.keywords["prefixItems"].list(), now.keywords["prefixItems"].list()
	item := func(a *alternative, prefix []*node, i int) *node {
		if i < len(prefix) {
			return prefix[i]
		}
		return a.child("items")
	}
	// The last position stands for all that follow both prefixes.
	longest := sides[typeArray][1].of(now).limit
	for i := 0; i <= max(len(olds), len(news)) && float64(i) < longest; i++ {
		f.include(c.nodes(item(was, olds, i), item(now, news, i)))
	}
	before, after := was.keywords["uniqueItems"], now.keywords["uniqueItems"]
	if unique := isTrue(after); unique && !isTrue(before) {
		f.add(Narrowing, after.path, "items must now be unique")
	} else if !unique && isTrue(before) {
		f.add(Widening, pathOf(before, after), "items may now repeat")
	}
}

func isTrue(k *keyword) bool {
	return k != nil && k.value == true
}

func (c *comparison) objects(f *finding, was, now *alternative) {
	olds, news := was.keywords["properties"].members(), now.keywords["properties"].members()
	wasRequired, nowRequired := was.required(), now.required()
	for _, name := range Keys(olds, news) {
		switch before, after := olds[name], news[name]; {
		case after == nil:
			c.removedProperty(f, before, now)
		case before != nil:
			f.include(c.compare(pair{before, after, nowRequired[name]}))
		case was.typed || len(was.keywords) > 0:
			// The object accepted this key before, as an unknown one. Declaring it still widens, because the model is
			// now told to send it and the handler may read it.
			f.add(Widening, after.path, "new property")
		default:
			f.add(Narrowing, after.path, "constrained, where any value was accepted")
		}
	}
	for _, name := range Keys(wasRequired, nowRequired) {
		if !nowRequired[name] {
			f.add(Widening, was.keywords["required"].path, Show(name)+" is no longer required")
		} else if !wasRequired[name] {
			f.add(Narrowing, now.keywords["required"].path, Show(name)+" is now required")
		}
	}
	c.patternProperties(f, was, now)
	f.include(c.nodes(was.child("additionalProperties"), now.child("additionalProperties")))
	// Names are always strings, so what a schema says of other types does not count.
	before, after := was.child("propertyNames"), now.child("propertyNames")
	if after != nil || before != nil && !isAnyString(before) {
		f.include(c.nodes(before, after))
	}
}

func isAnyString(n *node) bool {
	return len(n.keywords) == 1 && n.keywords["type"] != nil && n.keywords["type"].value == typeString
}

// removedProperty narrows only if whatever governs the name now accepts no more than the property did.
func (c *comparison) removedProperty(f *finding, property *node, now *alternative) {
	switch {
	case len(now.keywords["patternProperties"].members()) > 0:
		f.add(Widening, property.path, "removed; undecidable, as a pattern may now cover the name")
	case c.nodes(property, now.child("additionalProperties")).widens:
		f.add(Widening, property.path, "removed, but the object accepts unknown properties, so values that it refused here now pass")
	default:
		f.add(Narrowing, property.path, "removed")
	}
}

func (c *comparison) patternProperties(f *finding, was, now *alternative) {
	olds, news := was.keywords["patternProperties"].members(), now.keywords["patternProperties"].members()
	for _, pattern := range Keys(olds, news) {
		switch before, after := olds[pattern], news[pattern]; {
		case before == nil:
			f.add(Widening, after.path, "new properties")
		case after == nil:
			f.add(Widening, before.path, "removed, so names that match are no longer held to it")
		default:
			f.include(c.nodes(before, after))
		}
	}
}

// wholeKeywords compares the keywords whose parts have no order. A group that is new can only refuse more.
func (c *comparison) wholeKeywords(f *finding, was, now *alternative) {
	had := map[string]bool{}
	for name := range was.keywords {
		had[groupOf(name)] = true
	}
	for _, name := range Keys(was.keywords, now.keywords) {
		before, after := was.keywords[name], now.keywords[name]
		switch {
		case !rules[name].whole || c.equivalent(before, after):
		case !had[groupOf(name)] && !declaresProperties(name, after):
			f.add(Narrowing, after.path, transition(before, after))
		case after == nil:
			f.add(Widening, before.path, transition(before, after))
		default:
			f.add(Widening, after.path, transition(before, after)+"; undecidable")
		}
	}
}

func (c *comparison) equivalent(a, b *keyword) bool {
	if a == nil || b == nil || a.children == nil {
		return sameValue(a, b)
	}
	return sameKeys(a.children, b.children) && all(Keys(a.children, nil), func(key string) bool {
		return !c.nodes(a.children[key], b.children[key]).widens && !c.nodes(b.children[key], a.children[key]).widens
	})
}

// declaresProperties reports whether a keyword may offer the model properties of its own.
func declaresProperties(name string, k *keyword) bool {
	return name != "not" && name != "if" && slices.ContainsFunc(Keys(k.children, nil), func(key string) bool {
		return cmp.Or(k.children[key].target, k.children[key]).keywords["properties"] != nil
	})
}
