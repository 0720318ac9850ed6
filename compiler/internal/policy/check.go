package policy

import (
	"errors"
	"slices"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/interpreter"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/catalog"
)

// Place says where a catalog was made. The zero value is the whole repository, seen from its root.
type Place struct {
	// Root leads from where the reader stands to the repository's root.
	Root string
	// Elsewhere may report that a directory is real, and lies outside the part of the repository that the catalog covers.
	Elsewhere func(dir string) bool
}

func (p Place) wouldSee(dir string) bool { return p.Elsewhere == nil || !p.Elsewhere(dir) }

// Check applies every rule. The catalog keeps the policy if there is no diagnostic.
func (p *Policy) Check(c *catalog.Catalog, place Place) diag.List {
	s := surveyOf(c, place)
	var problems diag.List
	for _, r := range p.rules {
		problems = append(problems, r.check(s)...)
	}
	return problems
}

func within(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

func (r *rule) covers(s *subject) bool {
	return r.under == nil || slices.ContainsFunc(r.under, func(dir directory) bool { return within(dir.path, s.project) })
}

func (r *rule) check(s *survey) diag.List {
	var problems diag.List
	excused := map[[2]string]bool{} // whether each exception was needed
	for _, e := range r.exceptions {
		excused[[2]string{e.project, e.id}] = false
	}
	var spent uint64
	for _, subject := range s.subjects[r.variable] {
		if !r.covers(subject) {
			continue
		}
		broken, failure := r.breaks(subject, &spent)
		if failure != nil {
			return append(problems, *failure) // It would most likely fail on the next too, and as slowly.
		}
		if broken && !excuse(excused, subject) {
			problems = append(problems, r.violation(subject, s.Root))
		}
	}
	return append(problems, r.unmatched(s, excused)...)
}

func excuse(excused map[[2]string]bool, s *subject) bool {
	for _, key := range [][2]string{{s.project, s.id}, {s.project, ""}} {
		if _, listed := excused[key]; listed {
			excused[key] = true
			return true
		}
	}
	return false
}

func (r *rule) breaks(s *subject, spent *uint64) (bool, *diag.Diagnostic) {
	if r.where != nil {
		if applies, failure := r.evaluate(r.where, s, spent); !applies {
			return false, failure
		}
	}
	holds, failure := r.evaluate(r.condition, s, spent)
	return holds == r.forbids, failure
}

func (r *rule) evaluate(e *expression, s *subject, spent *uint64) (bool, *diag.Diagnostic) {
	result, details, err := e.program.Eval(map[string]any{r.variable: s.value})
	if cost := details.ActualCost(); cost != nil {
		*spent += *cost
	}
	var failure diag.Diagnostic
	switch _, tooCostly := errors.AsType[interpreter.EvalCancelledError](err); {
	case tooCostly || *spent > maxRuleCost:
		failure = diag.Errorf(codeEvaluation, e.at, "the rule %s costs too much: it was stopped at %s", r.name, s).
			WithHint("nest fewer loops: a rule may take %d steps on one %s, and %d in all", maxCost, r.variable, maxRuleCost)
	case err != nil:
		failure = diag.Errorf(codeEvaluation, e.at, "the rule %s failed on %s: %v", r.name, s, err).
			WithHint("test for that case first, with `where` or `&&`")
	default:
		return result == types.True, nil
	}
	return false, &failure
}

// unmatched reports the paths and exceptions that match nothing. After a rename, such a path has turned the rule off,
// and such an exception would excuse a new route of the old name.
func (r *rule) unmatched(s *survey, excused map[[2]string]bool) diag.List {
	var problems diag.List
	for _, dir := range r.under {
		if !slices.ContainsFunc(s.projects, func(project string) bool { return within(dir.path, project) }) && s.wouldSee(dir.path) {
			problems = append(problems, diag.Errorf(codeUnmatched, dir.at, "the rule %s covers nothing in %s: no project is at or below it", r.name, dir.path).
				WithHint("%s", suggest(dir.path, s.projects, "give the path from the repository's root, or remove it")))
		}
	}
	if r.where != nil {
		for _, dir := range r.where.projects {
			if !slices.Contains(s.projects, dir.path) && s.wouldSee(dir.path) {
				problems = append(problems, diag.Errorf(codeUnmatched, dir.at, "there is no project %s, which the rule %s names", diag.Printable(dir.path), r.name).
					WithHint("%s", suggest(dir.path, s.projects, "give the path from the repository's root, or use `under` for the projects below a folder")))
			}
		}
	}
	for _, e := range r.exceptions {
		if !excused[[2]string{e.project, e.id}] && s.wouldSee(e.project) {
			problems = append(problems, diag.Errorf(codeUnmatched, e.at, "this exception matches no violation of %s", r.name).WithHint("%s", r.whyUnused(e, s)))
		}
	}
	return problems
}

func (r *rule) whyUnused(e exception, s *survey) string {
	if !slices.Contains(s.projects, e.project) {
		return "there is no project " + e.project + "; " + suggest(e.project, s.projects, "correct the path, or remove the exception")
	}
	var ids []string
	for _, subject := range s.subjects[r.variable] {
		if subject.project == e.project {
			ids = append(ids, subject.id)
		}
	}
	if e.id != "" && !slices.Contains(ids, e.id) {
		return e.project + " has no " + e.id + "; " + suggest(e.id, ids, "correct the id, or remove the exception")
	}
	return "it is not needed: remove it"
}
