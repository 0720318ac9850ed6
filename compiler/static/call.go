package static

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

// call evaluates a call in a chain: of a static helper, of a method of a string or an array, or of one of
// the project's own functions.
func (e *evaluator) call(n *ast.CallExpression, at, whole place) (value *term, cut bool) {
	if helper := e.helper(at.module, n.Callee); helper != "" {
		return e.callHelper(helper, n, at), false
	}
	if e.opaqueCalls {
		return e.dynamic(at, "this calls a function"), false
	}
	var callee *term
	if member, ok := n.Callee.(*ast.DotExpression); ok && isMethod(member.Identifier.Name.String()) {
		name := member.Identifier.Name.String()
		receiver, cut := e.chain(at.module, member.Left, whole)
		if receiver == nil || cut {
			return receiver, cut
		}
		switch receiver.data.(type) {
		case string, []*slot:
			return e.callMethod(receiver, name, n, at), false
		}
		if callee = e.property(receiver, name, at); callee == nil {
			return nil, false
		}
	} else if callee, cut = e.callee(n, at); cut {
		return callee, true
	}
	if callee != nil {
		if function, ok := callee.data.(*closure); ok {
			return e.callFunction(function, n, at), false
		}
	}
	if e.exhausted {
		return nil, false
	}
	return e.dynamic(at, "this calls a function"), false
}

// callee evaluates what is being called. If that is not static, it drops the reasons, which often lie deep in a
// package, so that the error points at the call.
func (e *evaluator) callee(n *ast.CallExpression, at place) (value *term, cut bool) {
	before := len(e.problems)
	value, cut = e.chain(at.module, n.Callee, at)
	if value == nil && !e.exhausted {
		kept := slices.DeleteFunc(e.problems[before:], func(d diag.Diagnostic) bool { return d.Code == codeDynamicValue })
		e.problems = e.problems[:before+len(kept)]
	}
	return value, cut
}

// helpers are the functions whose calls are static. All but fromJsonSchema return their argument.
var helpers = []string{"defineConfig", "defineState", "fromJsonSchema", "defineAgentComponentContract", "observationContract", "actionContract"}

func (e *evaluator) callHelper(helper string, n *ast.CallExpression, at place) *term {
	if len(n.ArgumentList) != 1 {
		return e.dynamic(at, "%s takes one argument", helper)
	}
	argument := e.evaluate(at.module, n.ArgumentList[0])
	if argument == nil {
		return nil
	}
	if helper != "fromJsonSchema" {
		return &term{data: argument.data, helper: helper, at: argument.at}
	}
	wrapper := &record{}
	wrapper.set("~routec", filled(at, &term{data: "json-schema", at: at}))
	wrapper.set("schema", filled(at, argument))
	return &term{data: wrapper, helper: helper, at: at}
}

// helper is the static helper that a callee names, under any alias or re-export, or else empty.
func (e *evaluator) helper(m *esm.Module, callee ast.Expression) string {
	var target esm.Target
	switch n := callee.(type) {
	case *ast.Identifier:
		if e.frame.lookup(n.Name.String()) != nil {
			return ""
		}
		target, _ = e.scope.Lookup(m, n.Name.String())
	case *ast.DotExpression:
		object, ok := n.Left.(*ast.Identifier)
		if !ok || e.frame.lookup(object.Name.String()) != nil {
			return ""
		}
		namespace, _ := e.scope.Lookup(m, object.Name.String())
		if namespace.Namespace != nil {
			target, _ = e.scope.Export(namespace.Namespace, n.Identifier.Name.String())
		} else if namespace.Foreign != nil && namespace.Foreign.Name == "*" {
			target.Foreign = &esm.Foreign{Resolution: namespace.Foreign.Resolution, Name: n.Identifier.Name.String()}
		}
	}
	if foreign := target.Foreign; foreign != nil && foreign.Kind == imports.Supplied && slices.Contains(helpers, foreign.Name) {
		return foreign.Name
	}
	return ""
}
