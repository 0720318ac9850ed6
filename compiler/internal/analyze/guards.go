package analyze

import (
	"regexp"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/esm"
)

// guardText matches the ways in which code asks whether it runs in Node or in a page.
var guardText = func() *regexp.Regexp {
	names := "(" + strings.Join(nodeOnly, "|") + "|window|document)"
	return regexp.MustCompile(`\btypeof\s+` + names + `\b|\bglobalThis\??\.` + names + `\b|['"]` + names + `['"]\s+in\s`)
}()

// mention is a name of one of Node's globals in a module's code.
type mention struct {
	name string
	at   diag.Span
	// deferred says that it is in a function or a class, and caught that it is in a `try`.
	deferred, caught bool
}

// guardWalk collects a module's mentions, and passes over the code that a guard covers.
type guardWalk struct {
	scope *esm.Scope
	tests map[*esm.Unit]bool
	// flags holds the local variables that keep the result of such a test.
	flags    map[string]bool
	mentions []mention
}

func unguardedGlobals(scope *esm.Scope) []mention {
	w := &guardWalk{scope: scope, tests: map[*esm.Unit]bool{}, flags: map[string]bool{}}
	for _, unit := range scope.Root.Units {
		clear(w.flags)
		w.walk(unit.Node, mention{})
	}
	return w.mentions
}

func (w *guardWalk) walk(root ast.Node, within mention) {
	esm.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Identifier:
			if within.name = n.Name.String(); slices.Contains(nodeOnly, within.name) {
				within.at = w.scope.Root.Span(n)
				w.mentions = append(w.mentions, within)
			}
		case *ast.Binding:
			if name := nameOf(n.Target); name != "" && n.Initializer != nil && w.asks(w.scope.Root, n.Initializer) {
				w.flags[name] = true
			}
		case *ast.DotExpression:
			return n.Identifier.Name != "NODE_ENV"
		case *ast.UnaryExpression:
			_, isName := n.Operand.(*ast.Identifier)
			return n.Operator != token.TYPEOF || !isName
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
			if !within.deferred {
				w.walk(node, mention{deferred: true, caught: within.caught})
				return false
			}
		case *ast.TryStatement:
			if !within.caught && n.Catch != nil {
				w.walk(node, mention{deferred: within.deferred, caught: true})
				return false
			}
		case *ast.BlockStatement:
			// A guard that returns or throws covers the rest of its block.
			for _, statement := range n.List {
				if w.isGuard(statement) && leaves(statement) {
					break
				}
				w.walk(statement, within)
			}
			return false
		}
		return !w.isGuard(node)
	})
}

func leaves(statement ast.Node) (found bool) {
	esm.Inspect(statement, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.ReturnStatement, *ast.ThrowStatement, *ast.BranchStatement:
			found = true
		}
		return !found
	})
	return found
}

// isGuard reports whether a node chooses what to run by where it runs.
func (w *guardWalk) isGuard(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.IfStatement:
		return w.asks(w.scope.Root, n.Test)
	case *ast.ConditionalExpression:
		return w.asks(w.scope.Root, n.Test)
	case *ast.BinaryExpression:
		return slices.Contains([]token.Token{token.LOGICAL_AND, token.LOGICAL_OR, token.COALESCE}, n.Operator) && w.asks(w.scope.Root, n.Left)
	}
	return false
}

// asks reports whether a condition tests the platform, itself or through a top-level name such as `isNode`.
func (w *guardWalk) asks(m *esm.Module, condition ast.Node) (found bool) {
	esm.Inspect(condition, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.UnaryExpression:
			found = found || n.Operator == token.TYPEOF && guardText.MatchString("typeof "+nameOf(n.Operand))
		case *ast.DotExpression:
			found = found || guardText.MatchString(nameOf(n.Left)+"."+n.Identifier.Name.String())
		case *ast.BinaryExpression:
			key, isText := n.Left.(*ast.StringLiteral)
			found = found || n.Operator == token.IN && isText && guardText.MatchString(key.Literal+" in ")
		case *ast.Identifier:
			target, _ := w.scope.Lookup(m, n.Name.String())
			found = found || w.flags[n.Name.String()] || target.Binding != nil && w.unitAsks(target.Binding.Units[0])
		}
		return !found
	})
	return found
}

func (w *guardWalk) unitAsks(unit *esm.Unit) bool {
	if _, seen := w.tests[unit]; !seen {
		w.tests[unit] = false // It may mention itself.
		w.tests[unit] = w.asks(unit.Module, unit.Node)
	}
	return w.tests[unit]
}

func nameOf(node ast.Node) string {
	if name, ok := node.(*ast.Identifier); ok {
		return name.Name.String()
	}
	return ""
}
