package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/esm"
)

// identity works out a digest of some code and of the first-party declarations that it mentions, however
// indirectly. Nothing is run. A declaration is known by its outline and a package's export by its name,
// so neither the layout of the code, nor its names, nor the file that it is in makes a difference.
type identity struct {
	*session
	text strings.Builder
	// reached numbers the bindings, units and modules in the order in which they were met.
	reached map[any]int
	// pending has the work that is left, so that a long chain of declarations needs no deep stack.
	pending []func()
}

func (s *session) newIdentity() *identity {
	if s.reading == nil {
		s.reading = s.scope.Leaving(func(*esm.Module, imports.Module) bool { return true })
	}
	return &identity{session: s, reached: map[any]int{}}
}

// function is a function as the engine has it. The sandbox's side of this is in identity.ts.
type function struct {
	Text string
	// File is the package's module that made it, if that ran whole.
	File string
	// Scoped says that its free names are those of the module that the request names.
	Scoped bool
	// Captured lists the variables whose values the engine holds.
	Captured []string
}

// functionIdentity covers a function but for the values of the variables that it lists.
type functionIdentity struct {
	Digest    string   `json:"digest"`
	Variables []string `json:"variables"`
}

// withoutTopLevel removes a package's top-level variables from a function's Captured. Routes share an engine, so
// their values may come from another route.
func (e *engine) withoutTopLevel(request string) string {
	var f function
	_ = json.Unmarshal([]byte(request), &f) // The sandbox wrote it.
	held := e.held[f.File]
	if held == nil {
		return request
	}
	f.Captured = slices.DeleteFunc(f.Captured, func(name string) bool { return held.topLevel()[name] })
	request, _ = encoded(f) // Strings always encode.
	return request
}

func (s *session) identifyFunction(m *esm.Module, request string) functionIdentity {
	var f function
	_ = json.Unmarshal([]byte(request), &f) // The sandbox wrote it.
	id, variables := s.newIdentity(), []string{}
	outline := id.outline(f.Text, func() esm.Outline { return esm.OutlineOf(f.Text) })
	for _, name := range outline.Free {
		switch {
		case slices.Contains(f.Captured, name):
			variables = append(variables, name)
			id.write("captured")
		case f.Scoped:
			id.name(m, name, outline.Members[name])
		default:
			id.write(name)
		}
	}
	for _, specifier := range outline.Requests {
		if f.Scoped {
			id.request(m, specifier)
		}
	}
	return functionIdentity{id.finish(), variables}
}

func (s *session) identifyExport(m *esm.Module, name string) string {
	id := s.newIdentity()
	target, _ := id.reading.Export(m, name)
	id.target(target, nil)
	return id.finish()
}

func (id *identity) write(parts ...any) {
	fmt.Fprintf(&id.text, "%q\n", fmt.Sprintln(parts...))
}

// outline writes an outline, which is made once for each key.
func (id *identity) outline(key any, make func() esm.Outline) esm.Outline {
	known, ok := id.evaluator.outlines.Load(key)
	if !ok {
		outline := make()
		outline.Text = digest.Bytes([]byte(outline.Text))
		known, _ = id.evaluator.outlines.LoadOrStore(key, outline)
	}
	id.write(known.(esm.Outline).Text)
	return known.(esm.Outline)
}

// once writes a thing's number, and has it described later if it is new.
func (id *identity) once(thing any, describe func()) {
	if _, met := id.reached[thing]; !met {
		id.reached[thing] = len(id.reached)
		id.pending = append(id.pending, describe)
	}
	id.write("#", id.reached[thing])
}

func (id *identity) name(m *esm.Module, name string, members []string) {
	if target, _ := id.reading.Lookup(m, name); target != (esm.Target{}) {
		id.target(target, members)
	} else {
		id.write(name)
	}
}

func (id *identity) request(m *esm.Module, specifier string) {
	target, _ := id.reading.Import(m, specifier)
	id.target(target, nil)
}

func (id *identity) target(target esm.Target, members []string) {
	switch binding, foreign := target.Binding, target.Foreign; {
	case binding != nil && binding.Module.Package != nil:
		id.write(binding.Module.Package.Name, binding.Name)
	case binding != nil:
		id.once(binding, func() {
			for _, unit := range binding.Units {
				id.write(slices.Index(unit.Names, binding.Name))
				id.unit(unit)
			}
		})
	case target.Namespace != nil:
		id.namespace(target.Namespace, members)
	case foreign != nil && foreign.CommonJS != nil:
		id.write(foreign.Name)
		id.script(foreign.CommonJS)
	case foreign != nil:
		id.write(foreign.Specifier, foreign.Name)
	}
}

func (id *identity) unit(unit *esm.Unit) {
	outline := id.outline(placeOf(unit), unit.Outline)
	for _, name := range outline.Free {
		id.name(unit.Module, name, outline.Members[name])
	}
	for _, specifier := range outline.Requests {
		id.request(unit.Module, specifier)
	}
}

// namespace covers the members that are read, or all of them.
func (id *identity) namespace(m *esm.Module, members []string) {
	export := func(name string) {
		target, _ := id.reading.Export(m, name)
		id.write(name)
		id.target(target, nil)
	}
	for _, name := range members {
		export(name)
	}
	if members == nil {
		id.once(m, func() {
			for _, name := range id.reading.ExportNames(m) {
				export(name)
			}
		})
	}
}

// script covers the whole of a CommonJS module, and what it requires.
func (id *identity) script(m *esm.Module) {
	id.once(m, func() {
		outline := id.outline(place{m.Path, -1}, func() esm.Outline { return esm.OutlineOf("() => {\n" + m.Code + "}") })
		id.write(outline.Free)
		for _, specifier := range outline.Requests {
			id.request(m, specifier)
		}
	})
}

// finish adds the top-level statements that could alter what has been reached, and gives the digest.
func (id *identity) finish() string {
	for len(id.pending) > 0 {
		for i := 0; i < len(id.pending); i++ {
			id.pending[i]()
		}
		id.pending = nil
		for _, m := range id.reading.Modules() {
			for _, unit := range m.Units {
				_, met := id.reached[unit]
				if !met && unit.Names == nil && m.Package == nil && id.touches(unit, map[*esm.Unit]bool{}) {
					id.once(unit, func() { id.unit(unit) })
				}
			}
		}
	}
	return "sha256:" + digest.Bytes([]byte(id.text.String()))
}

// touches reports whether code, or a function that it mentions, mentions a variable that has been reached.
func (id *identity) touches(unit *esm.Unit, seen map[*esm.Unit]bool) bool {
	if seen[unit] {
		return false
	}
	seen[unit] = true
	return slices.ContainsFunc(unit.Uses(), func(use esm.Use) bool {
		target, _ := id.reading.Lookup(unit.Module, use.Name)
		if target.Namespace != nil && use.Key != "" {
			target, _ = id.reading.Export(target.Namespace, use.Key)
		}
		if target.Binding == nil {
			return false
		}
		switch first := target.Binding.Units[0]; first.Node.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			if first.Kind != esm.Let && first.Kind != esm.Var {
				return id.touches(first, seen)
			}
		}
		_, met := id.reached[target.Binding]
		return met
	})
}
