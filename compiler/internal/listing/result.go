package listing

import "github.com/routec/routec/compiler/internal/jsonref"

// listResult keeps a result's shape, and drops each check on which a client may disagree with the
// server. The server has checked the result, and a client that disagrees throws it away.
func listResult(root schema) {
	intersects := false
	root.walk(func(s schema) { intersects = intersects || len(itemsOf(s.get("allOf"))) > 1 })
	root.walk(func(s schema) {
		// Clients and the server disagree on these. Each defines formats differently. A pattern has lost its flags. A
		// length is counted in other units, or before a trim. And to a client, 0.3 is no multiple of 0.1.
		s.remove("format", "formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum",
			"pattern", "minLength", "maxLength", "multipleOf")
		dropPatternProperties(s, func(string) bool { return true })
		// Draft 7 has no `minContains: 0`.
		s.remove("contains", "minContains")
		// zod does not check a default.
		if s.has("default") {
			s.walk(dropBounds)
		}
		// zod closes each side of an intersection, so that nothing matches both.
		if intersects {
			s.remove("additionalProperties")
		}
		dropNames(s)
		dropExclusions(s)
		widenTuple(s)
	})
}

func dropBounds(s schema) {
	s.remove("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minItems", "minProperties")
}

// dropNames removes what the clients' validator cannot compile, or keeps across tools by its `$id`.
func dropNames(s schema) {
	s.remove("id", "$id", "$anchor", "$dynamicAnchor", "$dynamicRef", "$async", "nullable")
	if !jsonref.IsPointer(s.text("$ref")) {
		s.remove("$ref")
	}
	if len(itemsOf(s.get("enum"))) == 0 {
		s.remove("enum")
	}
}
