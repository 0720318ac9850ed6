package contract

import (
	"slices"

	"github.com/routec/routec/compiler/internal/contract/schemadiff"
)

// middleware compares what runs around a route. Every change widens: middleware may refuse a call, and it may
// also answer one that the route's own guards, or the middleware inside it, would have refused.
func (r *recorder) middleware(was, now []string) {
	r.set("middleware", was, now, Widening, Widening)
	if before, after := without(was, without(was, now)), without(now, without(now, was)); !slices.Equal(before, after) {
		r.add(Widening, "middleware", "reordered: "+schemadiff.Transition(before, after))
	}
}

func middlewareNote(c *Capability) string {
	if len(c.Middleware) == 0 {
		return ""
	}
	return "; inside " + showAll(c.Middleware)
}

// goesWithItsRoutes reports whether id is of middleware whose routes are all gone, so that its own removal
// leaves nothing unguarded.
func goesWithItsRoutes(id string, olds, news map[string]*Capability) bool {
	wrapped := false
	for _, c := range olds {
		if slices.Contains(c.Middleware, id) {
			if news[c.ID] != nil {
				return false
			}
			wrapped = true
		}
	}
	return wrapped
}
