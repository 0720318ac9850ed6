package graph

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/reach"
)

const codeContradictedHint diag.Code = "contradicted-hint"

// addReach gives each route its own reach, and that of the middleware, the providers and the state that run in its calls.
func (b *builder) addReach() {
	ambient := b.graph.routesOf(convention.Middleware, convention.Provider, convention.State)
	for i := range b.graph.Routes {
		route := &b.graph.Routes[i]
		analysis := b.analyses[route.ID]
		if analysis == nil {
			continue
		}
		b.checkHints(route, analysis.Reach)
		uses := slices.Clone(analysis.Reach)
		if route.Kind.Spec().Callable {
			for _, other := range neededBy([]*Route{route}, ambient) {
				for _, use := range b.analyses[other.ID].Reach {
					use.Provider = other.ID
					uses = append(uses, use)
				}
			}
		}
		route.Uses = reach.Merge(uses)
		route.Reach = reach.Of(route.Uses)
	}
}

// promises lists the annotations that rule out a power.
var promises = []struct {
	hint  string
	value bool
	power contract.Power
}{{"readOnlyHint", true, contract.Write}, {"openWorldHint", false, contract.Network}}

// checkHints warns only of the route's own first-party code. A package or a provider may well keep a cache or a log.
func (b *builder) checkHints(route *Route, uses []reach.Use) {
	annotations, _ := route.Config["annotations"].(map[string]any)
	for _, promise := range promises {
		for _, use := range uses {
			if annotations[promise.hint] != promise.value || use.Power != promise.power || use.Origin != contract.FirstParty || use.Unsure {
				continue
			}
			last := use.Chain[len(use.Chain)-1]
			b.report(diag.Warnf(codeContradictedHint, last.At, "%s says `%s: %t`, and %s: this %s", route.ID, promise.hint, promise.value, use.Access, last.What).
				About(diag.Subject{Route: route.ID}).
				WithNote(b.at(route, "annotations"), "the annotation is here").
				WithHint("correct the annotation, since hosts decide by it what to ask the user, or move this code to another tool"))
		}
	}
}
