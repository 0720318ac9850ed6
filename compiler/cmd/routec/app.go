package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/bazelrun"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/output"
)

// app is what the commands share: the standard streams, and how diagnostics are printed.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	format         diag.Format
	started        bool
	// bundle is set under `bazel run //pkg:bundle`.
	bundle *bazelrun.Bundle

	// See cache.go.
	noCache   bool
	openStore sync.Once
	opened    *cache.Store
	saving    sync.WaitGroup
}

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// markdown is the one format that changes have and diagnostics do not.
const markdown diag.Format = "markdown"

var (
	diagnosticFormats = []string{string(diag.Text), string(diag.JSON), string(diag.GitHub)}
	changeFormats     = []string{string(diag.Text), string(diag.JSON), string(markdown), string(diag.GitHub)}
)

// formatFlag is --format.
type formatFlag struct {
	chosen  *diag.Format
	choices []string
}

func (f formatFlag) String() string { return string(*f.chosen) }
func (f formatFlag) Type() string   { return strings.Join(f.choices, "|") }

func (f formatFlag) Set(value string) error {
	if !slices.Contains(f.choices, value) {
		return fmt.Errorf("use %s", oneOf(f.choices))
	}
	*f.chosen = diag.Format(value)
	return nil
}

func addFormatChoice(command *cobra.Command, chosen *diag.Format, usage string, choices []string) {
	command.Flags().Var(formatFlag{chosen, choices}, "format", usage)
	completeFlag(command, "format", choices...)
}

func (a *app) addFormatFlag(command *cobra.Command) {
	addFormatChoice(command, &a.format, "print diagnostics as text on stderr, or as data on stdout", diagnosticFormats)
}

// completeFlag has the shell offer a flag's values in place of file names.
func completeFlag(command *cobra.Command, name string, values ...string) {
	offer := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, offer))
}

// printsData reports whether stdout is taken by diagnostics.
func (a *app) printsData() bool {
	return a.format != "" && a.format != diag.Text
}

// report prints the diagnostics of the project in dir, and fails if any is an error.
func (a *app) report(dir string, problems diag.List) error {
	return a.printProblems(dir, a.bundle.Explain(dir, problems))
}

func (a *app) printProblems(dir string, problems diag.List) error {
	to := a.stderr
	if a.printsData() {
		to = a.stdout
	}
	options := diag.Options{Format: a.format, Color: colorful(to), Prefix: filepath.ToSlash(dir)}
	if err := problems.Write(to, options); err != nil {
		return err
	}
	if problems.HasErrors() {
		return errReported
	}
	return nil
}

// say prints a line for a person. It goes to stderr if stdout is taken by data such as JSON.
func (a *app) say(format string, args ...any) {
	to := a.stdout
	if a.printsData() {
		to = a.stderr
	}
	fmt.Fprintln(to, diag.Printable(fmt.Sprintf(format, args...)))
}

func (a *app) printJSON(value any) error {
	data, err := output.JSON(value)
	if err != nil {
		return err
	}
	_, err = a.stdout.Write(data)
	return err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func colorful(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == ""
}

// failUnless gives err, or else fails a command whose printed result was not a good one.
func failUnless(ok bool, err error) error {
	if err == nil && !ok {
		return errReported
	}
	return err
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// oneOf lists two or more choices: "a, b or c".
func oneOf(choices []string) string {
	last := len(choices) - 1
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
