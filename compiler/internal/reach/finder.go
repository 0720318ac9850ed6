package reach

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/esm"
)

// Memory keeps what was learnt of npm packages, by their content, from one Finder to the next. The zero value is ready.
type Memory struct {
	// Store, if set, keeps it from one process to the next.
	Store Store

	summaries sync.Map // the package's digest and the module's path -> func() *summary
	uses      sync.Map // packageKey -> func() []Use
}

// A Store holds what uses of packages reach. It is safe for concurrent use.
type Store interface {
	Load(key string) ([]Use, bool)
	Keep(key string, uses []Use)
}

type packageKey struct {
	installed, path, conditions string
	ask
}

// Finder finds the reach of the routes in one state of a project. It is safe for concurrent use.
type Finder struct {
	resolver *imports.Resolver
	*learnt
}

// learnt is what a Finder shares with those that Through makes from it.
type learnt struct {
	memory    *Memory
	installed func(*imports.Resolver, *imports.Package) string

	summaries    imports.Memo[string, *summary] // by the File of a first-party module
	quiet        sync.Map                       // moduleKey -> verdict
	destinations imports.Memo[importKey, destination]
	needs        imports.Memo[*imports.Package, []*imports.Package]
	platforms    imports.Memo[*imports.Package, bool]
}

type moduleKey struct{ file, conditions string }

func keyOf(m imports.Module, how imports.Options) moduleKey {
	return moduleKey{m.File, strings.Join(how.Conditions, ",")}
}

// NewFinder returns a Finder. installed gives a digest of a package's content and of all that it needs.
func NewFinder(resolver *imports.Resolver, memory *Memory, installed func(*imports.Resolver, *imports.Package) string) *Finder {
	return &Finder{resolver, &learnt{memory: memory, installed: installed}}
}

// Through returns the same Finder, reading through a resolver that was made from its own.
func (f *Finder) Through(resolver *imports.Resolver) *Finder {
	return &Finder{resolver, f.learnt}
}

// Route explains all that a route's module can reach, through any of its exports, in order of access and origin.
func (f *Finder) Route(root *esm.Module, how imports.Options) []Use {
	s := f.newSearch(how, root.Module)
	s.enter(place{root.Module, summarise(root), nil}, ask{how: used})
	return s.finish()
}

// inPackage explains what one use of a package's module reaches. Reach only adds up, so routes can share each answer.
func (f *Finder) inPackage(m imports.Module, wanted ask, how imports.Options) []Use {
	wanted.root = ""
	key := packageKey{f.installed(f.resolver, m.Package), m.Path, keyOf(m, how).conditions, wanted}
	return once(&f.memory.uses, key, func() []Use {
		store, name := f.memory.Store, fmt.Sprintf("%#v", key)
		if store != nil {
			if uses, ok := store.Load(name); ok {
				return uses
			}
		}
		// The key covers all that this reads, so no route's log need hold it.
		s := f.Through(f.resolver.LoggingPackages(nil).Apart()).newSearch(how, m)
		s.open(m, wanted, nil)
		uses := s.finish()
		if store != nil {
			store.Keep(name, uses)
		}
		return uses
	})
}

func (f *Finder) summary(m imports.Module) *summary {
	read := func(r *imports.Resolver) *summary {
		if parsed, _ := esm.NewLoader(r).Open(m, imports.Options{}); parsed != nil {
			return summarise(parsed.Root)
		}
		return unread(m)
	}
	if m.Package == nil {
		return f.summaries.Value(f.resolver, m.File, read)
	}
	return once(&f.memory.summaries, f.resolver.Digest(m.Package)+m.Path, func() *summary { return read(f.resolver) })
}

func (f *Finder) newSearch(how imports.Options, start imports.Module) *search {
	s := &search{Finder: f, how: how, origin: contract.FirstParty, seen: map[visit]bool{}}
	if start.Package != nil {
		s.origin = start.Package.Name
	}
	return s
}

// Merge keeps one use for each access and origin, in order: the first that is sure, or else the first.
func Merge(uses []Use) []Use {
	order := func(a, b Use) int { return cmp.Or(a.Compare(b.Access), cmp.Compare(a.Origin, b.Origin)) }
	doubt := map[bool]int{true: 1}
	slices.SortStableFunc(uses, func(a, b Use) int { return cmp.Or(order(a, b), doubt[a.Unsure]-doubt[b.Unsure]) })
	return slices.CompactFunc(uses, func(a, b Use) bool { return order(a, b) == 0 })
}

// once computes the value for a key a single time, however many goroutines ask.
func once[Value any](known *sync.Map, key any, compute func() Value) Value {
	entry, ok := known.Load(key)
	if !ok {
		entry, _ = known.LoadOrStore(key, sync.OnceValue(compute))
	}
	return entry.(func() Value)()
}
