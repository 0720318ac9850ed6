package listing

import (
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/routec/routec/compiler/internal/jsonref"
)

// schema is a JSON object that keeps the order of its keys, which is the order that a model reads
// and writes arguments in. The zero schema stands for anything that is no object, and has no keys.
type schema struct{ *hujson.Object }

type value = hujson.ValueTrimmed

func parse(text json.RawMessage) schema {
	parsed, _ := hujson.Parse(text) // The analysis wrote it, or there is none.
	return schemaOf(parsed.Value)
}

func schemaOf(v value) schema {
	object, _ := v.(*hujson.Object)
	return schema{object}
}

func empty() schema { return schema{&hujson.Object{}} }

func pack(v value) []byte { return hujson.Value{Value: v}.Pack() }

func clone(v value) value { return hujson.Value{Value: v}.Clone().Value }

func textOf(v value) string {
	if literal, ok := v.(hujson.Literal); ok && literal.Kind() == '"' {
		// Every lookup of a key comes here, and String would start a JSON decoder.
		if !slices.Contains(literal, '\\') {
			return string(literal[1 : len(literal)-1])
		}
		return literal.String()
	}
	return ""
}

func itemsOf(v value) []value {
	var items []value
	if array, ok := v.(*hujson.Array); ok {
		for _, item := range array.Elements {
			items = append(items, item.Value)
		}
	}
	return items
}

// members may be changed while it runs: it goes through the members as they were.
func (s schema) members(yield func(string, value) bool) {
	if s.Object == nil {
		return
	}
	for _, member := range slices.Clone(s.Members) {
		if !yield(textOf(member.Name.Value), member.Value.Value) {
			return
		}
	}
}

func (s schema) index(key string) int {
	if s.Object == nil {
		return -1
	}
	return slices.IndexFunc(s.Members, func(member hujson.ObjectMember) bool { return textOf(member.Name.Value) == key })
}

func (s schema) get(key string) value {
	if index := s.index(key); index >= 0 {
		return s.Members[index].Value.Value
	}
	return nil
}

func (s schema) has(key string) bool { return s.index(key) >= 0 }

func (s schema) text(key string) string { return textOf(s.get(key)) }

func (s schema) set(key string, v value) {
	if index := s.index(key); index >= 0 {
		s.Members[index].Value.Value = v
		return
	}
	s.Members = append(s.Members, hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(key)}, Value: hujson.Value{Value: v}})
}

func (s schema) remove(keys ...string) {
	s.Members = slices.DeleteFunc(s.Members, func(member hujson.ObjectMember) bool { return slices.Contains(keys, textOf(member.Name.Value)) })
}

// children gives the schemas directly inside one, each with its keyword. The value of `const` or `default` is none.
func (s schema) children(yield func(keyword string, child schema)) {
	for keyword, v := range s.members {
		var found []value
		switch keyword {
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
			for _, member := range schemaOf(v).members {
				found = append(found, member)
			}
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
			"propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema":
			found = append(itemsOf(v), v)
		}
		for _, one := range found {
			if child := schemaOf(one); child.Object != nil {
				yield(keyword, child)
			}
		}
	}
}

// walk visits a schema and all in it, the inner ones first.
func (s schema) walk(visit func(schema)) {
	s.children(func(_ string, child schema) { child.walk(visit) })
	if s.Object != nil {
		visit(s)
	}
}

// resolve follows a reference that is a JSON Pointer from this root, or gives nil.
func (s schema) resolve(reference string) value {
	return jsonref.Follow[value](s.Object, reference, func(parent value, key string) value {
		if item, found := jsonref.Item(itemsOf(parent), key); found {
			return item
		}
		return schemaOf(parent).get(key)
	})
}
