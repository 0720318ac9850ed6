package esm

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"
	"github.com/grafana/sobek/token"
)

// startsStrict matches a file whose first statement makes it strict, or shows it to be an ES module.
var startsStrict = regexp.MustCompile(`^(?:\s+|(?://|#!).*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*(?:['"]use strict['"]|(?:import|export)[\s{*])`)

var sloppyByHash sync.Map

// NeedsSloppyMode reports whether a CommonJS module shows a sign that it would fail, or act otherwise, in
// strict mode. A false alarm costs nothing but the module's minification.
func NeedsSloppyMode(src []byte) bool {
	key := xxhash.Sum64(src)
	if known, ok := sloppyByHash.Load(key); ok {
		return known.(bool)
	}
	needs := !startsStrict.Match(src) && hasSloppySign(src)
	sloppyByHash.Store(key, needs)
	return needs
}

func hasSloppySign(src []byte) bool {
	if bytes.HasPrefix(src, []byte("#!")) {
		src = append([]byte("//"), src...)
	}
	program, err := parser.ParseFile(nil, "", "(function (exports, require, module, __filename, __dirname) {"+string(src)+"\n})", 0, parser.WithDisableSourceMaps)
	if err != nil {
		return false // an ES module, JSX, or a mistake that the bundler reports
	}
	w := &sloppyWalk{readOnly: map[slot]bool{}}
	w.walk(program.Body[0], &function{})
	return w.found || slices.ContainsFunc(w.written, w.isReadOnly) || slices.ContainsFunc(w.functions, (*function).needsSloppyMode)
}

// A sloppyWalk looks through the code that is not strict already.
type sloppyWalk struct {
	found     bool
	functions []*function
	// A write to a read-only property throws only in strict mode.
	written  []slot
	readOnly map[slot]bool
}

// A slot is a property of a variable. Either may be "*", for any.
type slot struct{ object, key string }

func (w *sloppyWalk) isReadOnly(s slot) bool {
	return w.readOnly[s] || w.readOnly[slot{s.object, "*"}] || w.readOnly[slot{"*", s.key}]
}

// holder names the variable, or `this`, whose property is meant.
func holder(node ast.Node) string {
	if _, ok := node.(*ast.ThisExpression); ok {
		return "this"
	}
	return variable(node)
}

// locks reports whether a node is a call of Object.freeze or its kin.
func locks(node ast.Node) bool {
	call, ok := node.(*ast.CallExpression)
	if !ok || len(call.ArgumentList) != 1 {
		return false
	}
	object, key, _ := member(call.Callee)
	return variable(object) == "Object" && (key == "freeze" || key == "seal" || key == "preventExtensions")
}

// A function is a scope. Its blocks count as part of it.
type function struct {
	outer *function
	// this is the function whose `this` and `arguments` it has: itself, unless it is an arrow.
	this                   *function
	declared               map[string]ast.Node
	parameters             []string
	assigned, called       []string
	renamed                []string
	usesThis, testsThis    bool
	usesArguments, unbound bool
	inner                  map[ast.Node]*function
}

func (f *function) lookUp(name string) (*function, ast.Node) {
	for ; f != nil; f = f.outer {
		if node, ok := f.declared[name]; ok {
			return f, node
		}
	}
	return nil, nil
}

func (f *function) needsSloppyMode() bool {
	for _, name := range f.assigned {
		// In sloppy mode, assigning to an undeclared name makes a global, and assigning to a parameter also changes
		// `arguments`.
		if owner, _ := f.lookUp(name); owner == nil || owner.usesArguments && slices.Contains(owner.parameters, name) {
			return true
		}
	}
	for _, name := range f.renamed {
		if owner, node := f.lookUp(name); owner != nil && owner.inner[node] != nil {
			return true
		}
	}
	for _, name := range f.called {
		if owner, node := f.lookUp(name); owner != nil && owner.inner[node].takesGlobal() {
			return true
		}
	}
	return f.unbound && f.takesGlobal()
}

// takesGlobal reports whether a function that is called on nothing uses the global object as its `this`.
func (f *function) takesGlobal() bool {
	return f != nil && f.usesThis && !f.testsThis
}

var reservedInStrictMode = []string{"implements", "interface", "let", "package", "private", "protected", "public", "static", "yield", "await"}

func (w *sloppyWalk) enter(node ast.Node, outer *function, parameters *ast.ParameterList) *function {
	f := &function{outer: outer, declared: map[string]ast.Node{}, inner: map[ast.Node]*function{}}
	f.this = f
	if outer.inner != nil {
		outer.inner[node] = f
	}
	w.functions = append(w.functions, f)
	patterns := []ast.Expression{parameters.Rest}
	for _, parameter := range parameters.List {
		patterns = append(patterns, parameter.Target)
	}
	for _, pattern := range patterns {
		for _, target := range Targets(pattern) {
			w.found = w.found || slices.Contains(f.parameters, variable(target))
			f.parameters = append(f.parameters, variable(target))
		}
		w.declare(f, pattern, nil)
	}
	return f
}

func (w *sloppyWalk) declare(f *function, pattern ast.Expression, value ast.Node) {
	for _, target := range Targets(pattern) {
		name := variable(target)
		w.found = w.found || name == "eval" || name == "arguments"
		if locks(value) {
			w.readOnly[slot{name, "*"}] = true
		}
		if f.declared[name] == nil {
			f.declared[name] = value
		}
	}
}

func (w *sloppyWalk) assign(f *function, pattern ast.Expression) {
	for _, target := range Targets(pattern) {
		object, key, isMember := member(target)
		switch {
		case !isMember:
			f.assigned = append(f.assigned, variable(target))
		case variable(object) == "arguments":
			w.found = true
		case key == "name" || key == "length":
			f.renamed = append(f.renamed, variable(object))
			fallthrough
		default:
			w.written = append(w.written, slot{cmp.Or(holder(object), "?"), key})
		}
	}
}

func (w *sloppyWalk) walk(root ast.Node, f *function) {
	Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FunctionLiteral:
			if !isStrict(n.Body) {
				inner := w.enter(n, f, n.ParameterList)
				if n.Name != nil {
					w.declare(inner, n.Name, nil)
				}
				Children(n, func(child ast.Node) { w.walk(child, inner) })
			}
			return false
		case *ast.ArrowFunctionLiteral:
			if body, _ := n.Body.(*ast.BlockStatement); !isStrict(body) {
				inner := w.enter(n, f, n.ParameterList)
				inner.this = f.this
				Children(n, func(child ast.Node) { w.walk(child, inner) })
			}
			return false
		case *ast.ClassLiteral:
			return false
		case *ast.CallExpression:
			w.call(n, f)
			return false
		}
		w.names(node, f)
		return w.signs(node, f) && !w.found
	})
}

// names records what a node declares or assigns.
func (w *sloppyWalk) names(node ast.Node, f *function) {
	switch n := node.(type) {
	case *ast.Binding:
		w.declare(f, n.Target, n.Initializer)
	case *ast.ForDeclaration:
		w.declare(f, n.Target, nil)
	case *ast.CatchStatement:
		w.declare(f, n.Parameter, nil)
	case *ast.FunctionDeclaration:
		w.declare(f, n.Function.Name, n.Function)
	case *ast.ClassDeclaration:
		w.declare(f, n.Class.Name, nil)
	case *ast.AssignExpression:
		w.assign(f, n.Left)
		if locks(n.Right) {
			w.readOnly[slot{variable(n.Left), "*"}] = true
		}
	case *ast.ForIntoExpression:
		w.assign(f, n.Expression)
	case *ast.UnaryExpression:
		if n.Operator == token.INCREMENT || n.Operator == token.DECREMENT || n.Operator == token.DELETE {
			w.assign(f, n.Operand)
		}
	}
}

// signs notes what strict mode forbids or changes, and reports whether to look inside the node.
func (w *sloppyWalk) signs(node ast.Node, f *function) bool {
	found := false
	switch n := node.(type) {
	case *ast.WithStatement:
		found = true
	case *ast.NumberLiteral:
		found = n.Kind != ast.NumberLiteralPlain
	case *ast.StringLiteral:
		found = n.Sloppy
	case *ast.UnaryExpression:
		found = n.Operator == token.DELETE && variable(n.Operand) != ""
	case *ast.IfStatement:
		found = declaresFunction(n.Consequent) || declaresFunction(n.Alternate)
	case *ast.LabelledStatement:
		found = declaresFunction(n.Statement)
	case *ast.Identifier:
		found = slices.Contains(reservedInStrictMode, n.Name.String())
		f.this.usesArguments = f.this.usesArguments || n.Name == "arguments"
	case *ast.ThisExpression:
		f.this.usesThis = true
	case *ast.BinaryExpression:
		if _, isThis := n.Left.(*ast.ThisExpression); isThis && n.Operator == token.INSTANCEOF {
			f.this.testsThis = true
		}
	case *ast.PropertyKeyed:
		if n.Kind == ast.PropertyKindGet {
			w.readOnly[slot{"*", literalKey(n.Key)}] = !n.Computed
		}
	case *ast.DotExpression:
		key, object := n.Identifier.Name, variable(n.Left)
		if object == "arguments" && key == "length" {
			return false
		}
		found = key == "callee" && object == "arguments" || key == "caller" && object != ""
	}
	w.found = w.found || found
	return true
}

func (w *sloppyWalk) call(n *ast.CallExpression, f *function) {
	Children(n, func(child ast.Node) { w.walk(child, f) })
	callee := n.Callee
	if object, key, ok := member(callee); ok && (key == "call" || key == "apply") && (len(n.ArgumentList) == 0 || isNothing(n.ArgumentList[0])) {
		callee = object
	} else if key == "defineProperty" && len(n.ArgumentList) == 3 && literalKey(n.ArgumentList[1]) != "" {
		w.readOnly[slot{holder(n.ArgumentList[0]), literalKey(n.ArgumentList[1])}] = true
	} else if locks(n) {
		w.readOnly[slot{holder(n.ArgumentList[0]), "*"}] = true
	}
	if inner := f.inner[callee]; inner != nil {
		inner.unbound = true
	} else if name := variable(callee); name != "" {
		// A direct eval declares variables in its caller.
		f.called, w.found = append(f.called, name), w.found || name == "eval"
	}
}

func variable(node ast.Node) string {
	if name, ok := node.(*ast.Identifier); ok && name != nil {
		return name.Name.String()
	}
	return ""
}

func isNothing(node ast.Node) bool {
	_, isNull := node.(*ast.NullLiteral)
	return isNull || variable(node) == "undefined"
}

func declaresFunction(statement ast.Statement) bool {
	_, ok := statement.(*ast.FunctionDeclaration)
	return ok
}

func isStrict(body *ast.BlockStatement) bool {
	if body == nil || len(body.List) == 0 {
		return false
	}
	first, ok := body.List[0].(*ast.ExpressionStatement)
	return ok && literalKey(first.Expression) == "use strict"
}
