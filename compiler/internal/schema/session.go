package schema

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/esm"
)

// session is the compiler's side of evaluating one route. It answers the sandbox's questions about
// names, and hands it the code of each declaration as it is needed.
type session struct {
	evaluator *Evaluator
	scope     *esm.Scope
	// engine is nil in a replay.
	engine *engine

	transcript Transcript
	heard      hash.Hash

	modules numbering[*esm.Module]
	units   numbering[*esm.Unit]
	// evaluated lists the units that were started, and running those that have not finished.
	evaluated, running []*esm.Unit
	scripts            []script
	problems           diag.List
	// converted says that the JSON Schemas are done. What runs after that serves the checks, and cannot fail a build.
	converted *struct{ evaluated, problems int }
	// reading is the scope in which identities are worked out.
	reading *esm.Scope

	firstZod   *imports.Module
	zodVersion string
	converters map[string]string
	// fresh says that the engine had loaded nothing.
	fresh bool
	// touchesZod says that some evaluated code could have altered zod, and spoiled that the engine
	// must not be used again.
	touchesZod, spoiled bool
	fatal               error

	timer    *time.Timer
	deadline time.Time
	timedOut atomic.Bool
}

// numbering gives things the small numbers by which the sandbox refers to them.
type numbering[T comparable] struct {
	items   []T
	numbers map[T]int
}

func (n *numbering[T]) of(item T) int {
	number, known := n.numbers[item]
	if !known {
		if n.numbers == nil {
			n.numbers = map[T]int{}
		}
		number = len(n.items)
		n.items, n.numbers[item] = append(n.items, item), number
	}
	return number
}

// answer is the sandbox's result for one export: a schema, or why there is none.
type answer struct {
	Schema         string
	Checks         map[string][]string
	Literal        bool
	Code           diag.Code
	Message, Stack string
	Path, Members  []string
}

// target is what a name stands for. The sandbox's side of this is Target in modules.ts.
type target struct {
	Kind    string `json:"kind"`
	Module  int    `json:"module"`
	Name    string `json:"name,omitempty"`
	From    string `json:"from,omitempty"`
	Units   []int  `json:"units,omitempty"`
	Hoisted bool   `json:"hoisted,omitempty"`
	Node    bool   `json:"node,omitempty"`
}

func newSession(evaluator *Evaluator, scope *esm.Scope, exports []Export) *session {
	s := &session{evaluator: evaluator, transcript: Transcript{Exports: exports}, heard: sha256.New()}
	s.scope = scope.Leaving(s.runsWhole)
	s.modules.of(scope.Root)
	return s
}

func (s *session) run(e *engine) ([]answer, error) {
	s.engine, e.session = e, s
	defer func() { e.session = nil }()
	request, err := json.Marshal(s.transcript.Exports)
	if err != nil {
		return nil, err
	}
	limit := s.evaluator.pool.timeLimit
	s.deadline = time.Now().Add(limit)
	s.timer = time.AfterFunc(limit, func() {
		s.timedOut.Store(true)
		e.vm.Interrupt()
	})
	result, err := e.vm.Call("__evaluate", string(request))
	if !s.timer.Stop() {
		s.spoiled = true
	}
	if err = errors.Join(s.fatal, err); err != nil {
		return nil, err
	}
	s.transcript.Result, _ = result.(string)
	return s.answers()
}

// answers reads the sandbox's result.
func (s *session) answers() ([]answer, error) {
	if s.converted != nil {
		s.evaluated, s.problems = s.evaluated[:s.converted.evaluated], s.problems[:s.converted.problems]
	}
	var answers []answer
	if err := json.Unmarshal([]byte(s.transcript.Result), &answers); err != nil {
		return nil, err
	}
	for i, one := range answers {
		if len(one.Schema) > maxSchemaSize {
			answers[i] = answer{Code: codeLimit, Message: fmt.Sprintf("its JSON Schema is over %d MiB", maxSchemaSize>>20)}
		}
		// zod may have been stopped halfway through setting up a class.
		s.spoiled = s.spoiled || one.Code == codeLimit
	}
	return answers, nil
}

// serve answers __host(operation, id, name). The time that it takes is not the schema's.
func (s *session) serve(args []any) (any, error) {
	if s.fatal != nil {
		return nil, s.fatal
	}
	if started := time.Now(); s.timer.Stop() {
		defer func() {
			s.deadline = s.deadline.Add(time.Since(started))
			s.timer.Reset(time.Until(s.deadline))
		}()
	}
	if len(args) != 3 {
		return nil, errors.New("__host takes three arguments")
	}
	operation, _ := args[0].(string)
	id, _ := args[1].(int)
	name, _ := args[2].(string)
	switch operation {
	case "url", "encode", "decode":
		return encoded(pure(operation, name))
	case "digest":
		return encoded("sha256:" + digest.Bytes([]byte(name)))
	case "function":
		name = s.engine.withoutTopLevel(name)
	}
	return s.exchange(question{operation, id, name})
}

func encoded(value any) (string, error) {
	data, err := json.Marshal(value)
	return string(data), err
}

// reply answers a question about the project.
func (s *session) reply(q question) (string, error) {
	switch operation, id := q.Operation, q.ID; {
	case id < 0:
	case operation == "unit" && id < len(s.units.items):
		return s.start(s.units.items[id]), nil
	case operation == "done" && len(s.running) > 0:
		s.running = s.running[:len(s.running)-1]
		return "", nil
	case operation == "converted":
		s.converted = &struct{ evaluated, problems int }{len(s.evaluated), len(s.problems)}
		return "", nil
	case operation == "commonjs" && id < len(s.modules.items):
		return s.commonJS(s.modules.items[id]), nil
	case id < len(s.modules.items):
		return encoded(s.ask(operation, s.modules.items[id], q.Name))
	}
	return "", fmt.Errorf("no such request: %s %d", q.Operation, q.ID)
}

func (s *session) ask(operation string, m *esm.Module, name string) any {
	switch operation {
	case "lookup":
		return s.describe(s.scope.Lookup(m, name))
	case "export":
		found, problems := s.scope.Export(m, name)
		if _, exported := m.Exports[name]; exported && found == (esm.Target{}) && problems == nil {
			problems = diag.List{nested(m.ExportSpan(name), name)}
		}
		return s.describe(found, problems)
	case "require":
		return s.describe(s.scope.Import(m, name))
	case "function":
		return s.identifyFunction(m, name)
	case "declaration":
		return s.identifyExport(m, name)
	case "owner":
		return s.owner(name)
	case "names":
		return append([]string{}, s.scope.ExportNames(m)...)
	}
	return s.converter(name)
}

func (s *session) describe(found esm.Target, problems diag.List) target {
	switch {
	case problems != nil:
		s.problems = append(s.problems, problems...)
		return target{Kind: "failed"}
	case found.Namespace != nil:
		return target{Kind: "namespace", Module: s.modules.of(found.Namespace)}
	case found.Foreign != nil:
		return s.describeForeign(found.Foreign)
	case found.Binding == nil:
		return target{Kind: "global"}
	}
	binding := found.Binding
	kind := binding.Units[0].Kind
	described := target{Kind: "binding", Module: s.modules.of(binding.Module), Name: binding.Name, Hoisted: kind == esm.Var || kind == esm.Let}
	for _, unit := range binding.Units {
		described.Units = append(described.Units, s.units.of(unit))
	}
	return described
}

func (s *session) describeForeign(foreign *esm.Foreign) target {
	switch {
	case foreign.CommonJS != nil:
		return target{Kind: "commonjs", Module: s.modules.of(foreign.CommonJS), Name: foreign.Name, Node: foreign.Importer.ESM}
	case foreign.Kind == imports.Supplied:
		return target{Kind: "supplied", From: foreign.Specifier, Name: foreign.Name}
	case foreign.Kind == imports.Resolved && foreign.Module.Package != nil && esm.Readable(foreign.Module.Path):
		return s.describeWhole(foreign.Module, foreign.Name)
	}
	return target{Kind: "absent", From: foreign.Specifier, Name: foreign.Name}
}

func (s *session) describeWhole(module imports.Module, name string) target {
	// Record File in the transcript, because two installed copies of one version have the same Path.
	s.hear(module.File)
	if s.engine != nil {
		if s.fatal = s.engine.load(module); s.fatal != nil {
			return target{Kind: "failed"}
		}
	}
	return target{Kind: "whole", From: module.Path, Name: name}
}

// start gives a unit's code: a function of its module's scope. It is empty if it must not run.
func (s *session) start(unit *esm.Unit) string {
	s.evaluated, s.running = append(s.evaluated, unit), append(s.running, unit)
	if known, ok := s.evaluator.runaways.Load(placeOf(unit)); ok {
		s.problems = append(s.problems, known.(diag.Diagnostic))
		return ""
	}
	if await := unit.Await(); await != nil {
		s.problems = append(s.problems, awaited(unit.Module.Span(await)))
		return ""
	}
	prefix, text := unit.Script()
	offset := unit.Start + strings.Index(unit.Module.Code[unit.Start:], text)
	const opening = `(function (__scope) { with (__scope) return function () { "use strict"; `
	return s.padding(unit.Module, offset, text) + opening + prefix + "\n" + text + "\n} })"
}

// reachesZod matches the ways to get at the state that zod shares between routes.
var reachesZod = regexp.MustCompile(`prototype|Prototype|__proto__|\bconfig\(|\bglobal(This|Config)?\b`)

// padding goes before the line that opens some of a module's Code. Stack traces name no file for evaluated
// code, so each piece is pushed down to lines of its own, by which a frame is traced back to it.
func (s *session) padding(m *esm.Module, offset int, text string) string {
	line := 2
	if last := len(s.scripts) - 1; last >= 0 {
		line = s.scripts[last].line + strings.Count(s.scripts[last].text, "\n") + 3
	}
	s.scripts = append(s.scripts, script{module: m, offset: offset, text: text, line: line})
	s.touchesZod = s.touchesZod || reachesZod.MatchString(text)
	return strings.Repeat("\n", line-2)
}
