// Package schema turns a module's schemas into JSON Schema, with the project's own libraries and
// without Node.
//
// Of the project's modules it runs the declarations that a schema reads, and no others, in QuickJS,
// which has no I/O. The program in sandbox/ also takes away the clock, randomness and the locale.
// Code that is skipped but would have changed the result is found by esm.Scope.Changes and reported.
// A package runs whole (whole.go) once a schema reads from it.
//
// What a schema does beyond its JSON Schema is found by sandbox/checks.ts, with identity.go.
//
// Loading a library costs as much as dozens of routes, so a Pool keeps engines and each serves many
// routes. Only packages live on in an engine: the project's modules are instantiated for each route.
// A route whose schemas' code has not changed needs no engine (transcript.go).
package schema

import (
	"encoding/json"
	"errors"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

// IO says whether a schema describes what it accepts or what it gives.
type IO string

// The two sides of a schema.
const (
	Input  IO = "input"
	Output IO = "output"
)

// Export asks for the schema that a module exports under a name.
type Export struct {
	Name string `json:"name"`
	IO   IO     `json:"io"`
}

// Result holds the JSON Schema of each export that has no diagnostic.
type Result struct {
	Schemas map[string]json.RawMessage
	// Checks holds what they do beyond their JSON Schema: the steps at each place, in order.
	Checks map[string][]string
	// Literals names those that were written as JSON Schema, which nothing has checked yet.
	Literals []string
	// Zod is the version of zod 4, if it was used.
	Zod string
	// Converters maps each other module that conversion used to the specifier that the project has it by.
	Converters map[string]string
	// Transcript is nil if there was a diagnostic.
	Transcript *Transcript
}

// Evaluator evaluates the schemas of one state of one project. It is safe for concurrent use.
type Evaluator struct {
	pool *Pool
	id   uint64
	// runaways holds the declarations that ran into a limit, so that a thousand routes that share
	// an endless loop wait for it once.
	runaways sync.Map // place -> diag.Diagnostic
	// plain says of a package's module whether the engine can load it with all that it imports.
	plain sync.Map // Module.File -> bool
	// outlines holds those of the functions and declarations that checks are made of.
	outlines sync.Map // a function's text, or a place -> esm.Outline
}

var evaluators atomic.Uint64

// NewEvaluator returns an evaluator that takes its engines from a pool.
func NewEvaluator(pool *Pool) *Evaluator {
	return &Evaluator{pool: pool, id: evaluators.Add(1)}
}

// Evaluate gives the JSON Schemas of some exports of a scope's root. It needs no engine if last, which may be nil,
// is the transcript of the same code.
func (e *Evaluator) Evaluate(scope *esm.Scope, exports []Export, last *Transcript) (Result, diag.List) {
	scope.LoadFirstParty()
	s, answers, err := e.answer(scope, exports, last)
	if err != nil {
		return Result{}, diag.List{s.diagnose(exports[0].Name, s.stopped(err))}
	}
	result := Result{Schemas: map[string]json.RawMessage{}, Zod: s.zodVersion, Converters: s.converters}
	problems := s.problems
	for i, answer := range answers {
		switch name := exports[i].Name; answer.Code {
		case "":
			result.Schemas[name] = json.RawMessage(answer.Schema)
			if result.Checks == nil {
				result.Checks = answer.Checks
			} else {
				maps.Copy(result.Checks, answer.Checks)
			}
			if answer.Literal {
				result.Literals = append(result.Literals, name)
			}
		case reported:
		default:
			problems = append(problems, s.diagnose(name, answer))
		}
	}
	// A package that no schema has read is not opened just to be compared.
	unread := func(_ *esm.Module, file imports.Module) bool { return !s.scope.Has(file) }
	for _, change := range s.scope.Leaving(unread).Changes(s.evaluated) {
		problems = append(problems, changed(change))
		clear(result.Schemas)
		result.Literals, result.Checks = nil, nil
	}
	if len(problems) == 0 {
		transcript := s.transcript // A pointer into the session would keep its syntax trees.
		result.Transcript = &transcript
	}
	return result, problems
}

func (e *Evaluator) answer(scope *esm.Scope, exports []Export, last *Transcript) (*session, []answer, error) {
	if s := e.replay(scope, exports, last); s != nil {
		answers, err := s.answers()
		return s, answers, err
	}
	s, answers, err := e.run(scope, exports, false)
	// This loop ends: each errNotWhole marks one more module, and a fresh engine is stale only if the route itself has
	// two copies of a package.
	for errors.Is(err, errNotWhole) || errors.Is(err, errStale) && !s.fresh {
		s, answers, err = e.run(scope, exports, errors.Is(err, errStale))
	}
	return s, answers, err
}

func (e *Evaluator) run(scope *esm.Scope, exports []Export, fresh bool) (*session, []answer, error) {
	s := newSession(e, scope, exports)
	s.fresh = fresh
	engine, err := e.pool.acquire(fresh)
	if err != nil {
		return s, nil, err
	}
	answers, err := s.run(engine)
	e.pool.release(engine, err == nil && !s.spoiled && engine.reset(s.touchesZod))
	return s, answers, err
}
