package esm

import (
	"slices"

	"github.com/routec/routec/compiler/diag"
)

// Change is top-level code that alters a value after its declaration.
type Change struct {
	// Name is the binding that is altered, Declared where it is declared, and At the code that does it.
	Name         string
	At, Declared diag.Span
	// From is the top-level call that leads to At, when At is inside a function.
	From diag.Span
}

// Diagnostic words the change as a problem for what, such as "inputSchema".
func (c Change) Diagnostic(code diag.Code, what string) diag.Diagnostic {
	problem := diag.Errorf(code, c.At, "this changes `%s`, which %s is read from, but a build reads declarations and does not run statements", c.Name, what).
		WithNote(c.Declared, "`%s` is declared here", c.Name).
		WithHint("give `%s` its whole value where it is declared, or change a copy of it", c.Name)
	if c.From.Line > 0 {
		problem = problem.WithNote(c.From, "it runs when the module loads, through this call")
	}
	return problem
}

// bindingKey names a binding across scopes, which do not share their roots.
type bindingKey struct{ file, name string }

func (b *Binding) key() bindingKey { return bindingKey{b.Module.File, b.Name} }

// change is one write that a unit makes while its module loads.
type change struct {
	unit   *Unit
	target bindingKey
	// property is the first property on the way to what is written, if it is known.
	property string
	// at and from are lazy because nearly every change turns out not to matter.
	at, from func() diag.Span
}

// Changes finds the top-level code, in the modules read so far, that alters what the evaluated units
// depend on. Whoever evaluates only those units would miss its effect, and get a wrong value.
func (s *Scope) Changes(evaluated []*Unit) []Change {
	read := map[bindingKey]*Binding{}
	for _, unit := range evaluated {
		for _, name := range unit.Names {
			read[bindingKey{unit.Module.File, name}] = unit.Module.Bindings[name]
		}
	}
	writes := map[bindingKey][]change{}
	var order []bindingKey
	for _, m := range slices.Clone(s.order) {
		m.changesOnce.Do(func() { m.changes = s.fork(m).trace() })
		for _, write := range m.changes {
			if read[write.target] == nil {
				continue
			}
			if writes[write.target] == nil {
				order = append(order, write.target)
			}
			writes[write.target] = append(writes[write.target], write)
		}
	}
	var changes []Change
	for _, key := range order {
		binding := read[key]
		for _, write := range writes[key] {
			if s.matters(write, binding, evaluated) {
				declared := binding.Module.BindingSpan(binding.Name)
				changes = append(changes, Change{Name: binding.Name, At: write.at(), From: write.from(), Declared: declared})
				break
			}
		}
	}
	return changes
}

// fork is a scope for reading on behalf of m that leaves s as it is. Its results are shared between
// routes, so what it reads must not count as read by the route that happened to come first.
func (s *Scope) fork(m *Module) *Scope {
	return &Scope{Root: m, loader: s.loader, options: s.options, modules: map[string]*Module{m.File: m}}
}

// matters reports whether some evaluated unit could see the difference that a write makes.
func (s *Scope) matters(write change, binding *Binding, evaluated []*Unit) bool {
	ran := slices.Contains(evaluated, write.unit)
	mentioned := false
	for _, unit := range evaluated {
		if slices.Contains(binding.Units, unit) {
			continue
		}
		for _, use := range unit.Uses() {
			if target, _ := s.Lookup(unit.Module, use.Name); target.Binding != binding {
				continue
			}
			mentioned = true
			if !ran && sees(unit, use, write, binding) {
				return true
			}
		}
		// The write was evaluated. But units run on demand, so this one may have run on the wrong side of it.
		if ran && unit != write.unit && !isFunction(unit.Node) && s.reaches(unit, binding, write.unit, map[*Unit]bool{}) {
			return true
		}
	}
	// If no evaluated unit mentions the binding, it was read from outside, as an export.
	exported, _ := s.Export(s.Root, binding.Name)
	return !ran && (!mentioned || exported.Binding == binding)
}

func sees(unit *Unit, use Use, write change, binding *Binding) bool {
	if write.property == "" || use.Key == write.property {
		return true
	}
	if use.Key != "" {
		return false
	}
	// A label hung on a function or class, such as displayName, does not change what calling it gives.
	if own := binding.Units[0]; own.Kind == Class || isFunction(own.Node) {
		code := own.Module.Code[own.Start:own.End] + unit.Module.Code[unit.Start:unit.End]
		return write.property == "prototype" || indexWord(code, write.property) > 0
	}
	return true
}

// reaches reports whether a unit mentions a binding, itself or in the functions that it mentions.
func (s *Scope) reaches(unit *Unit, binding *Binding, except *Unit, seen map[*Unit]bool) bool {
	if seen[unit] || unit == except {
		return false
	}
	seen[unit] = true
	for _, use := range unit.Uses() {
		target, _ := s.Lookup(unit.Module, use.Name)
		if target.Binding == binding {
			return true
		}
		if target.Binding != nil && isFunction(target.Binding.Initialiser()) && s.reaches(target.Binding.Units[0], binding, except, seen) {
			return true
		}
	}
	return false
}
