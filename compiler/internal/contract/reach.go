package contract

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/contract/schemadiff"
)

// Power is one kind of thing that code can do outside its own memory.
type Power string

// The powers.
const (
	Read    Power = "read"
	Write   Power = "write"
	Network Power = "network"
	Process Power = "process"
	Env     Power = "env"
	Native  Power = "native"
	// Dynamic is code, or a module, that is chosen at run time or was not understood. It may do anything.
	Dynamic Power = "dynamic"
)

// Powers lists them in the order in which they are shown.
var Powers = []Power{Read, Write, Network, Process, Env, Native, Dynamic}

const (
	// FirstParty is the origin of what the project's own code does. No npm package can have this name.
	FirstParty = "first-party code"
	// AnyVariable stands for the environment as a whole, and for a variable whose name is computed.
	AnyVariable = "*"
)

// Reach is what a route's code can do. Each list holds origins in order: FirstParty, or the name of the npm
// package that first-party code imports. It has no lines and no versions, so it changes only with what is reached.
type Reach struct {
	Read    []string `json:"read,omitempty"`
	Write   []string `json:"write,omitempty"`
	Network []string `json:"network,omitempty"`
	Process []string `json:"process,omitempty"`
	// Env maps each variable, or AnyVariable, to its origins.
	Env     map[string][]string `json:"env,omitempty"`
	Native  []string            `json:"native,omitempty"`
	Dynamic []string            `json:"dynamic,omitempty"`
}

// Access is a power, with its variable if it is Env.
type Access struct {
	Power    Power  `json:"power"`
	Variable string `json:"variable,omitempty"`
}

// Compare orders by Powers, and then by variable.
func (a Access) Compare(b Access) int {
	return cmp.Or(slices.Index(Powers, a.Power)-slices.Index(Powers, b.Power), cmp.Compare(a.Variable, b.Variable))
}

var phrases = map[Power]string{
	Read: "reads files", Write: "writes files", Network: "uses the network", Process: "starts processes",
	Native: "loads native code", Dynamic: "runs code chosen at run time",
}

// String completes a sentence about a route, as in "starts processes".
func (a Access) String() string {
	switch {
	case a.Power != Env:
		return phrases[a.Power]
	case a.Variable == AnyVariable:
		return "reads any environment variable"
	}
	return "reads the environment variable " + schemadiff.Show(a.Variable)
}

func (r *Reach) list(power Power) *[]string {
	return map[Power]*[]string{Read: &r.Read, Write: &r.Write, Network: &r.Network, Process: &r.Process, Native: &r.Native, Dynamic: &r.Dynamic}[power]
}

// Origins says where an access comes from. There are none if it is not reached.
func (r Reach) Origins(access Access) []string {
	if access.Power == Env {
		return r.Env[access.Variable]
	}
	return *r.list(access.Power)
}

// Accesses lists what is reached, in order.
func (r Reach) Accesses() []Access {
	var all []Access
	for _, power := range Powers {
		if power == Env {
			for _, name := range slices.Sorted(maps.Keys(r.Env)) {
				all = append(all, Access{Env, name})
			}
		} else if len(*r.list(power)) > 0 {
			all = append(all, Access{Power: power})
		}
	}
	return all
}

// IsZero reports whether nothing is reached.
func (r Reach) IsZero() bool {
	return len(r.Accesses()) == 0
}

// Add records one origin of an access.
func (r *Reach) Add(access Access, origin string) {
	origins := slices.Compact(slices.Sorted(slices.Values(append([]string{origin}, r.Origins(access)...))))
	if access.Power != Env {
		*r.list(access.Power) = origins
		return
	}
	if r.Env == nil {
		r.Env = map[string][]string{}
	}
	r.Env[access.Variable] = origins
}

// Through words some origins, as in "through execa and first-party code".
func Through(origins []string) string {
	if last := len(origins) - 1; last > 0 {
		return "through " + strings.Join(origins[:last], ", ") + " and " + origins[last]
	}
	return "through " + strings.Join(origins, "")
}

// Reach is what is known of a server that has no code in the project: a command may do anything, and a url is
// on the network. The code of any other server is in its capabilities.
func (s Server) Reach() Reach {
	switch s.Mode {
	case convention.ModeCommand:
		return Reach{Process: []string{FirstParty}, Dynamic: []string{FirstParty}}
	case convention.ModeURL:
		return Reach{Network: []string{FirstParty}}
	default:
		return Reach{}
	}
}

// reach records what was gained and lost. A new origin widens even if the route had that access already: a route may
// use the network, and a reviewer still wants to know when its date parser starts to.
func (r *recorder) reach(was, now Reach) {
	all := slices.Concat(was.Accesses(), now.Accesses())
	slices.SortFunc(all, Access.Compare)
	for _, access := range slices.Compact(all) {
		before, after := was.Origins(access), now.Origins(access)
		gained, lost := originsOnlyIn(after, before), originsOnlyIn(before, after)
		switch {
		case len(gained) > 0 && len(before) == 0:
			r.add(Widening, "", "now "+access.String()+", "+Through(gained))
		case len(gained) > 0:
			r.add(Widening, "", "now also "+access.String()+" "+Through(gained))
		}
		if len(lost) > 0 {
			r.add(Narrowing, "", "no longer "+access.String()+" "+Through(lost))
		}
	}
}

func originsOnlyIn(these, others []string) []string {
	return slices.DeleteFunc(slices.Clone(these), func(origin string) bool { return slices.Contains(others, origin) })
}

// reachNote ends the description of a new capability.
func reachNote(reach Reach) string {
	var note strings.Builder
	for _, access := range reach.Accesses() {
		// A package that reads the whole environment often names dozens of variables too.
		origins := reach.Origins(access)
		if access.Power == Env && access.Variable != AnyVariable {
			origins = originsOnlyIn(origins, reach.Env[AnyVariable])
		}
		if len(origins) > 0 {
			note.WriteString("; " + access.String() + ", " + Through(origins))
		}
	}
	return note.String()
}
