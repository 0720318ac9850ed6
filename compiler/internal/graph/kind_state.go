package graph

import (
	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
)

const codeStateNotShared diag.Code = "state-not-shared"

// checkState warns of a state that replicas would each keep apart, in a project that asks for a shared store.
func (b *builder) checkState() {
	for _, route := range b.graph.routesOf(convention.State) {
		if analysis := b.analyses[route.ID]; b.graph.Plugin.Store != "" && analysis != nil && analysis.Lifetime == "process" {
			b.report(diag.Warnf(codeStateNotShared, diag.InFile(route.Source), "the state's lifetime is 'process', so each replica keeps its own, and `store` does not hold it").
				WithHint("use 'workspace-durable' to share it, or a process provider for a replica's own cache"))
		}
	}
}
