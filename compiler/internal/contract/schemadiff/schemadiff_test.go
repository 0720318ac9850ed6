package schemadiff

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// decoded reads JSON that is written with single quotes.
func decoded(t testing.TB, text string) (value any) {
	t.Helper()
	if err := json.Unmarshal([]byte(strings.ReplaceAll(text, "'", `"`)), &value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func classOf(changes []Change) Class {
	for _, class := range []Class{Widening, Narrowing} {
		if slices.ContainsFunc(changes, func(c Change) bool { return c.Class == class }) {
			return class
		}
	}
	return Neutral
}

func tagged(tag, value string) string {
	return `{'type':'object','properties':{'kind':{'type':'string','const':'` + tag + `'},'v':` + value + `},'required':['kind']}`
}

func tree(name string) string {
	return `{'$ref':'#/$defs/n','$defs':{'n':{'type':'object','properties':{'kids':{'type':'array','items':{'$ref':'#/$defs/n'}},'name':` + name + `}}}}`
}

func TestClasses(t *testing.T) {
	const closed = `'type':'object','additionalProperties':false`
	tests := []struct {
		name, before, after string
		// want is every change, as "class path". back is the class of the reverse.
		want string
		back Class
	}{
		{"enum value", `{'enum':['a']}`, `{'enum':['a','b']}`, "widening s.enum", Narrowing},
		{"enum swap", `{'enum':['a','b']}`, `{'enum':['a','c']}`, "widening s.enum, narrowing s.enum", Widening},
		{"enum to string", `{'type':'string','enum':['ab']}`, `{'type':'string','minLength':1}`, "widening s.enum, narrowing s.minLength", Narrowing},
		{"literals as an enum", `{'anyOf':[{'const':'a'},{'const':'b'}]}`, `{'enum':['b','a']}`, "neutral s", Neutral},
		{"looser maximum", `{'type':'number','maximum':5}`, `{'type':'number','maximum':6}`, "widening s.maximum", Narrowing},
		{"bound now inclusive", `{'type':'number','exclusiveMinimum':0}`, `{'type':'number','minimum':0}`, "widening s.minimum", Narrowing},
		{"same integers", `{'type':'integer','exclusiveMinimum':0}`, `{'type':'integer','minimum':1}`, "neutral s", Neutral},
		{"integer to number", `{'type':'integer'}`, `{'type':'number'}`, "widening s.type", Narrowing},
		{"finer step", `{'type':'number','multipleOf':0.3}`, `{'type':'number','multipleOf':0.1}`, "widening s.multipleOf", Narrowing},
		{"nullable", `{'type':'string','maxLength':3}`, `{'anyOf':[{'type':'string','maxLength':3},{'type':'null'}]}`, "widening s", Narrowing},
		{"two spellings of nullable", `{'type':['string','null']}`, `{'anyOf':[{'type':'null'},{'type':'string'}]}`, "neutral s", Neutral},
		{"pattern dropped", `{'type':'string','pattern':'^a'}`, `{'type':'string'}`, "widening s.pattern", Narrowing},
		{"pattern changed", `{'type':'string','pattern':'^a'}`, `{'type':'string','pattern':'^ab'}`, "widening s.pattern", Widening},
		{"second pattern dropped", `{'type':'string','allOf':[{'pattern':'a'},{'pattern':'b'}]}`, `{'type':'string','pattern':'a'}`, "widening s.allOf[1]", Narrowing},
		{"format dropped", `{'type':'string','format':'uri'}`, `{'type':'string'}`, "widening s.format", Narrowing},
		{"new property", `{` + closed + `}`, `{` + closed + `,'properties':{'a b':{}}}`, `widening s.properties["a b"]`, Narrowing},
		{"new property of an open object", `{'type':'object'}`, `{'type':'object','properties':{'a':{'type':'string'}}}`, "widening s.properties.a", Widening},
		{"any to object", `{'type':'object','properties':{'a':{'type':'string'}}}`, `{}`, "widening s, widening s.properties.a", Narrowing},
		{"requirement dropped", `{'type':'object','required':['a']}`, `{'type':'object'}`, "widening s.required", Narrowing},
		{"object opened", `{` + closed + `}`, `{'type':'object'}`, "widening s.additionalProperties", Narrowing},
		{"record keys", `{'type':'object','propertyNames':{'type':'string','enum':['a']}}`, `{'type':'object','propertyNames':{'type':'string'}}`, "widening s.propertyNames.enum", Narrowing},
		{"default changed", `{'type':'boolean','default':true}`, `{'type':'boolean','default':false}`, "widening s.default", Widening},
		{"default instead of required", `{'properties':{'a':{}},'required':['a']}`, `{'properties':{'a':{'default':1}}}`, "widening s.required, widening s.properties.a.default", Narrowing},
		{"tuple item", `{'prefixItems':[{},{'maximum':1}],'items':false}`, `{'prefixItems':[{},{'maximum':2}],'items':false}`, "widening s.prefixItems[1].maximum", Narrowing},
		{"longer tuple", `{'prefixItems':[{}],'items':false}`, `{'prefixItems':[{},{'type':'null'}],'items':false}`, "widening s.prefixItems[1].type", Narrowing},
		{"never", `{'not':{}}`, `{'type':'null'}`, "widening s.type", Narrowing},
		{"new case", `{'oneOf':[` + tagged("a", `{}`) + `]}`, `{'oneOf':[` + tagged("b", `{}`) + `,` + tagged("a", `{}`) + `]}`, "widening s.oneOf[0]", Narrowing},
		{"inside a moved case", `{'oneOf':[` + tagged("a", `{'maximum':1}`) + `,` + tagged("b", `{}`) + `]}`,
			`{'oneOf':[` + tagged("b", `{}`) + `,` + tagged("a", `{'maximum':2}`) + `]}`, "widening s.oneOf[1].properties.v.maximum", Narrowing},
		{"overlapping oneOf", `{'oneOf':[{'maximum':5},{'minimum':0}]}`, `{'oneOf':[{'maximum':4},{'minimum':0}]}`, "widening s.oneOf", Widening},
		{"inside a recursion", tree(`{'maxLength':1}`), tree(`{'maxLength':2}`), "widening s.$defs.n.properties.name.maxLength", Narrowing},
		{"definition renamed", tree(`{}`), strings.NewReplacer("/n'", "/m'", "'n'", "'m'").Replace(tree(`{}`)), "neutral s", Neutral},
		{"definition inlined", `{'items':{'$ref':'#/$defs/a~1b'},'$defs':{'a/b':{'minimum':1}}}`, `{'items':{'minimum':1}}`, "neutral s", Neutral},
		{"wording", `{'properties':{'description':{'description':'a'}}}`, `{'properties':{'description':{'description':'b'}}}`, "neutral s.properties.description.description", Neutral},
		{"unknown keyword", `{'type':'string'}`, `{'type':'string','nullable':true}`, "widening s.nullable", Widening},
		{"unevaluated", `{'unevaluatedProperties':false,'maxProperties':2,'title':'a'}`, `{'unevaluatedProperties':false,'maxProperties':1,'title':'b'}`, "widening s.maxProperties, neutral s.title", Widening},
		{"outside reference", `{'$ref':'other.json','maximum':2}`, `{'$ref':'other.json','maximum':1}`, "widening s.maximum", Widening},
		{"defined by itself", `{'anyOf':[{'$ref':'#'}],'maximum':2}`, `{'anyOf':[{'$ref':'#'}],'maximum':1}`, "widening s.maximum", Widening},
		{"malformed", `{'maximum':2}`, `{'maximum':'1'}`, "widening s.maximum", Widening},
		{"draft 7 ignores what is beside a reference", `{'$schema':'http://json-schema.org/draft-07/schema#','maximum':1,'definitions':{'a':{}}}`,
			`{'$schema':'http://json-schema.org/draft-07/schema#','maximum':1,'definitions':{'a':{}},'$ref':'#/definitions/a'}`, "widening s.$ref", Widening},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			before, after := decoded(t, test.before), decoded(t, test.after)
			changes := Diff("s", before, after)
			var got []string
			for _, change := range changes {
				got = append(got, fmt.Sprint(change.Class, " ", change.Path))
			}
			if strings.Join(got, ", ") != test.want {
				t.Errorf("got %v, want %s", changes, test.want)
			}
			if back := Diff("s", after, before); classOf(back) != test.back {
				t.Errorf("the reverse gave %v, want %s", back, test.back)
			}
		})
	}
}

// Trying the first branch of p compares the two lists while their recursion is assumed not to widen.
// That branch is dropped, and q must not reuse what was found under the assumption.
func TestFailedAssumptionIsRetried(t *testing.T) {
	define := func(name, maximum string) string {
		return `'` + name + `':{'properties':{'a':{'properties':{'list':{'items':{'$ref':'#/$defs/` + name + `'}},'z':{'maximum':` + maximum + `}}}}}`
	}
	schema := func(name string) any {
		return decoded(t, `{'properties':{
			'p':{'anyOf':[{'type':'array','items':{'$ref':'#/$defs/`+name+`'}},{'type':'array','items':{'$ref':'#/$defs/wide'}}]},
			'q':{'contains':{'$ref':'#/$defs/`+name+`/properties/a/properties/list'}}
		},'$defs':{`+define("tight", "1")+`,`+define("wide", "2")+`}}`)
	}
	if changes := Diff("s", schema("tight"), schema("wide")); classOf(changes) != Widening {
		t.Errorf("{q: [[{a: {z: 2}}]]} is now accepted, but the changes are %v", changes)
	}
}

func TestWordingIsShownInFull(t *testing.T) {
	long := strings.Repeat("word ", 500)
	changes := Diff("s", map[string]any{"description": "é"}, map[string]any{"description": long + "\n\u202e\U000e0041"})
	if want := `"é" → "` + long + `\n\u{202e}\u{e0041}"`; len(changes) != 1 || changes[0].Detail != want {
		t.Errorf("got %v", changes)
	}
}

func TestSharedDefinitionsAreComparedOnce(t *testing.T) {
	chain := func(maximum int) any {
		defs := []string{fmt.Sprintf(`'d60':{'maximum':%d}`, maximum)}
		for i := range 60 {
			defs = append(defs, fmt.Sprintf(`'d%d':{'properties':{'l':{'$ref':'#/$defs/d%[2]d'},'r':{'$ref':'#/$defs/d%[2]d'},'up':{'$ref':'#'}}}`, i, i+1))
		}
		return decoded(t, `{'$ref':'#/$defs/d0','$defs':{`+strings.Join(defs, ",")+`}}`)
	}
	if changes := Diff("s", chain(2), chain(1)); len(changes) != 1 || changes[0].Class != Narrowing {
		t.Errorf("got %v", changes)
	}
}

func TestLimitsMakeAChangeUndecidable(t *testing.T) {
	union := `{'anyOf':[{'type':'number','minimum':1},{'type':'number','maximum':0}]}`
	for reason, wrap := range map[string]func(string) string{
		"too many combinations": func(s string) string { return `{'allOf':[` + strings.Repeat(union+",", 40) + s + `]}` },
		"levels deep":           func(s string) string { return strings.Repeat(`{'items':`, 300) + s + strings.Repeat("}", 300) },
	} {
		changes := Diff("s", decoded(t, wrap(`{'maximum':2}`)), decoded(t, wrap(`{'maximum':1}`)))
		if len(changes) != 1 || changes[0].Class != Widening || !strings.Contains(changes[0].Detail, reason) {
			t.Errorf("%s: got %v", reason, changes)
		}
	}
}

func BenchmarkUnionOf500(b *testing.B) {
	union := func(maximum int) any {
		var cases []string
		for i := range 500 {
			cases = append(cases, tagged(fmt.Sprint(i), fmt.Sprintf(`{'type':'number','maximum':%d}`, maximum)))
		}
		return decoded(b, `{'oneOf':[`+strings.Join(cases, ",")+`]}`)
	}
	before, after := union(2), union(1)
	for b.Loop() {
		if changes := Diff("s", before, after); len(changes) != 500 || classOf(changes) != Narrowing {
			b.Fatal(changes[0])
		}
	}
}
