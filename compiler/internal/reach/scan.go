package reach

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

// A mode is what becomes of an expression's value.
type mode bool

const (
	// used is the rule: the value is called, or goes where it is not followed.
	used mode = false
	// peeked values are only tested, compared, or put where they are followed.
	peeked mode = true
)

// scanner fills in one unit after another.
type scanner struct {
	*variables
	unit *unit
	span func(ast.Node) diag.Span
	// exported is the one assignment to module.exports whose value the importers follow.
	exported *ast.AssignExpression
	// namesAddon says that the module has the name of a native addon in a string.
	namesAddon bool

	needed map[*variable]bool
	asked  map[ask]bool
}

func (s *scanner) scan(source *esm.Unit, into *unit) {
	s.unit, s.needed, s.asked = into, map[*variable]bool{}, map[ask]bool{}
	if target, initial, ok := declarator(source); ok {
		s.assign(target, initial)
	} else {
		s.visit(source.Node, peeked)
	}
}

// note records what happens to some values at a node.
func (s *scanner) note(at ast.Node, values []value, how mode) {
	for _, v := range values {
		if wanted := (ask{value: v, how: how}); !s.asked[wanted] && !isFunctionMethod(v) {
			s.asked[wanted] = true
			if v.ofNode {
				s.find(at, judge(v, how == peeked))
			} else {
				s.unit.asks = append(s.unit.asks, wanted)
			}
		}
	}
}

func (s *scanner) find(at ast.Node, found []finding) {
	for _, f := range found {
		f.at = s.span(at)
		s.unit.findings = append(s.unit.findings, f)
	}
}

func (s *scanner) visit(node ast.Node, how mode) {
	switch n := esm.Unchained(node).(type) {
	case nil, *ast.BranchStatement:
	case *ast.Identifier:
		if declared := s.variable(n); declared != nil && len(declared.units) > 0 && !s.needed[declared] {
			s.needed[declared] = true
			s.unit.needs = append(s.unit.needs, declared.units...)
		}
		// Testing one of Node's values was already recorded where it was assigned to the variable.
		s.note(n, slices.DeleteFunc(slices.Clone(s.values(n)), func(v value) bool { return v.ofNode && how == peeked }), how)
	case *ast.DotExpression:
		s.note(n, s.values(n), how)
		s.oddMember(n)
		s.visit(n.Left, peeked)
	case *ast.BracketExpression:
		s.note(n, s.values(n), how)
		s.visit(n.Left, peeked)
		s.visit(n.Member, used)
	case *ast.CallExpression:
		s.call(n, how)
	case *ast.NewExpression:
		s.note(n, s.values(n), how)
		s.children(n, mode(s.makesGetter(n.Callee, n.ArgumentList)))
	case *ast.AwaitExpression:
		if call := importCall(n.Argument); call != nil {
			s.lazyImport(call, how)
		} else {
			s.visit(n.Argument, how)
		}
	case *ast.AssignExpression:
		if n == s.exported {
			s.visit(n.Right, peeked)
			return
		}
		s.assign(n.Left, n.Right)
		s.note(n, s.values(n), how)
	case *ast.Binding:
		s.assign(n.Target, n.Initializer)
	case *ast.BinaryExpression:
		s.binary(n, how)
	case *ast.ConditionalExpression:
		s.visit(n.Test, peeked)
		s.visit(n.Consequent, how)
		s.visit(n.Alternate, how)
	case *ast.SequenceExpression:
		for i, part := range n.Sequence {
			s.visit(part, how || i < len(n.Sequence)-1)
		}
	case *ast.UnaryExpression, *ast.ExpressionStatement, *ast.IfStatement, *ast.WhileStatement:
		s.children(n, peeked)
	case *ast.LabelledStatement:
		s.visit(n.Statement, peeked)
	case *ast.WithStatement:
		s.find(n.Object, findings(dynamic, "has a with statement", true))
		s.children(n, used)
	case *ast.StringLiteral:
		s.namesAddon = s.namesAddon || strings.HasSuffix(n.Value.String(), ".node")
	case *ast.TemplateLiteral:
		s.namesAddon = s.namesAddon || strings.HasSuffix(n.Elements[len(n.Elements)-1].Literal, ".node")
		s.children(n, used)
	default:
		s.children(n, used)
	}
}

func (s *scanner) children(node ast.Node, how mode) {
	esm.Children(node, func(child ast.Node) { s.visit(child, how) })
}

// assign follows a value into variables. Anywhere else, such as in a property, it counts as used.
func (s *scanner) assign(target, source ast.Expression) {
	s.target(target)
	if source == nil {
		return
	}
	s.visit(source, peeked)
	s.distribute(target, s.values(source), func(part ast.Expression, values []value) {
		name, ok := part.(*ast.Identifier)
		followed := ok && s.variable(name) != nil && !s.variable(name).full
		s.note(source, values, mode(followed))
	})
}

// target visits what a pattern computes: its keys, its defaults, and the objects whose members it sets.
func (s *scanner) target(node ast.Node) {
	switch n := node.(type) {
	case *ast.ObjectPattern, *ast.ArrayPattern:
		esm.Children(n, s.target)
	case *ast.PropertyShort:
		s.assign(&n.Name, n.Initializer)
	case *ast.PropertyKeyed:
		s.visit(n.Key, used)
		s.target(n.Value)
	case *ast.Identifier:
	default:
		s.visit(node, peeked)
	}
}

func (s *scanner) binary(n *ast.BinaryExpression, how mode) {
	left, right := peeked, peeked
	switch {
	case n.Operator == token.LOGICAL_AND:
		right = how
	case isEither(n.Operator):
		left, right = how, how
	case n.Operator == token.IN:
		s.note(n, membersOf(s.values(n.Right), s.key(n.Left)), peeked)
	}
	s.visit(n.Left, left)
	s.visit(n.Right, right)
}

func (s *scanner) lazyImport(call *ast.CallExpression, how mode) {
	if modules := s.loaded(call, imports.Dynamic); modules != nil {
		s.note(call, modules, how)
	} else {
		s.computedLoad(call)
	}
	for _, argument := range call.ArgumentList {
		s.visit(argument, used)
	}
}

func (s *scanner) computedLoad(call *ast.CallExpression) {
	s.unit.computes = true
	s.find(call, findings(dynamic, "loads a module by a computed name", false))
}

func (s *scanner) call(call *ast.CallExpression, how mode) {
	if importCall(call) != nil {
		s.lazyImport(call, used) // A promise is not followed.
		return
	}
	for _, callee := range s.values(call.Callee) {
		switch {
		case s.understood(callee, call) != nil:
		case callee.is(requireRoot, ""):
			s.computedLoad(call)
		case callee.is("node:fs", "open"), callee.is("node:fs", "openSync"):
			s.note(call.Callee, membersOf([]value{nodeValue("node:fs")}, s.wayOfOpening(call)), used)
		case callee.root == "node:fs" && s.readsWithFlags(callee, call):
			s.note(call.Callee, membersOf([]value{nodeValue("node:fs")}, opensToWrite), used)
		case callee.depth > 0 && callee.keys[callee.depth-1] == "binding" && len(call.ArgumentList) == 1:
			// The argument goes along as a key, since process may come from another module.
			s.note(call.Callee, membersOf([]value{callee}, s.key(call.ArgumentList[0])), used)
		case isFunctionMethod(callee):
			s.note(call.Callee, global("Function"), used)
		default:
			s.note(call.Callee, []value{callee}, used)
		}
	}
	s.note(call, s.values(call), how)
	s.visit(call.Callee, peeked)
	for i, argument := range call.ArgumentList {
		switch parameter := s.parameters[argument]; {
		case parameter != nil:
			s.assign(parameter, argument)
		case i == 0 && (isGetNative(call) || s.bindsToItsOwner(call)):
			s.visit(argument, peeked)
		case i == 0 && isInterop(call):
			s.visit(argument, peeked)
			s.note(argument, slices.DeleteFunc(slices.Clone(s.values(argument)), func(v value) bool { return v.ofNode }), used)
		case i == 0 && seesShapeOnly(call.Callee):
			s.visit(argument, peeked)
			s.note(argument, membersOf(s.values(argument), shapeKey), used)
		default:
			s.visit(argument, used)
		}
	}
}

// wayOfOpening reads the flags of a call of open().
func (s *scanner) wayOfOpening(call *ast.CallExpression) string {
	spreads := slices.ContainsFunc(call.ArgumentList, func(argument ast.Expression) bool {
		_, spread := argument.(*ast.SpreadElement)
		return spread
	})
	switch flags, fixed := s.argument(call, 1); {
	case spreads:
	case len(call.ArgumentList) == 1, flags == "r", flags == "rs":
		return opensToRead
	case fixed:
		return opensToWrite
	}
	return "open"
}

// readsWithFlags recognises readFile(path, { flag: 'a+' }) and its like, which may create or empty the file.
func (s *scanner) readsWithFlags(callee value, call *ast.CallExpression) bool {
	if !slices.Contains([]string{"readFile", "readFileSync", "createReadStream"}, callee.keys[0]) || len(call.ArgumentList) < 2 {
		return false
	}
	options, ok := call.ArgumentList[1].(*ast.ObjectLiteral)
	return ok && slices.ContainsFunc(options.Value, func(property ast.Property) bool {
		var name, flags string
		switch p := property.(type) {
		case *ast.PropertyShort:
			name, flags = p.Name.Name.String(), s.key(&p.Name)
		case *ast.PropertyKeyed:
			name, flags = s.key(p.Key), s.key(p.Value)
		}
		return (name == "flag" || name == "flags") && flags != "r" && flags != "rs"
	})
}

// bindsToItsOwner recognises fetch.bind(globalThis) and fs.stat.call(fs), which give the object to Node's own function.
func (s *scanner) bindsToItsOwner(call *ast.CallExpression) bool {
	dot, ok := esm.Unchained(call.Callee).(*ast.DotExpression)
	if !ok || !slices.Contains([]string{"apply", "bind", "call"}, lastName(dot)) {
		return false
	}
	// A variable or a choice may also hold a function that is not Node's.
	switch function := esm.Unchained(dot.Left).(type) {
	case *ast.DotExpression:
	case *ast.Identifier:
		if s.variable(function) != nil {
			return false
		}
	default:
		return false
	}
	functions, owners := s.values(dot.Left), s.values(call.ArgumentList[0])
	return len(functions) == 1 && len(owners) == 1 && functions[0].ofNode && functions[0].depth == 1 && owners[0].is(functions[0].root, "")
}

// seesShapeOnly recognises the functions that take none of the values out of their first argument.
func seesShapeOnly(callee ast.Expression) bool {
	switch methodName(callee) {
	case "toString.call", "hasOwnProperty.call", "Object.hasOwn", "Object.keys", "Object.assign", "Object.defineProperty":
		return true
	}
	return false
}

// oddMember finds the powers that are members of a value which is not followed.
func (s *scanner) oddMember(n *ast.DotExpression) {
	switch lastName(n) {
	case "loadExtension":
		s.find(n, findings(native, "loads an extension of SQLite", false))
	case "constructor":
		object := n.Left
		if call, ok := object.(*ast.CallExpression); ok && lastName(call.Callee) == "getPrototypeOf" && len(call.ArgumentList) == 1 {
			object = call.ArgumentList[0]
		}
		if isFunction(object) || lastName(object) == "constructor" {
			s.find(n, findings(dynamic, "takes the constructor of a function", true))
		}
	}
}

func isFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}
