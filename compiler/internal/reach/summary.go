package reach

import (
	"maps"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"
	"github.com/grafana/sobek/token"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

// A summary is all that a search needs of one module. It depends on the module's text alone, and keeps no syntax tree.
type summary struct {
	units   []unit
	exports map[string]export
	// names lists the exports in order.
	names []string
	// stars and requests are the specifiers of `export *`, and of every static import.
	stars, requests []string
	// commonJS modules have one export at most, under no name: what they assign to module.exports.
	commonJS bool
}

// A unit is one top-level declaration or statement.
type unit struct {
	// inert units count only if a unit that counts needs them. The others run when the module loads.
	inert    bool
	needs    []int
	asks     []ask
	findings []finding
	// computes says that it loads a module by a computed name.
	computes bool
}

// An ask is a use of another module.
type ask struct {
	value
	how mode
	// idle marks the import statement itself, apart from any use of its names. It is skipped for a module with no side
	// effects.
	idle bool
}

// An export is declared by some units, and may pass on values from elsewhere.
type export struct {
	units  []int
	values []value
	at     diag.Span
}

// unread stands for a module that could not be parsed.
func unread(file imports.Module) *summary {
	found := findings(dynamic, "has code that routec cannot read", true)
	found[0].at = diag.InFile(file.Path)
	return &summary{units: []unit{{findings: found}}, commonJS: true}
}

func summarise(m *esm.Module) *summary {
	units, span := m.Units, m.Span
	if m.CommonJS {
		if units = m.Statements(); units == nil {
			if units, span = asFunction(m); units == nil {
				return unread(m.Module)
			}
		}
	}
	s := &scanner{variables: newVariables(m, units), span: span}
	sum := &summary{units: make([]unit, len(units)), exports: map[string]export{}, stars: m.Stars, requests: m.Requests, commonJS: m.CommonJS}
	if s.exported = soleExport(m, units); s.exported != nil {
		sum.addExport("", export{values: s.values(s.exported.Right)}, func() diag.Span { return span(s.exported) })
	}
	for i, source := range units {
		sum.units[i].inert = s.isInert(source, m.Code)
		s.scan(source, &sum.units[i])
	}
	for i := range sum.units {
		if u := &sum.units[i]; u.computes && s.namesAddon {
			found := findings(native, "loads a module by a computed name, and names a native addon", true)
			found[0].at = u.findings[slices.IndexFunc(u.findings, func(f finding) bool { return f.Power == dynamic[0] })].at
			u.findings = append(u.findings, found...)
		}
	}
	for name, reference := range m.Exports {
		var exported export
		if reference.Specifier != "" {
			exported.values = imported(reference)
		} else if declared := s.top.find(reference.Name); declared != nil {
			exported.units, exported.values = declared.units, declared.values
		}
		sum.addExport(name, exported, func() diag.Span { return m.ExportSpan(name) })
	}
	sum.names = slices.Sorted(maps.Keys(sum.exports))
	return sum
}

// addExport calls at only if the place may be shown, because the first call has to read the source map.
func (s *summary) addExport(name string, exported export, at func() diag.Span) {
	if slices.ContainsFunc(exported.values, func(v value) bool { return v.ofNode }) {
		exported.at = at()
	}
	s.exports[name] = exported
}

// asFunction reads CommonJS that parses only as the body of a function, as Node runs it: it may return early.
func asFunction(m *esm.Module) ([]*esm.Unit, func(ast.Node) diag.Span) {
	const head = "(function () {"
	program, err := parser.ParseFile(nil, m.Path, head+m.Code+"\n})", 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, nil
	}
	return []*esm.Unit{{Kind: esm.Statement, Node: program.Body[0]}},
		func(node ast.Node) diag.Span { return m.SpanAt(max(esm.Start(node)-len(head), 0)) }
}

// soleExport finds `module.exports = …` in a module that has no other way to its exports.
func soleExport(m *esm.Module, units []*esm.Unit) *ast.AssignExpression {
	if !m.CommonJS || strings.Count(m.Code, "exports") != 1 {
		return nil
	}
	for _, unit := range units {
		if statement, ok := unit.Node.(*ast.ExpressionStatement); ok {
			if assignment, ok := statement.Expression.(*ast.AssignExpression); ok && assignment.Operator == token.ASSIGN {
				if dot, ok := assignment.Left.(*ast.DotExpression); ok && lastName(dot.Left) == moduleRoot && lastName(dot) == "exports" {
					return assignment
				}
			}
		}
	}
	return nil
}
