package esm

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/routec/routec/compiler/diag"
)

// The tracer follows calls only so far. What it misses, the runtime's check of the contract catches.
const (
	maxCallDepth = 8
	maxCalls     = 200
)

var (
	// mutators are the methods that alter an array, a Map, a Set or a Date.
	mutators = []string{
		"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin",
		"set", "add", "delete", "clear", "setTime", "setUTCFullYear", "setUTCMonth", "setUTCDate",
	}
	// reflectors are the functions of Object and Reflect that alter their first argument.
	reflectors = []string{"assign", "defineProperty", "defineProperties", "setPrototypeOf", "set", "deleteProperty"}
	// iterators call their argument at once, with each element.
	iterators = []string{"forEach", "map", "flatMap", "filter", "find", "some", "every", "reduce", "from"}
)

// tracer walks the code that runs when a module loads, and notes each write to a top-level binding.
type tracer struct {
	scope   *Scope
	unit    *Unit
	from    ast.Node
	depth   int
	calls   int
	changes []change
}

// frame is the function being walked.
type frame struct {
	module *Module
	locals map[string][]alias
	// self is what `this` is, and what variables that the function captures are taken to be part of.
	self []alias
}

func (s *Scope) trace() []change {
	t := &tracer{scope: s}
	for _, unit := range s.Root.Units {
		t.unit, t.calls = unit, 0
		t.walk(unit.Node, &frame{module: s.Root, locals: map[string][]alias{}})
	}
	return t.changes
}

func isFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}

func (t *tracer) walk(node ast.Node, f *frame) {
	Inspect(node, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			return false
		case *ast.FieldDefinition:
			return n.Static
		case *ast.FunctionDeclaration:
			f.locals[declaredName(n.Function.Name)] = t.aliases(n.Function, f)
		case *ast.Binding:
			t.bind(n.Target, t.aliases(n.Initializer, f), f)
		case *ast.ForOfStatement:
			if declaration, ok := n.Into.(*ast.ForDeclaration); ok {
				t.bind(declaration.Target, t.elements(n.Source, f), f)
			}
		case *ast.AssignExpression:
			t.assign(n, f)
		case *ast.UnaryExpression:
			if n.Operator == token.DELETE || n.Operator == token.INCREMENT || n.Operator == token.DECREMENT {
				t.store(n.Operand, n, f)
			}
		case *ast.ExpressionStatement:
			t.handOver(n.Expression, f)
		case *ast.NewExpression:
			t.construct(n, f)
		case *ast.CallExpression:
			t.call(n, f)
		}
		return true
	})
}

func (t *tracer) bind(pattern ast.Expression, value []alias, f *frame) {
	if _, destructures := pattern.(ast.Pattern); destructures {
		value = t.property(value, "")
	}
	for _, target := range Targets(pattern) {
		if name, ok := target.(*ast.Identifier); ok {
			f.locals[name.Name.String()] = value
		}
	}
}

func (t *tracer) assign(n *ast.AssignExpression, f *frame) {
	_, variable := n.Left.(*ast.Identifier)
	if variable && t.depth > 0 && (n.Operator == token.COALESCE || n.Operator == token.LOGICAL_OR) {
		// `cached ??= make()` gives every caller the same value, whichever comes first.
		return
	}
	for _, target := range Targets(n.Left) {
		t.store(target, n, f)
	}
}

// store notes an assignment to a variable or a property.
func (t *tracer) store(target ast.Expression, at ast.Node, f *frame) {
	if object, key, ok := member(target); ok {
		t.write(t.aliases(object, f), key, at, f)
	} else if name, ok := target.(*ast.Identifier); ok {
		if binding := f.module.Bindings[name.Name.String()]; binding != nil {
			t.write([]alias{{binding: binding}}, "", at, f)
		} else if _, local := f.locals[name.Name.String()]; !local {
			t.write(f.self, "", at, f)
		}
	}
}

func (t *tracer) write(objects []alias, key string, at ast.Node, f *frame) {
	unit, from := t.unit, t.from
	for _, object := range objects {
		// A write inside a binding's own declaration is not a later change.
		if object.binding == nil || slices.Contains(object.binding.Units, unit) {
			continue
		}
		write := change{
			unit:     unit,
			target:   object.binding.key(),
			property: append(slices.Clip(object.path), key)[0],
			at:       func() diag.Span { return f.module.Span(at) },
			from:     func() diag.Span { return diag.Span{} },
		}
		if from != nil && (f.module != unit.Module || Start(at) < unit.Start || Start(at) >= unit.End) {
			write.from = func() diag.Span { return unit.Module.Span(from) }
		}
		t.changes = append(t.changes, write)
	}
}

// handOver notes `merge(shape, extra)`: a package's function, called for its effect on an object.
func (t *tracer) handOver(statement ast.Expression, f *frame) {
	call, ok := Unchained(statement).(*ast.CallExpression)
	if !ok || len(call.ArgumentList) < 2 || !slices.ContainsFunc(t.aliases(call.Callee, f), func(a alias) bool { return a.packaged }) {
		return
	}
	for _, object := range t.aliases(call.ArgumentList[0], f) {
		if object.binding == nil || len(object.path) > 0 {
			continue
		}
		switch object.binding.Initialiser().(type) {
		case *ast.ObjectLiteral, *ast.ArrayLiteral:
			t.write([]alias{object}, "", call, f)
		}
	}
}

func (t *tracer) call(n *ast.CallExpression, f *frame) {
	callees := t.aliases(n.Callee, f)
	var receiver []alias
	if object, method, ok := member(n.Callee); ok {
		receiver = t.aliases(object, f)
		if len(n.ArgumentList) > 0 && t.builtin(n, object, method, f) {
			return
		}
		if !slices.ContainsFunc(callees, func(a alias) bool { return a.function != nil }) {
			callees = t.methods(receiver, method)
			if callees == nil && slices.Contains(mutators, method) {
				t.write(receiver, "", n, f)
			}
		}
	}
	t.enter(n, callees, receiver, func(i int) []alias { return t.argument(n.ArgumentList, i, f) })
}

// builtin handles the calls of JavaScript and zod that alter or call an argument.
func (t *tracer) builtin(n *ast.CallExpression, object ast.Expression, method string, f *frame) bool {
	first := n.ArgumentList[0]
	switch owner := lastName(object); {
	case (owner == "Object" || owner == "Reflect") && slices.Contains(reflectors, method),
		owner == "globalRegistry" && (method == "add" || method == "remove"):
		t.write(t.aliases(first, f), "", n, f)
	case method == "register" && lastName(first) == "globalRegistry":
		t.write(t.aliases(object, f), "", n, f)
	case slices.Contains(iterators, method):
		for i := range n.ArgumentList {
			t.enter(n, t.argument(n.ArgumentList, i, f), nil, func(parameter int) []alias {
				if method == "reduce" && parameter == 0 {
					return t.argument(n.ArgumentList, 1, f)
				}
				return t.elements(object, f)
			})
		}
	default:
		return false
	}
	return true
}

func lastName(node ast.Node) string {
	if name, ok := node.(*ast.Identifier); ok {
		return name.Name.String()
	}
	_, key, _ := member(node)
	return key
}

func (t *tracer) argument(arguments []ast.Expression, i int, f *frame) []alias {
	if i >= len(arguments) {
		return nil
	}
	return t.aliases(arguments[i], f)
}

func (t *tracer) construct(n *ast.NewExpression, f *frame) {
	for _, class := range t.aliases(n.Callee, f) {
		if class.binding != nil && class.binding.Units[0].Kind == Class {
			constructors := functionsNamed(class.binding.Units[0], "constructor")
			t.enter(n, constructors, nil, func(i int) []alias { return t.argument(n.ArgumentList, i, f) })
		}
	}
}

// enter walks the body of each function among callees.
func (t *tracer) enter(call ast.Node, callees, receiver []alias, argument func(int) []alias) {
	for _, callee := range callees {
		if callee.function == nil || t.depth >= maxCallDepth || t.calls >= maxCalls {
			continue
		}
		inner := &frame{module: callee.frame.module, locals: map[string][]alias{}, self: receiver}
		for name, value := range callee.frame.locals {
			inner.locals[name] = value
		}
		if receiver == nil {
			inner.self = callee.frame.self
		}
		parameters, body := signature(callee.function)
		for i, parameter := range parameters.List {
			t.bind(parameter.Target, argument(i), inner)
		}
		t.bind(parameters.Rest, nil, inner)
		if t.depth == 0 {
			t.from = call
		}
		t.depth++
		t.calls++
		t.walk(body, inner)
		t.depth--
		if t.depth == 0 {
			t.from = nil
		}
	}
}

func signature(function ast.Node) (*ast.ParameterList, ast.Node) {
	if arrow, ok := function.(*ast.ArrowFunctionLiteral); ok {
		return arrow.ParameterList, arrow.Body
	}
	literal := function.(*ast.FunctionLiteral)
	return literal.ParameterList, literal.Body
}
