package gazelle_ext

// cycleSearch is a module's state in Tarjan's search for strongly connected
// components.
type cycleSearch struct {
	index, lowest int // from 1; 0 until the search gets there
	onStack       bool
}

// cycles groups modules so that those which import each other, however
// indirectly, are together. Most groups hold one module. Modules that a
// hand-written rule owns join no group.
func cycles(modules []*module) [][]*module {
	var groups [][]*module
	var stack []*module
	count := 0
	var visit func(m *module)
	visit = func(m *module) {
		count++
		m.index, m.lowest, m.onStack = count, count, true
		bottom := len(stack)
		stack = append(stack, m)
		for _, e := range m.edges {
			switch {
			case len(e.to.owners) > 0 && e.to.route == nil:
			case e.to.index == 0:
				visit(e.to)
				m.lowest = min(m.lowest, e.to.lowest)
			case e.to.onStack:
				m.lowest = min(m.lowest, e.to.index)
			}
		}
		if m.lowest < m.index {
			return
		}
		group := append([]*module(nil), stack[bottom:]...)
		stack = stack[:bottom]
		for _, member := range group {
			member.onStack = false
		}
		groups = append(groups, group)
	}
	for _, m := range modules {
		if m.index == 0 && (len(m.owners) == 0 || m.route != nil) {
			visit(m)
		}
	}
	return groups
}
