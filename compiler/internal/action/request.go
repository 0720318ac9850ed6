package action

import (
	"fmt"
	"os"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/action/inputs"
)

// arity is how many values follow each name on a command line. rules/private writes them.
var arity = map[string]int{
	// The action.
	"project": 1, "label": 1, "in": 1, "out": 1,
	// Its file system: a path in the workspace, then what is there. A file replaces a fallback.
	"file": 2, "fallback": 2, "symlink": 2, "link": 2, "archive": 2,
	// What may import what: a label, then a path that it owns or a label in its deps.
	"owns": 2, "uses": 2,
	// Particular stages.
	"id": 1, "source": 1, "host": 1, "overridden": 1, "graph": 1, "materials": 1, "bundle": 1, "subject": 1,
	"committed": 1, "digests": 1, "route": 3, "plan": 2,
	// A package: an attribute as name=value, a host's directory, and Bazel's workspace status.
	"option": 1, "directory": 2, "status": 1,
}

// A request is one action's command line.
type request struct {
	stage   string
	facts   map[string][][]string
	digests map[string]string
}

func parseRequest(arguments []string, digests map[string]string) (*request, error) {
	if len(arguments) == 0 {
		return nil, fmt.Errorf("no stage is named")
	}
	r := &request{stage: arguments[0], facts: map[string][][]string{}, digests: digests}
	for rest := arguments[1:]; len(rest) > 0; {
		name, count := rest[0], arity[rest[0]]
		if count == 0 || count >= len(rest) {
			return nil, fmt.Errorf("unexpected argument %q", name)
		}
		r.facts[name] = append(r.facts[name], rest[1:1+count])
		rest = rest[1+count:]
	}
	return r, nil
}

// value is that of a fact which is given once.
func (r *request) value(name string) string {
	if len(r.facts[name]) == 0 {
		return ""
	}
	return r.facts[name][0][0]
}

// values are those of a repeated fact.
func (r *request) values(name string) []string {
	var values []string
	for _, fact := range r.facts[name] {
		values = append(values, fact[0])
	}
	return values
}

// resolver sees the declared inputs. Each request has its own, so nothing that one read reaches the next.
func (r *request) resolver(archives *inputs.Archives) (*imports.Resolver, error) {
	fsys := &inputs.FS{}
	fsys.AddDirectory(r.value("project"))
	for _, fact := range r.facts["fallback"] {
		fsys.AddFile(fact[0], fact[1])
	}
	// The rules list each archive and fallback as a plain file too. That is harmless, as nothing imports it by that
	// path.
	for _, fact := range r.facts["file"] {
		fsys.AddFile(fact[0], fact[1])
	}
	for _, fact := range r.facts["archive"] {
		fsys.AddArchive(fact[0], archives.Opener(fact[1], r.digests[fact[1]]))
	}
	for _, fact := range r.facts["link"] {
		fsys.AddLink(fact[0], "/"+fact[1])
	}
	for _, fact := range r.facts["symlink"] {
		target, err := os.Readlink(fact[1])
		if err != nil {
			return nil, err
		}
		fsys.AddLink(fact[0], target)
	}
	return imports.NewResolver(fsys, r.value("project")), nil
}
