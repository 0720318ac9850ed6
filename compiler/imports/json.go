package imports

import (
	"encoding/json"
	"errors"

	"github.com/tailscale/hujson"

	"github.com/routec/routec/compiler/diag"
)

// An object is a JSON object that remembers the order of its keys, which
// decides between conditions. Values are nil, bool, string, []any or *object.
// Its methods accept a nil object and a value of the wrong type, since
// published packages hold both.
type object struct {
	keys   []string
	values map[string]any
}

func (o *object) get(key string) (any, bool) {
	if o == nil {
		return nil, false
	}
	value, ok := o.values[key]
	return value, ok
}

func field[T any](o *object, key string) (T, bool) {
	value, _ := o.get(key)
	typed, ok := value.(T)
	return typed, ok
}

func (o *object) text(key string) string {
	text, _ := field[string](o, key)
	return text
}

func (o *object) object(key string) *object {
	child, _ := field[*object](o, key)
	return child
}

// list returns the strings under key, which may hold one or an array.
func (o *object) list(key string) []string {
	if one, ok := field[string](o, key); ok {
		return []string{one}
	}
	items, _ := field[[]any](o, key)
	var texts []string
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// strings returns the members that are strings.
func (o *object) strings() map[string]string {
	if o == nil {
		return nil
	}
	texts := make(map[string]string, len(o.keys))
	for key, value := range o.values {
		if text, ok := value.(string); ok {
			texts[key] = text
		}
	}
	return texts
}

// parseObject reads strict JSON whose top level is an object.
func parseObject(code diag.Code, name string, text []byte) (*object, *Error) {
	// encoding/json gives the position of a mistake, and refuses endless nesting.
	var syntax *json.SyntaxError
	if err := json.Unmarshal(text, new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, errorf(code, "invalid JSON: %v", err).in(diag.SpanAt(name, text, max(int(syntax.Offset)-1, 0), 1))
	}
	tree, err := hujson.Parse(text)
	if err != nil {
		return nil, errorf(code, "invalid JSON: %v", err).in(diag.InFile(name))
	}
	top, ok := convert(tree).(*object)
	if !ok {
		return nil, errorf(code, "the file must hold a JSON object").in(diag.InFile(name))
	}
	return top, nil
}

func convert(value hujson.Value) any {
	switch v := value.Value.(type) {
	case *hujson.Object:
		o := &object{values: make(map[string]any, len(v.Members))}
		for _, member := range v.Members {
			key, _ := convert(member.Name).(string)
			if _, repeated := o.values[key]; !repeated {
				o.keys = append(o.keys, key)
			}
			o.values[key] = convert(member.Value)
		}
		return o
	case *hujson.Array:
		items := make([]any, len(v.Elements))
		for i, element := range v.Elements {
			items[i] = convert(element)
		}
		return items
	case hujson.Literal:
		switch v.Kind() {
		case '"':
			return v.String()
		case 't', 'f':
			return v.Bool()
		}
	}
	return nil
}
