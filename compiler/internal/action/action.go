// Package action runs the compiler's stages as Bazel actions. It reads a command line that rules/private
// wrote, shows the stage only the declared inputs, and writes the declared outputs.
//
// The stages are the functions that `routec build` calls. What is added here belongs to Bazel alone:
// checking imports against deps, and attributes against the source.
package action

import (
	"fmt"
	"io"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/action/inputs"
	"github.com/routec/routec/compiler/internal/analyze"
	"github.com/routec/routec/compiler/internal/cache"
)

// A Runner runs actions, concurrently. Between them it keeps only what content identifies: open
// archives, engines that have loaded zod, and the parts of entries, each with a log of the inputs that it read.
type Runner struct {
	archives inputs.Archives
	engines  *analyze.Engines
	parts    *cache.Results
}

// NewRunner returns a Runner with nothing warm.
func NewRunner() *Runner {
	return &Runner{engines: analyze.NewEngines(), parts: cache.NewResults(nil)}
}

var stages = map[string]func(*Runner, *request) (diag.List, error){
	"pack":      (*Runner).pack,
	"trim":      (*Runner).trim,
	"analyze":   (*Runner).analyze,
	"graph":     (*Runner).graph,
	"bundle":    (*Runner).bundle,
	"assemble":  (*Runner).assemble,
	"attest":    (*Runner).attest,
	"package":   (*Runner).packageTarget,
	"test":      (*Runner).test,
	"contract":  (*Runner).contract,
	"typecheck": (*Runner).typecheck,
}

// Run runs one action and returns its exit code. digests is nil outside a worker.
func (runner *Runner) Run(arguments []string, digests map[string]string, log io.Writer) int {
	r, err := parseRequest(arguments, digests)
	if err == nil && stages[r.stage] == nil {
		err = fmt.Errorf("there is no stage %q", r.stage)
	}
	if err != nil {
		fmt.Fprintln(log, "routec-action:", err)
		return 2
	}
	problems, err := stages[r.stage](runner, r)
	_ = problems.Write(log, diag.Options{Prefix: r.value("project")}) // There is nowhere else to report it.
	if err != nil {
		fmt.Fprintf(log, "routec-action %s: %v\n", r.stage, err)
	}
	if err != nil || problems.HasErrors() {
		return 1
	}
	return 0
}
