package static

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/grafana/sobek/ast"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/esm"
)

// stateCheck applies [StateRules] to what the source text fixes. A
// definition need not be static, so it drops the evaluator's own problems, and a nil term passes.
type stateCheck struct {
	*evaluator
	found diag.List
}

// stateDefinition evaluates the default export as far as it can. The check is nil if nothing is known of it.
func (s *Source) stateDefinition() (c *stateCheck, definition *term, at place) {
	root := s.Scope.Root
	target, _ := s.Scope.Export(root, "default")
	if target.Binding == nil {
		return nil, nil, at
	}
	c = &stateCheck{evaluator: &evaluator{scope: s.Scope, bindings: map[*esm.Binding]*term{}, opaqueCalls: true}}
	at = place{module: root, export: "default"}
	if definition = known(c.target(target, at)); definition == nil && functionOf(target) == nil {
		return nil, nil, at
	}
	return c, definition, at
}

// StateChoice is what a state definition has under a key that holds a choice, or nothing if it leaves the
// key out. It is not fixed if the source text does not tell.
func (s *Source) StateChoice(key string) (choice string, fixed bool) {
	c, definition, _ := s.stateDefinition()
	fields := fieldsOf(definition)
	if fields == nil {
		return "", false
	}
	value := c.read(fields.slots[key])
	if value == nil || c.mayBeAltered() {
		return "", false
	}
	choice, _ = value.data.(string)
	return choice, true
}

// CheckState finds the mistakes in a state definition that show without running it.
func (s *Source) CheckState() diag.List {
	c, definition, at := s.stateDefinition()
	if c == nil {
		return nil
	}
	if fields := fieldsOf(definition); fields != nil {
		c.definition(fields, definition.at)
	} else {
		c.report(diag.Errorf(codeInvalidValue, at.span(), "the default export must be a state definition").
			WithHint("write `export default defineState({…})`"))
	}
	// Report nothing if top-level code may alter the definition, since that code may correct it.
	if len(c.found) == 0 || c.mayBeAltered() {
		return nil
	}
	return c.found
}

func (c *stateCheck) mayBeAltered() bool {
	return len(c.scope.Changes(c.units)) > 0 || c.isHandedOver()
}

// isHandedOver reports whether a top-level statement passes on an object that was read, perhaps to
// code that Changes cannot follow.
func (c *stateCheck) isHandedOver() bool {
	for _, m := range c.scope.Modules() {
		for _, unit := range m.Units {
			if unit.Kind == esm.Statement && slices.ContainsFunc(unit.Uses(), func(use esm.Use) bool {
				target, _ := c.scope.Lookup(m, use.Name)
				return use.Key == "" && fieldsOf(c.bindings[target.Binding]) != nil
			}) {
				return true
			}
		}
	}
	return false
}

func (c *stateCheck) report(problems ...diag.Diagnostic) {
	c.found = append(c.found, problems...)
}

// known gives nil for a term that stands for more than the evaluator sees: a whole module, a function, or a
// property that may be inherited.
func known(t *term) *term {
	if t == nil {
		return nil
	}
	switch data := t.data.(type) {
	case esm.Target, *closure, *ast.RegExpLiteral:
		return nil
	case undefined:
		if data.missing != "" {
			return nil
		}
	}
	return t
}

func fieldsOf(t *term) *record {
	if t == nil {
		return nil
	}
	fields, _ := t.data.(*record)
	return fields
}

// outline is a term without its parts, which need not be static.
func outline(t *term) *Value {
	value := &Value{Data: t.data, at: t.at}
	switch t.data.(type) {
	case *record:
		value.Data = []Field{}
	case []*slot:
		value.Data = []*Value{}
	}
	return value
}

// String is what a message calls it.
func (undefined) String() string { return "undefined" }

func (c *stateCheck) read(s *slot) *term {
	if s == nil {
		return &term{data: undefined{}}
	}
	return known(c.force(s))
}

func (c *stateCheck) definition(fields *record, at place) {
	c.keys(fields, at)
	for _, key := range fields.keys {
		if i := slices.IndexFunc(StateRules, func(rule StateRule) bool { return rule.Key == key }); i >= 0 {
			c.apply(StateRules[i], fields.slots[key])
		}
	}
	c.migrations(fields, c.version(fields.slots["version"]))
}

// apply leaves out the version and the migrations, which are checked together.
func (c *stateCheck) apply(rule StateRule, s *slot) {
	switch rule.Holds {
	case StateName:
		c.shaped(s, rule.Key, textThat("a string that is not empty", func(s string) bool { return s != "" }))
	case StateChoice:
		if t := c.read(s); t == nil || !rule.Optional || t.data != (undefined{}) {
			c.shaped(s, rule.Key, oneOf(rule.Choices...))
		}
	case StateSchema:
		c.schema(s, rule.Key)
	case StateSchemas:
		c.events(s, rule.Key)
	case StateFunction:
		c.function(s, rule.Key)
	}
}

// keys checks for unknown keys. One that does not look like a misspelling of a missing key is only a warning, because
// the runtime ignores it.
func (c *stateCheck) keys(fields *record, at place) {
	all, absent := keys{}, map[string]bool{}
	for _, rule := range StateRules {
		if all[rule.Key] = anything; fields.slots[rule.Key] == nil {
			absent[rule.Key] = true
		}
	}
	for _, key := range fields.keys {
		if all[key] != nil {
			continue
		}
		problem := unknownKey(Field{Key: key, at: fields.slots[key].key}, "defineState()", all)
		if meant, slip := diag.Nearest(key, slices.Sorted(maps.Keys(absent))); slip {
			delete(absent, meant)
		} else {
			problem.Severity = diag.Warning
		}
		c.report(problem)
	}
	for _, rule := range StateRules {
		if key := rule.Key; absent[key] && !rule.Optional {
			c.report(diag.Errorf(codeMissingKey, at.span(), "a state definition needs `%s`", key).WithHint("add `%s` here", key))
		}
	}
}

func (c *stateCheck) shaped(s *slot, name string, check shape) {
	if t := c.read(s); t != nil {
		c.report(check(outline(t), name)...)
	}
}

func (c *stateCheck) schema(s *slot, name string) {
	t := c.read(s)
	switch fields := fieldsOf(t); {
	case t == nil:
	case fields == nil || fields.slots["~routec"] == nil && fields.slots["~standard"] == nil:
		c.report(invalid(outline(t), name, "a zod schema or a call of fromJsonSchema({…})")...)
	case t.helper == "fromJsonSchema":
		if value := c.settle(t, 0); value != nil && c.isWhole(t, 0) {
			c.report(literalSchema(value, name)...)
		}
	}
}

// isWhole reports whether every part of a settled term is known. Value.partial cannot tell, since
// a constant that two schemas share has its problem reported only once.
func (c *stateCheck) isWhole(t *term, depth int) bool {
	if known(t) == nil || depth > maxDepth || !c.spend(t.at, 1) {
		return false
	}
	parts, _ := t.data.([]*slot)
	if fields := fieldsOf(t); fields != nil {
		parts = slices.Collect(maps.Values(fields.slots))
	}
	return !slices.ContainsFunc(parts, func(part *slot) bool { return !c.isWhole(part.value, depth+1) })
}

func (c *stateCheck) events(s *slot, name string) {
	t := c.read(s)
	if events := fieldsOf(t); events != nil {
		for _, event := range events.keys {
			c.schema(events.slots[event], within(name, event))
		}
	} else if t != nil {
		c.report(invalid(outline(t), name, "an object with a schema for each event")...)
	}
}

func (c *stateCheck) function(s *slot, name string) {
	if t := c.read(s); t != nil {
		c.report(invalid(outline(t), name, "a function")...)
		return
	}
	node := s.expression.node
	if variable, ok := node.(*ast.Identifier); ok {
		target, _ := c.scope.Lookup(s.expression.module, variable.Name.String())
		node = functionOf(target)
	}
	plain, _ := node.(*ast.FunctionLiteral)
	arrow, _ := node.(*ast.ArrowFunctionLiteral)
	if plain != nil && plain.Async || arrow != nil && arrow.Async {
		c.report(diag.Errorf(codeInvalidValue, s.key.span(), "`%s` must not be async", name).
			WithHint("do what has to wait in the route, and send its result in the event"))
	}
}

// functionOf is the function that a name is declared as, for good, or nil.
func functionOf(target esm.Target) ast.Node {
	if target.Binding == nil || target.Binding.Units[0].Kind == esm.Let || target.Binding.Units[0].Kind == esm.Var {
		return nil
	}
	switch node := target.Binding.Initialiser(); node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return node
	}
	return nil
}

// version gives infinity for a version that is wrong or not known.
func (c *stateCheck) version(s *slot) float64 {
	t := c.read(s)
	if t == nil {
		return math.Inf(1)
	}
	if t.data == (undefined{}) {
		return FirstStateVersion
	}
	number, _ := t.data.(float64)
	if number < FirstStateVersion || number >= 1<<53 || number != math.Trunc(number) {
		c.report(invalid(outline(t), "version", fmt.Sprintf("a whole number from %d", FirstStateVersion))...)
		return math.Inf(1)
	}
	return number
}

func (c *stateCheck) migrations(fields *record, version float64) {
	t := c.read(fields.slots["migrations"])
	if t == nil || t.data == (undefined{}) {
		return
	}
	steps := fieldsOf(t)
	if steps == nil {
		c.report(invalid(outline(t), "migrations", "an object with a function for each version")...)
		return
	}
	for _, key := range steps.keys {
		name := fmt.Sprintf("migrations[%s]", key)
		if to, err := strconv.ParseFloat(key, 64); err != nil || to < FirstStateVersion+1 || to > version {
			c.report(diag.Errorf(codeInvalidValue, steps.slots[key].key.span(), "`%s` would never run", name).
				WithHint("put a migration under the version that it leads to, from %d up to `version`, and raise `version` with it", FirstStateVersion+1))
		}
		c.function(steps.slots[key], name)
	}
}
