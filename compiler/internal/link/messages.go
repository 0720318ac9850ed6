package link

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

// CodeSuspicious is a warning from esbuild about first-party code, such as a
// duplicate key or a comparison that is never true.
const CodeSuspicious diag.Code = "suspicious-code"

func (b *build) diagnostics(built api.BuildResult) diag.List {
	problems := b.problems
	for _, message := range built.Errors {
		problems = append(problems, b.explain(message))
	}
	for _, message := range built.Warnings {
		if message.Location == nil {
			continue
		}
		// Users cannot act on warnings about other people's code.
		if n := b.node(message.Location.File); n != nil && n.module.File != "" && n.module.Package == nil {
			warning := b.translate(CodeSuspicious, message)
			warning.Severity = diag.Warning
			problems = append(problems, warning)
		}
	}
	return problems.Sorted()
}

// explain prefers the Resolver's account of a failure to esbuild's.
func (b *build) explain(message api.Message) diag.Diagnostic {
	d := b.translate(CodeBundle, message)
	cause, _ := message.Detail.(error)
	if quoted, ok := strings.CutPrefix(message.Text, "Could not resolve "); ok {
		specifier, _ := strconv.Unquote(quoted)
		cause = b.failures[failure{d.File, specifier}]
	}
	if isResolverError(cause) {
		return imports.Diagnose(cause, d.Span)
	}
	return d
}

func isResolverError(err error) bool {
	_, ok := errors.AsType[*imports.Error](err)
	return ok
}

var quotedName = regexp.MustCompile(`"m\d+(\.\w+)?:[^"]*"`)

func (b *build) translate(code diag.Code, message api.Message) diag.Diagnostic {
	d := diag.FromESBuild(code, message)
	d.File, d.Message = b.rename(d.File), b.renameWithin(d.Message)
	for i := range d.Notes {
		note := &d.Notes[i]
		note.File, note.Message = b.rename(note.File), b.renameWithin(note.Message)
	}
	return d
}

func (b *build) rename(name string) string {
	if n := b.node(name); n != nil {
		return n.module.Path
	}
	return name
}

func (b *build) renameWithin(text string) string {
	return quotedName.ReplaceAllStringFunc(text, func(quoted string) string {
		return `"` + b.rename(quoted[1:len(quoted)-1]) + `"`
	})
}

func (b *build) notSupplied(specifier string) error {
	e := &imports.Error{Code: imports.CodeUnresolved, Message: fmt.Sprintf("%q is not a module that routec supplies to this code", specifier)}
	if len(b.Supplied) > 0 {
		e.Hint = "it may import " + strings.Join(slices.Sorted(maps.Keys(b.Supplied)), ", ")
	}
	return e
}
