// Package listing gives the form in which a server lists a tool's schemas.
//
// The contract holds a schema as it was declared, and the server checks calls against that. Clients
// and models' APIs each take less than all of JSON Schema, so the listed form says the same in words
// that they all take, or else says less. It never refuses a value that the declared schema accepts.
package listing

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/routec/routec/compiler/pattern"
)

// Schemas holds those of a tool's listed schemas that differ from the declared ones.
type Schemas struct {
	InputSchema  json.RawMessage `json:"inputSchema,omitempty"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
}

// Of gives the listed form of a tool's schemas.
func Of(input, output json.RawMessage) Schemas {
	return Schemas{InputSchema: rewritten(input, listInput), OutputSchema: rewritten(output, listResult)}
}

func rewritten(declared json.RawMessage, rewrite func(root schema)) json.RawMessage {
	root := parse(declared)
	if root.Object == nil {
		return nil
	}
	before := pack(root.Object)
	inlineRoot(root)
	// routec reads every schema as 2020-12, and a client refuses a dialect that it does not know.
	if !strings.Contains(root.text("$schema"), "/2020-12/") {
		root.remove("$schema")
	}
	rewrite(root)
	root.walk(func(s schema) {
		if reference := s.text("$ref"); strings.HasPrefix(reference, "#/") && root.resolve(reference) == nil {
			s.remove("$ref")
		}
	})
	spellOutProperties(root)
	if after := pack(root.Object); !bytes.Equal(before, after) {
		return after
	}
	return nil
}

// Arguments names the properties at the top of a listed input schema.
func Arguments(input json.RawMessage) []string {
	root := parse(input)
	inlineRoot(root)
	mergeIntersection(root)
	var names []string
	for name := range schemaOf(root.get("properties")).members {
		names = append(names, name)
	}
	return names
}

func listInput(root schema) {
	mergeIntersection(root)
	dropHeaders(root)
	loosened := false
	root.walk(func(s schema) {
		loosened = describePattern(s) || loosened
		loosened = dropPatternProperties(s, refused) || loosened
		loosened = widenTuple(s) || loosened
	})
	if loosened {
		root.walk(dropExclusions)
	}
}

// refused reports whether OpenAI's API refuses a pattern, or a client cannot compile it.
func refused(source string) bool {
	parsed, err := pattern.Parse(source)
	return err != nil || parsed.Lookaround || parsed.Legacy
}

// describePattern moves a refused pattern to where the model still reads it.
func describePattern(s schema) bool {
	source := s.text("pattern")
	if source == "" || !refused(source) {
		return false
	}
	s.remove("pattern")
	// The name of a format says more than its pattern does.
	if format := s.text("format"); format == "" || format == "regex" {
		s.remove("format")
		s.set("description", hujson.String(strings.TrimSpace(s.text("description")+"\nMust match /"+source+"/")))
	}
	return true
}

func dropPatternProperties(s schema, unwanted func(source string) bool) bool {
	for source := range schemaOf(s.get("patternProperties")).members {
		if unwanted(source) {
			s.remove("patternProperties", "additionalProperties")
			return true
		}
	}
	return false
}

// dropExclusions removes the keywords, such as `not`, under which loosening a part would make the whole schema
// stricter.
func dropExclusions(s schema) {
	if choices := s.get("oneOf"); choices != nil && !s.has("anyOf") {
		s.set("anyOf", choices)
	}
	s.remove("oneOf", "not", "if", "then", "else", "maxContains", "unevaluatedItems", "unevaluatedProperties")
}

// annotations are the keywords for which a value beside a `$ref` overrides the one in its target.
var annotations = []string{"$schema", "title", "description", "default", "examples", "type"}

// inlineRoot puts what a root `$ref` leads to in its place: hosts look for `properties` at the top.
func inlineRoot(root schema) {
	var followed []string
	for reference := root.text("$ref"); !slices.Contains(followed, reference); reference = root.text("$ref") {
		followed = append(followed, reference)
		target := schemaOf(root.resolve(reference))
		if target.Object == nil || clashes(root, target) {
			return
		}
		root.remove("$ref")
		for key, v := range target.members {
			if !root.has(key) && !slices.Contains([]string{"id", "$id", "$anchor", "$dynamicAnchor"}, key) {
				root.set(key, clone(v))
			}
		}
		dropUnused(root, reference)
	}
}

func clashes(root, target schema) bool {
	for key := range target.members {
		if key != "$ref" && root.has(key) && !slices.Contains(annotations, key) {
			return true
		}
	}
	return false
}

func dropUnused(root schema, reference string) {
	name, defined := strings.CutPrefix(reference, "#/$defs/")
	root.walk(func(s schema) {
		other := s.text("$ref")
		if s.has("$dynamicRef") || other != "" && (!strings.HasPrefix(other, "#/") || strings.HasPrefix(other+"/", reference+"/")) {
			defined = false
		}
	})
	if definitions := schemaOf(root.get("$defs")); defined && definitions.Object != nil {
		if definitions.remove(name); len(definitions.Members) == 0 {
			root.remove("$defs")
		}
	}
}

// spellOutProperties writes `true` and `false` as objects, without which SDK 1 refuses the whole list.
func spellOutProperties(root schema) {
	properties := schemaOf(root.get("properties"))
	for name, v := range properties.members {
		if literal, ok := v.(hujson.Literal); ok {
			spelt := empty()
			if !literal.Bool() {
				spelt.set("not", empty().Object)
			}
			properties.set(name, spelt.Object)
		}
	}
}
