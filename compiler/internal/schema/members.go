package schema

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/esm"
)

// The engine says "not a function" with no name. This file finds the name from the place of the throw.

// lack is the expression behind a TypeError: it was called but is not a function, or had a member read but has none.
type lack struct {
	module *esm.Module
	node   ast.Node
	called bool
}

// lackAt finds the expression that a TypeError is about, if it is a name or a member.
func (s *session) lackAt(message, stack string) (found lack, ok bool) {
	found.called = strings.HasSuffix(message, "not a function")
	frame := evaluatedFrame.FindStringSubmatch(stack)
	if frame == nil || !strings.HasPrefix(message, "TypeError") || !found.called && !strings.HasSuffix(message, "of undefined") {
		return lack{}, false
	}
	var offset int
	if found.module, offset = s.placeOfFrame(frame); found.module == nil || found.module.Package != nil {
		return lack{}, false
	}
	for _, unit := range found.module.Units {
		if offset < unit.Start || offset >= unit.End {
			continue
		}
		esm.Inspect(unit.Node, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.CallExpression:
				if found.called && isAt(n.Callee, offset) {
					found.node = esm.Unchained(n.Callee)
				}
			case *ast.DotExpression:
				if !found.called && isAt(n, offset) {
					found.node = esm.Unchained(n.Left)
				}
			}
			return found.node == nil
		})
	}
	return found, lastName(found.node) != nil
}

// lastName is a name itself, or the member's name in `a.b`.
func lastName(node ast.Node) *ast.Identifier {
	switch n := esm.Unchained(node).(type) {
	case *ast.Identifier:
		return n
	case *ast.DotExpression:
		return &n.Identifier
	}
	return nil
}

// isAt reports whether an offset touches the last name of an expression.
func isAt(node ast.Node, offset int) bool {
	name := lastName(node)
	return name != nil && int(name.Idx0())-2 <= offset && offset <= int(name.Idx1())-1
}

// ownerCode is the code of `a` in `a.b`, or "".
func (l lack) ownerCode() string {
	member, isMember := l.node.(*ast.DotExpression)
	if !isMember {
		return ""
	}
	return strings.TrimRight(l.module.Code[esm.Start(member):int(member.Identifier.Idx)-1], "?. \n")
}

// owner tells the sandbox which expression's members to list. failure is a message, a line break and a stack.
func (s *session) owner(failure string) any {
	message, stack, _ := strings.Cut(failure, "\n")
	found, ok := s.lackAt(message, stack)
	if !ok || found.ownerCode() == "" {
		return nil
	}
	return map[string]any{"module": s.modules.of(found.module), "code": found.ownerCode()}
}

// nameLack rewords a schema's throw to name what was missing, and the nearest of the members that there are.
func (s *session) nameLack(problem diag.Diagnostic, export string, failure answer) diag.Diagnostic {
	found, ok := s.lackAt(failure.Message, failure.Stack)
	if !ok {
		return problem
	}
	identifier := lastName(found.node)
	name, owner := identifier.Name.String(), ""
	if code := found.ownerCode(); code != "" && len(code) <= 40 && !strings.Contains(code, "\n") {
		owner = code + "."
	}
	fault := "undefined"
	if found.called {
		fault = "not a function"
	}
	problem.Span = found.module.Span(identifier)
	problem.Message = "evaluating `" + export + "` threw TypeError: `" + owner + name + "` is " + fault
	if slices.Contains(failure.Members, name) {
		return problem
	}
	if nearest, near := diag.Nearest(name, failure.Members); near {
		return problem.WithHint("did you mean `%s%s`?", owner, nearest)
	}
	return problem.WithHint("check the name, and that the installed release has it; a member that a top-level statement adds is not there in a build")
}
