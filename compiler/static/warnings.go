package static

import (
	"fmt"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/diag"
)

const codeAcceptUnused diag.Code = "accept-unused"

// Accepted names a warning that the project has read, and does not want to see again.
type Accepted struct {
	Code                diag.Code
	Route, Server, File string
	Targets             []string

	at diag.Span
}

var acceptedKeys = declare.Keys{
	{Name: "code", Required: true, Shape: declare.FilledText},
	{Name: "route", Shape: declare.FilledText},
	{Name: "server", Shape: declare.FilledText},
	{Name: "file", Shape: declare.RelativePath},
	{Name: "targets", Shape: declare.Targets},
}

// warningName tells one warning from those about other routes and hosts. It has one of Route, Server and File.
type warningName struct {
	code diag.Code
	diag.Subject
	file string
}

// names gives one name for each host of an entry.
func (a Accepted) names() []warningName {
	name := warningName{a.Code, diag.Subject{Route: a.Route, Server: a.Server}, a.File}
	if len(a.Targets) == 0 {
		return []warningName{name}
	}
	var names []warningName
	for _, name.Target = range a.Targets {
		names = append(names, name)
	}
	return names
}

// nameOf names a warning by its subject. Without one, it is about the route whose file it is in, or else that file.
func nameOf(d diag.Diagnostic, routes []convention.Route) warningName {
	name := warningName{code: d.Code, Subject: d.Subject}
	if name.Route != "" || name.Server != "" {
		return name
	}
	if i := slices.IndexFunc(routes, func(route convention.Route) bool { return route.Source == d.File }); i >= 0 {
		name.Route = routes[i].ID
	} else {
		name.file = d.File
	}
	return name
}

var quoted = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`)

// String is the entry of `warnings.accept` for this warning.
func (n warningName) String() string {
	var fields []string
	for _, field := range [][2]string{
		{"code: '%s'", string(n.code)}, {"route: '%s'", n.Route}, {"server: '%s'", n.Server}, {"file: '%s'", n.file}, {"targets: ['%s']", n.Target},
	} {
		if field[1] != "" {
			fields = append(fields, fmt.Sprintf(field[0], quoted.Replace(field[1])))
		}
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}

// Unaccepted leaves out the warnings that the config accepts. It never leaves out an error.
func (c *Config) Unaccepted(routes []convention.Route, problems diag.List) diag.List {
	accepted := map[warningName]bool{}
	for _, entry := range c.Warnings.Accept {
		for _, name := range entry.names() {
			accepted[name] = true
		}
	}
	var rest diag.List
	for _, d := range problems {
		if d.Severity == diag.Warning && len(accepted) > 0 && accepted[nameOf(d, routes)] {
			continue
		}
		// The project cannot fix what a host lacks, so here the advice is to accept the warning.
		if d.Severity == diag.Warning && d.Subject.Target != "" && d.Hint == "" {
			d = d.WithHint("if that will do, add this to `warnings: { accept: [...] }` in %s:\n%s,", convention.ConfigFile, nameOf(d, routes))
		}
		rest = append(rest, d)
	}
	return rest
}

// Accept is Unaccepted for all the diagnostics up to the graph, and so can also warn of an entry that matches none.
func (c *Config) Accept(routes []convention.Route, problems diag.List) diag.List {
	rest := c.Unaccepted(routes, problems)
	if len(c.Warnings.Accept) == 0 || problems.HasErrors() {
		return rest // An error may have stopped the check that would warn.
	}
	given, open := warningNames(routes, problems), warningNames(routes, rest)
	for _, entry := range c.Warnings.Accept {
		for _, name := range entry.names() {
			if !slices.Contains(given, name) {
				rest = append(rest, diag.Warnf(codeAcceptUnused, entry.at, "no warning matches %s", name).WithHint("%s", unusedHint(name, open)))
			}
		}
	}
	return rest
}

func warningNames(routes []convention.Route, problems diag.List) []warningName {
	var names []warningName
	for _, d := range problems.Sorted() {
		if d.Severity == diag.Warning {
			names = append(names, nameOf(d, routes))
		}
	}
	return slices.Compact(names)
}

func unusedHint(unused warningName, open []warningName) string {
	const mostShown = 8
	var lines []string
	for _, name := range open {
		if _, near := diag.Nearest(string(unused.code), []string{string(name.code)}); near && len(lines) < mostShown {
			lines = append(lines, name.String()+",")
		}
	}
	if lines == nil {
		return "remove it; errors, and the warnings that bundling gives, cannot be accepted"
	}
	return "remove it, or name a warning as it is given here:\n" + strings.Join(lines, "\n")
}
