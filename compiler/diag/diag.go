// Package diag describes problems in a user's project: what is wrong, where, and what to do about it.
//
// Stages collect diagnostics instead of stopping at the first, so that one run reports them all.
package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// Code names a kind of problem. Codes are stable, and each has a row in docs/diagnostics.md.
type Code string

// Severity says whether a diagnostic fails the build.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	// Notice tells of a choice that the build made, and asks for no change.
	Notice Severity = "notice"
)

// Diagnostic is one problem.
type Diagnostic struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Span
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	Notes   []Note `json:"notes,omitempty"`
	// Subject is set on a warning whose place does not say which route, server or host it is about.
	Subject Subject `json:"-"`
}

// Subject is what a warning is about, and so how the root config names it to accept it.
type Subject struct {
	Route, Server, Target string
}

// Note points to another place that is part of the same problem.
type Note struct {
	Span
	Message string `json:"message"`
}

// Errorf makes a diagnostic that fails the build.
func Errorf(code Code, at Span, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: Error, Span: at, Message: fmt.Sprintf(format, args...)}
}

// Warnf makes a diagnostic that lets the build go on.
func Warnf(code Code, at Span, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: Warning, Span: at, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns d with advice on what to do.
func (d Diagnostic) WithHint(format string, args ...any) Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// About returns d with its subject.
func (d Diagnostic) About(subject Subject) Diagnostic {
	d.Subject = subject
	return d
}

// WithNote returns d with one more related place.
func (d Diagnostic) WithNote(at Span, format string, args ...any) Diagnostic {
	d.Notes = append(slices.Clip(d.Notes), Note{Span: at, Message: fmt.Sprintf(format, args...)})
	return d
}

// List is the diagnostics of one run.
type List []Diagnostic

// HasErrors reports whether any diagnostic fails the build.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return d.Severity == Error })
}

// Sorted returns the diagnostics in order of place, without repeats. A mistake in a shared module
// is found once per route that imports it, and is worth reading once.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, compare)
	return slices.CompactFunc(sorted, func(a, b Diagnostic) bool { return compare(a, b) == 0 })
}

func compare(a, b Diagnostic) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.Code, b.Code),
		cmp.Compare(a.Message, b.Message),
	)
}
