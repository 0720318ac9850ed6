package schema

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/esm"
)

// The sandbox gives most of these by their strings.
const (
	codeNeedsRuntime     diag.Code = "schema-needs-runtime"
	codeNotDeterministic diag.Code = "schema-not-deterministic"
	codeUnrepresentable  diag.Code = "schema-unrepresentable"
	codeChanged          diag.Code = "schema-changed"
	codeThrew            diag.Code = "schema-threw"
	codeLimit            diag.Code = "schema-limit"
	codeNotASchema       diag.Code = "not-a-schema"
	codeRawShape         diag.Code = "raw-shape"
	codeMissingPeer      diag.Code = "missing-peer"

	// reported is the sandbox's answer when the session already holds the diagnostic.
	reported diag.Code = "reported"
)

// maxSchemaSize bounds one JSON Schema.
const maxSchemaSize = 4 << 20

// wording has a format, of the export's name and the sandbox's message, and a hint for each code.
var wording = map[diag.Code]struct{ format, hint string }{
	codeNeedsRuntime: {"`%s` %s",
		"schemas are evaluated at build time, with no I/O: move this into the handler or a .refine() callback"},
	codeNotDeterministic: {"`%s` %s",
		"a schema must be the same in every build: use a fixed value, or make the field optional and fill it in in the handler"},
	codeUnrepresentable: {"`%s` has no JSON Schema: %s",
		"describe what travels as JSON, such as a string for a date (in zod, z.iso.datetime()); in a result, pipe a transform into a schema"},
	codeThrew: {"evaluating `%s` threw %s",
		"only the declarations that a schema reads are run, so it cannot rely on a top-level statement"},
	codeLimit: {"evaluating `%s` was stopped: %s",
		"look for an endless loop or recursion; a recursive schema must refer to one constant, through a getter or z.lazy()"},
	codeNotASchema: {"`%s` %s", "export a schema of zod, valibot, arktype, TypeBox or another Standard Schema library that gives JSON Schema, or wrap a JSON Schema in fromJsonSchema() from 'agent-bundle'"},
	codeRawShape:   {"`%s` %s", "make it one schema, with its library's object()"},
}

// script is a piece of a module's Code as the engine got it, starting at a line.
type script struct {
	module *esm.Module
	offset int
	text   string
	line   int
}

// place names a unit across sessions.
type place struct {
	path  string
	start int
}

func placeOf(unit *esm.Unit) place { return place{unit.Module.Path, unit.Start} }

func awaited(at diag.Span) diag.Diagnostic {
	return diag.Errorf(codeNeedsRuntime, at, "a schema depends on this `await`, and a build waits for nothing").
		WithHint("declare what the schema reads without `await`")
}

func changed(change esm.Change) diag.Diagnostic {
	problem := change.Diagnostic(codeChanged, "a schema")
	if !strings.HasPrefix(change.At.File, "npm/") {
		return problem
	}
	return problem.WithHint("this package cannot run whole in a build, as it uses Node while it loads, imports CommonJS or JSON, or is over %d MiB: "+
		"import a smaller part of it, or use fromJsonSchema()", maxWhole>>20)
}

func nested(at diag.Span, name string) diag.Diagnostic {
	return diag.Errorf(codeNeedsRuntime, at, "`%s` is declared inside a block, or in a module with a top-level `using`", name).
		WithHint("declare it with a top-level `const`, in a module of its own if need be")
}

// stopped is the answer for an evaluation that did not come to its end.
func (s *session) stopped(err error) answer {
	if s.timedOut.Load() {
		return answer{Code: codeLimit, Message: fmt.Sprintf("it ran for more than %v", s.evaluator.pool.timeLimit)}
	}
	if strings.Contains(err.Error(), "out of memory") {
		return answer{Code: codeLimit, Message: "out of memory"}
	}
	return answer{Code: codeThrew, Message: err.Error()}
}

func (s *session) diagnose(export string, failure answer) diag.Diagnostic {
	exported := s.scope.Root.ExportSpan(export)
	words, message := wording[failure.Code], failure.Message
	if failure.Code == codeLimit && len(s.running) > 0 {
		// Where exactly it was stopped is chance, and the diagnostic must not be.
		unit := s.running[len(s.running)-1]
		problem := diag.Errorf(codeLimit, unit.Module.BindingSpan(unit.Names[0]), "evaluating this for a schema was stopped: %s", message).
			WithHint("%s", words.hint)
		s.evaluator.runaways.Store(placeOf(unit), problem)
		return problem
	}
	var at diag.Span
	if failure.Code != codeLimit {
		at = s.frame(failure.Stack)
	}
	if fields := fieldsOf(failure.Path); fields != nil {
		message += fmt.Sprintf(", at `%s`", strings.Join(fields, "."))
		at = s.field(fields[len(fields)-1])
	}
	problem := diag.Errorf(failure.Code, cmp.Or(at, exported), words.format, export, message).WithHint("%s", words.hint)
	if failure.Code == codeThrew {
		problem = s.nameLack(problem, export, failure)
	}
	if problem.File != exported.File {
		problem = problem.WithNote(exported, "`%s` is exported here", export)
	}
	return problem
}

var evaluatedFrame = regexp.MustCompile(`<input>:(\d+):(\d+)`)

// frame is the innermost place of a stack trace that is the user's code, or failing that a package's.
func (s *session) frame(stack string) diag.Span {
	var inPackage diag.Span
	for _, match := range evaluatedFrame.FindAllStringSubmatch(stack, -1) {
		if module, offset := s.placeOfFrame(match); module != nil && module.Package == nil {
			return module.SpanAt(offset)
		} else if module != nil {
			inPackage = cmp.Or(inPackage, module.SpanAt(offset))
		}
	}
	return inPackage
}

// placeOfFrame gives the module and the offset in its Code for a match of evaluatedFrame. The module may be nil.
func (s *session) placeOfFrame(match []string) (*esm.Module, int) {
	line, _ := strconv.Atoi(match[1])
	column, _ := strconv.Atoi(match[2])
	for _, piece := range s.scripts {
		if offset, ok := piece.offsetOf(line, column); ok {
			return piece.module, offset
		}
	}
	return nil, 0
}

// offsetOf turns the engine's line and column, which counts characters, into an offset in Code.
func (p script) offsetOf(line, column int) (int, bool) {
	offset, at := p.offset, p.line
	for text := range strings.Lines(p.text) {
		if at == line {
			characters := []rune(text)
			return offset + len(string(characters[:min(max(column-1, 0), len(characters))])), true
		}
		offset, at = offset+len(text), at+1
	}
	return 0, false
}

// fieldsOf picks the property names from a path in a JSON Schema.
func fieldsOf(path []string) []string {
	var fields []string
	for i := 0; i+1 < len(path); i++ {
		if path[i] == "properties" {
			i++
			fields = append(fields, path[i])
		}
	}
	return fields
}

// field is the value of the property with a name, if the evaluated code has just one such.
func (s *session) field(name string) diag.Span {
	var found []diag.Span
	for _, unit := range s.evaluated {
		esm.Inspect(unit.Node, func(node ast.Node) bool {
			if property, ok := node.(*ast.PropertyKeyed); ok {
				if key, ok := property.Key.(*ast.StringLiteral); ok && key.Value.String() == name {
					found = append(found, unit.Module.Span(property.Value))
				}
			}
			return true
		})
	}
	if len(slices.Compact(found)) != 1 {
		return diag.Span{}
	}
	return found[0]
}
