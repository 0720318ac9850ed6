package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/reach"
)

// maxExplained bounds the accesses that one violation explains.
const maxExplained = 10

// A part is a route, with what explains its reach.
type part struct {
	*route
	reach contract.Reach
	// uses is empty for a catalog of contracts alone.
	uses []reach.Use
	// unread says why routec knows nothing of what the route does, if it does not.
	unread string
}

// A cause is one access of one route that a rule looks at.
type cause struct {
	*part
	access contract.Access
	// indirect says that the rule asks about something else, which this access may lead to.
	indirect bool
}

func (r *rule) violation(s *subject, root string) diag.Diagnostic {
	d := diag.Errorf(codeViolation, diag.InFile(path.Join(root, s.file)), "%s breaks %s: %s", s, r.name, r.message)
	var asked []question
	for _, e := range []*expression{r.where, r.condition} {
		if e != nil {
			asked = append(asked, e.asked...)
		}
	}
	var causes []cause
	for _, p := range s.parts {
		causes = append(causes, p.causes(asked)...)
	}
	for _, c := range causes[:min(len(causes), maxExplained)] {
		d.Notes = append(d.Notes, c.notes(root)...)
	}
	if more := len(causes) - maxExplained; more > 0 {
		d = d.WithNote(diag.Span{}, "and %d more", more)
	}
	// An annotation shows in a diff only if it has a line.
	if i := slices.IndexFunc(d.Notes, func(note diag.Note) bool { return note.File == d.File && note.Line > 0 }); i >= 0 {
		d.Line, d.Column = d.Notes[i].Line, d.Notes[i].Column
	}
	switch {
	case !r.condition.weighs:
	case s.tokens == unknownTokens:
		d = d.WithNote(diag.Span{}, "routec cannot see its listing, which therefore fits no budget")
	default:
		d = d.WithNote(diag.Span{}, "its listing costs about %d tokens", s.tokens)
	}
	at := r.at
	at.LineText = ""
	return d.WithNote(at, "the rule; to allow this, add to its `except`: {project: %q, id: %q, reason: …}", s.project, s.id)
}

// causes gives the accesses that were asked about or, for a question that has none, those that may lead to it.
func (p *part) causes(asked []question) []cause {
	if p.unread != "" && len(asked) > 0 {
		return []cause{{part: p}}
	}
	accesses := p.reach.Accesses()
	unanswered := slices.ContainsFunc(asked, func(q question) bool { return q.implied && !slices.ContainsFunc(accesses, q.answeredBy) })
	var causes []cause
	for _, access := range accesses {
		direct := slices.ContainsFunc(asked, func(q question) bool { return q.answeredBy(access) })
		if direct || unanswered && slices.Contains(unbounded, access.Power) {
			causes = append(causes, cause{p, access, !direct})
		}
	}
	return causes
}

func (q question) answeredBy(access contract.Access) bool {
	return q.Power == access.Power && (q.Variable == "" || q.Variable == access.Variable || access.Variable == contract.AnyVariable)
}

// notes gives a line for the access, and then the chain of imports from each of its origins.
func (c cause) notes(root string) []diag.Note {
	if c.unread != "" {
		return []diag.Note{{Message: c.ID + " may do anything: " + c.unread}}
	}
	message := c.ID + " " + c.access.String() + ", " + contract.Through(c.reach.Origins(c.access))
	if c.indirect {
		message += ", and so may do anything"
	}
	notes := []diag.Note{{Message: message}}
	for _, use := range c.uses {
		if use.Access != c.access {
			continue
		}
		if use.Provider != "" {
			notes = append(notes, diag.Note{Message: use.Provider + " runs for it"})
		}
		for _, step := range use.Chain {
			if !strings.HasPrefix(step.At.File, "npm/") {
				step.At.File = path.Join(root, c.Project, step.At.File)
			}
			notes = append(notes, diag.Note{Span: step.At, Message: step.What})
		}
	}
	return notes
}
