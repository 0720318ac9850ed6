package contract

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
)

// Removing or shortening a provider, the state or the lineage is usually narrowing. But a guard may read them to
// decide, and let a call pass when they are missing or empty. In that case the change is widening.

// reliance records which routes decide whether a call may run (the deciders), and what they read to do so.
type reliance struct {
	// deciders holds the ids of the guards, of the routes that have guards of their own, and of the pinned routes.
	deciders map[string]bool
	// users maps each provider, and the state, to the first decider that it runs for.
	users map[string]string
	// provided holds the deciders that some provider runs for.
	provided map[string]bool
	// hurried holds what runs for a guard that fails open. If one of these times out, the call passes.
	hurried map[string]bool
	// inRequest says that some decider runs in a request, where it can read the lineage.
	inRequest bool
}

// relianceOf takes both sides of a comparison whole, before either is cut down to an earlier format.
func relianceOf(sides ...[]Capability) *reliance {
	r := &reliance{deciders: map[string]bool{}, users: map[string]string{}, provided: map[string]bool{}, hurried: map[string]bool{}}
	for _, side := range sides {
		for i := range side {
			if c := &side[i]; isGuard(c) || len(c.Guards) > 0 || c.Config["pin"] == true {
				r.deciders[c.ID] = true
			}
		}
	}
	for _, side := range sides {
		ambient := slices.DeleteFunc(slices.Clone(side), func(c Capability) bool { return !c.Kind.Spec().Ambient || isGuard(&c) })
		for i := range side {
			if c := &side[i]; (r.deciders[c.ID] || len(c.Middleware) > 0) && c.Kind.Spec().Callable {
				r.addUser(c, ambient)
			}
		}
	}
	return r
}

func (r *reliance) addUser(user *Capability, ambient []Capability) {
	r.inRequest = true
	wanted, listed := convention.Strings(user.Config, "providers")
	r.provided[user.ID] = r.provided[user.ID] || len(wanted) > 0
	for _, c := range ambient {
		if c.Kind == convention.Provider {
			if provider, _ := convention.ParseID(c.ID); listed && !slices.Contains(wanted, provider.Name) {
				continue
			}
			r.provided[user.ID] = true
		}
		if r.users[c.ID] == "" {
			r.users[c.ID] = user.ID
		}
		r.hurried[c.ID] = r.hurried[c.ID] || failsOpen(user)
	}
}

// decides reports whether putting other code in the capability's place may let more calls pass.
func (r *reliance) decides(id string) bool {
	return r.deciders[id] || r.users[id] != ""
}

// reliedOn turns the narrowing changes recorded so far into widening ones, if a guard may read this capability.
func (r *recorder) reliedOn() {
	user := r.reliance.users[r.id]
	for i := range r.changes {
		if change := &r.changes[i]; user != "" && change.Class == Narrowing {
			change.Class, change.Detail = Widening, change.Detail+" ("+user+" may decide by it)"
		}
	}
}
