package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/catalog"
	"github.com/routec/routec/compiler/internal/policy"
)

func (a *app) checkPolicy(name string, from catalogOptions, format diag.Format) error {
	switch {
	case name == "":
		return usagef("--policy needs the name of a file")
	case format != "" && !slices.Contains(diagnosticFormats, string(format)):
		return usagef("with --policy, --format takes %s", oneOf(diagnosticFormats))
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	rules, problems := policy.Read(filepath.ToSlash(name), file)
	if rules == nil {
		a.format = format
		return a.printProblems("", problems)
	}
	// JSON output must be one document, so the projects' own diagnostics stay text. GitHub's annotations can be mixed.
	if format == diag.GitHub {
		a.format = format
	}
	found, err := a.loadCatalog(from)
	if err != nil {
		return err
	}
	place, err := from.place()
	if err != nil {
		return err
	}
	a.format = format
	if err := a.printProblems("", rules.Check(found, place)); err != nil {
		return err
	}
	a.say("The policy holds: %s, %s.", plural(rules.Len(), "rule"), plural(len(found.Projects), "project"))
	return nil
}

func (o catalogOptions) place() (policy.Place, error) {
	if o.contracts != "" {
		return policy.Place{}, nil
	}
	repository, err := catalog.Around(o.dir)
	if err != nil {
		return policy.Place{}, err
	}
	return policy.Place{Root: filepath.ToSlash(repository.OnDisk(".")), Elsewhere: repository.Elsewhere}, nil
}
