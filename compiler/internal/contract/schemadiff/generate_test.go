package schemadiff

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
)

type object = map[string]any

// generator draws schemas and values from a universe small enough that they often meet.
type generator struct {
	*rand.Rand
}

var (
	names    = []any{"a", "b", "kind"}
	texts    = []any{"", "a", "b", "ab", "ba", "abc", "2020-01-01"}
	numbers  = []any{-1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0}
	counts   = []any{0.0, 1.0, 2.0, 3.0}
	scalars  = slices.Concat(texts, numbers, []any{nil, true, false})
	patterns = []any{"^a", "b$", "a"}
	types    = []any{"string", "number", "integer", "boolean", "null", "array", "object"}
)

func (g generator) pick(items []any) any {
	return items[g.IntN(len(items))]
}

func (g generator) some(items []any, most int) []any {
	var picked []any
	for _, i := range g.Perm(len(items))[:1+g.IntN(most)] {
		picked = append(picked, items[i])
	}
	return picked
}

var keywordsByType = map[any][]any{
	"string":  {"minLength", "maxLength", "pattern", "format", "enum"},
	"number":  {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "enum"},
	"integer": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
	"array":   {"items", "items", "prefixItems", "minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains"},
	"object": {"properties", "properties", "properties", "required", "additionalProperties", "additionalProperties",
		"patternProperties", "propertyNames", "minProperties", "maxProperties", "dependentRequired", "dependentSchemas"},
}

var anyTypeKeywords = []any{"anyOf", "anyOf", "oneOf", "oneOf", "allOf", "not", "if", "then", "else", "const", "enum", "type", "description"}

func (g generator) document() object {
	root := g.object(2)
	root["$defs"] = object{"x": g.object(1), "y": g.object(1)}
	if !strings.Contains(Show(root["properties"])+Show(root["items"]), "$defs") {
		root["$defs"] = object{"x": true, "y": false} // Edits to definitions that nothing uses would be wasted.
	}
	return root
}

func (g generator) object(depth int) object {
	schema := object{}
	if g.IntN(4) > 0 {
		schema["type"] = g.pick(append(types, "object", "object", "array"))
	}
	for range 1 + g.IntN(3) {
		g.setKeyword(schema, depth)
	}
	return schema
}

// member draws a schema for a part of the value. Only these hold references, so no recursion is endless.
func (g generator) member(depth int) any {
	switch g.IntN(8) {
	case 0:
		return g.IntN(3) == 0
	case 1, 2:
		schema := object{"$ref": g.pick([]any{"#", "#/$defs/x", "#/$defs/y"})}
		if g.IntN(3) == 0 {
			g.setKeyword(schema, 0)
		}
		return schema
	}
	return g.object(depth)
}

func (g generator) setKeyword(schema object, depth int) {
	kind, _ := schema["type"].(string)
	choices := keywordsByType[kind]
	if kind == "" && g.IntN(2) == 0 {
		choices = keywordsByType[g.pick(types)]
	}
	if choices == nil || g.IntN(6) == 0 {
		choices = anyTypeKeywords
	}
	if name := g.pick(choices).(string); rules[name].shape == plain || depth > 0 {
		schema[name] = g.keywordValue(name, depth-1)
	}
}

func (g generator) keywordValue(name string, depth int) any {
	switch name {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return g.pick(numbers)
	case "multipleOf":
		return g.pick([]any{0.5, 1.0, 1.5, 2.0})
	case "pattern", "description":
		return g.pick(patterns)
	case "format":
		return g.pick([]any{"date", "email"})
	case "type":
		return g.some(types, 3)
	case "enum":
		return g.some(scalars, 6)
	case "const":
		return g.value(1)
	case "uniqueItems":
		return g.IntN(2) == 0
	case "required":
		return g.some(names, 2)
	case "dependentRequired":
		return object{g.pick(names).(string): g.some(names, 1)}
	case "dependentSchemas":
		return object{g.pick(names).(string): g.object(depth)}
	case "items", "contains", "additionalProperties":
		return g.member(depth)
	case "not", "if", "then", "else", "propertyNames":
		return g.object(depth)
	case "prefixItems":
		return []any{g.member(depth), g.member(depth)}[:1+g.IntN(2)]
	case "properties", "patternProperties":
		members := object{}
		for _, key := range g.some(map[string][]any{"properties": names, "patternProperties": patterns}[name], 2) {
			members[key.(string)] = g.member(depth)
		}
		return members
	case "anyOf", "oneOf", "allOf":
		return g.branches(depth)
	}
	return g.pick(counts)
}

func (g generator) branches(depth int) []any {
	var branches []any
	discriminated := g.IntN(3) == 0
	for range 1 + g.IntN(3) {
		branch := g.object(depth)
		if discriminated {
			branch = object{"type": "object", "required": []any{"kind"}, "properties": object{"kind": object{"enum": g.some(texts[:4], 2)}, "a": g.member(depth)}}
		}
		branches = append(branches, branch)
	}
	return branches
}

// mutated gives a copy with one small edit somewhere in it.
func (g generator) mutated(original object) object {
	var edited object
	text, _ := json.Marshal(original)
	_ = json.Unmarshal(text, &edited)
	nodes := slices.DeleteFunc(parse("", edited).nodes, func(n *node) bool { return is[bool](n.raw) })
	schema := nodes[g.IntN(len(nodes))].raw.(object)
	present := slices.DeleteFunc(Keys(schema, nil), func(name string) bool { return !constrains(name) })
	if len(present) == 0 || g.IntN(3) == 0 {
		g.setKeyword(schema, 1)
		return edited
	}
	name := present[g.IntN(len(present))]
	list, _ := schema[name].([]any)
	switch members, _ := schema[name].(object); {
	case g.IntN(3) == 0:
		delete(schema, name)
	case len(list) > 1 && name != "const" && g.IntN(3) > 0:
		g.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		schema[name] = list[g.IntN(2):]
	case rules[name].shape == schemaMap && len(members) > 0:
		delete(members, Keys(members, nil)[g.IntN(len(members))])
	default:
		schema[name] = g.keywordValue(name, 0)
	}
	return edited
}

func (g generator) value(depth int) any {
	switch choice := g.IntN(5); {
	case depth > 0 && choice < 2:
		value := object{}
		for range g.IntN(4) {
			value[g.pick(append(names, "ab")).(string)] = g.value(depth - 1)
		}
		return value
	case depth > 0 && choice == 2:
		value := []any{}
		for range g.IntN(4) {
			value = append(value, g.value(depth-1))
		}
		return value
	}
	return g.pick(scalars)
}
