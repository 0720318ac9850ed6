package gazelle_ext

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"

	"github.com/routec/routec/compiler/diag"
)

// A language cannot return an error, and Gazelle calls none after it has written the files. So a run that
// must write and then fail has a second process, with this variable set, do the writing.
const writerVariable = "ROUTEC_GAZELLE_WRITER"

func isWriter() bool { return os.Getenv(writerVariable) != "" }

// Before silences the second process, so that it does not repeat what the other languages logged in the first.
func (l *routecLanguage) Before(context.Context) {
	if l.log = log.Writer(); isWriter() {
		log.SetOutput(io.Discard)
	}
}

// AfterResolvingDeps is Gazelle's last call before it writes.
func (l *routecLanguage) AfterResolvingDeps(context.Context) {
	log.SetOutput(l.log)
	if l.survey == nil {
		return
	}
	if !isWriter() {
		l.report(l.survey.problemsIn(l.updated, len(l.requested) == 0))
	}
	for dir := range l.updated {
		pkg := l.survey.packages[dir]
		pkg.placeNewRules()
		if pkg.dropIfEmptied() && l.rewrites {
			if err := removeBuildFile(pkg.build); err != nil {
				log.Print(err) // as Gazelle does when it cannot write one
			}
		}
	}
}

// report does not return if the problems fail the run.
func (l *routecLanguage) report(problems, leftOut diag.List) {
	problems = append(problems, leftOut...)
	failed := l.fails(problems)
	// A run that names too few directories would write labels that lead nowhere.
	if failed && (len(l.requested) == 0 || !l.fails(leftOut)) {
		if err := runWriter(); err != nil {
			log.Printf("no BUILD file was written: %v", err)
		}
	}
	_ = problems.Write(os.Stderr, diag.Options{}) // there is nowhere else to report a failure
	if failed {
		os.Exit(1)
	}
}

func (l *routecLanguage) fails(problems diag.List) bool {
	return problems.HasErrors() || l.config.Strict && len(problems) > 0
}

func runWriter() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	writer := &exec.Cmd{Path: program, Args: os.Args, Env: append(os.Environ(), writerVariable+"=1"), Stdout: os.Stdout, Stderr: os.Stderr}
	err = writer.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return nil // It has said why, or printed a diff.
	}
	return err
}
