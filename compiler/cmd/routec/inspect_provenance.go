package main

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/provenance"
)

// question is what `routec inspect` can ask of the provenance.
type question struct {
	reach, madeFrom string
}

func (q *question) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&q.reach, "reach", "", "list the outputs that this `source` file or npm package reaches")
	command.Flags().StringVar(&q.madeFrom, "made-from", "", "list the sources and packages that this `output` is made from")
}

func (q *question) asked() bool {
	return q.reach != "" || q.madeFrom != ""
}

// answer reads the build in out, or builds the project in dir without writing it.
func (a *app) answer(q question, dir, out string, asJSON bool) error {
	if q.reach != "" && q.madeFrom != "" {
		return usagef("ask one question at a time: --reach or --made-from")
	}
	statement, err := a.statementOf(dir, out)
	if err != nil {
		return err
	}
	if q.reach != "" {
		return a.printReach(statement, spellings(q.reach, dir), asJSON)
	}
	return a.printMadeFrom(statement, spellings(q.madeFrom, out, filepath.Join(dir, "dist")), asJSON)
}

func (a *app) statementOf(dir, out string) (*provenance.Statement, error) {
	if out != "" {
		statement, _, err := readStatement(out)
		return statement, err
	}
	project, err := build.Open(dir)
	if err != nil {
		return nil, err
	}
	result, problems, err := a.withProgress(project)
	if result == nil {
		return nil, errors.Join(err, a.report(dir, problems))
	}
	return provenance.Parse(result.Files[provenance.StatementFile].Data)
}

// spellings gives a path as it was typed, and as each of the roots would name the file that the shell means.
func spellings(typed string, roots ...string) []string {
	names := []string{path.Clean(filepath.ToSlash(typed))}
	file, _ := filepath.Abs(typed)
	for _, root := range roots {
		root, _ = filepath.Abs(root)
		if relative, err := filepath.Rel(root, file); err == nil {
			names = append(names, filepath.ToSlash(relative))
		}
	}
	return names
}

// reach is the answer to --reach.
type reach struct {
	// Inputs has several items only for a package that is there in several versions.
	Inputs []string `json:"inputs"`
	// Outputs hold the input, and Derived were generated from those.
	Outputs []string `json:"outputs"`
	Derived []string `json:"derived"`
}

func (a *app) printReach(statement *provenance.Statement, names []string, asJSON bool) error {
	found := reach{Outputs: []string{}, Derived: []string{}}
	var known []string
	for _, source := range statement.Sources {
		if known = append(known, source.Path); slices.Contains(names, source.Path) {
			found.Inputs = append(found.Inputs, source.Path)
		}
	}
	for _, pkg := range statement.Packages {
		if known = append(known, pkg.Name); slices.Contains([]string{pkg.Name, pkg.Name + "@" + pkg.Version, pkg.URL()}, names[0]) {
			found.Inputs = append(found.Inputs, pkg.URL())
		}
	}
	if len(found.Inputs) == 0 {
		return notInBuild("source or package", names[0], known)
	}
	holds := map[string]bool{}
	for _, out := range statement.Outputs {
		if slices.ContainsFunc(out.Inputs, func(input string) bool { return slices.Contains(found.Inputs, input) }) {
			found.Outputs, holds[out.Path] = append(found.Outputs, out.Path), true
		}
	}
	for _, out := range statement.Outputs {
		if holds[out.DerivedFrom] && !holds[out.Path] {
			found.Derived = append(found.Derived, out.Path)
		}
	}
	if asJSON {
		return a.printJSON(found)
	}
	a.printList(fmt.Sprintf("%s goes into %s:", names[0], plural(len(found.Outputs), "output")), found.Outputs)
	if len(found.Derived) > 0 {
		a.printList("Through the graph it can also change:", found.Derived)
	}
	return nil
}

func (a *app) printMadeFrom(statement *provenance.Statement, names []string, asJSON bool) error {
	byPath := map[string]provenance.Output{}
	var known []string
	for _, out := range statement.Outputs {
		byPath[out.Path], known = out, append(known, out.Path)
	}
	index := slices.IndexFunc(names, func(name string) bool { return byPath[name].Path != "" })
	if index < 0 {
		return notInBuild("output", names[0], known)
	}
	out := byPath[names[index]]
	inputs := slices.Concat(out.Inputs, byPath[out.DerivedFrom].Inputs)
	if asJSON {
		return a.printJSON(struct {
			Output      string   `json:"output"`
			SHA256      string   `json:"sha256"`
			DerivedFrom string   `json:"derivedFrom,omitempty"`
			Inputs      []string `json:"inputs"`
		}{out.Path, out.SHA256, out.DerivedFrom, append([]string{}, inputs...)})
	}
	switch {
	case out.DerivedFrom != "":
		a.printList(fmt.Sprintf("%s is generated from %s, which is made from:", out.Path, out.DerivedFrom), inputs)
	case len(inputs) == 0:
		a.say("%s holds only code of routec %s", out.Path, statement.CompilerVersion)
	default:
		a.printList(out.Path+" is made from:", inputs)
	}
	return nil
}

func (a *app) printList(title string, items []string) {
	a.say("%s", title)
	for _, item := range items {
		a.say("  %s", item)
	}
}

func notInBuild(noun, name string, known []string) error {
	meant, found := diag.Nearest(name, known)
	if i := slices.IndexFunc(known, func(other string) bool { return path.Base(other) == path.Base(name) }); !found && i >= 0 {
		meant, found = known[i], true
	}
	if found {
		return fmt.Errorf("the build has no %s %q; did you mean %s?", noun, name, meant)
	}
	return fmt.Errorf("the build has no %s %q", noun, name)
}
