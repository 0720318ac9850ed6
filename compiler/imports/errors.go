package imports

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/routec/routec/compiler/diag"
)

// The diagnostics of scanning and resolving.
const (
	CodeUnresolved      diag.Code = "unresolved-import"
	CodeMissingPackage  diag.Code = "missing-package"
	CodeNotExported     diag.Code = "not-exported"
	CodeBrowserBuiltin  diag.Code = "builtin-in-browser"
	CodeInvalidManifest diag.Code = "invalid-package-json"
	CodeInvalidTSConfig diag.Code = "invalid-tsconfig"
	CodeAmbiguous       diag.Code = "ambiguous-import"
	CodeSymlinkLoop     diag.Code = "symlink-loop"
	CodeTooLarge        diag.Code = "file-too-large"
	CodeTooDeep         diag.Code = "nesting-too-deep"
	CodeEncoding        diag.Code = "invalid-encoding"
	CodeUnreadable      diag.Code = "unreadable-file"
)

// An Error says why a file could not be found or read, and what to do.
type Error struct {
	Code    diag.Code
	Message string
	Hint    string
	// Span is set when the fault is in another file than the importer, such as
	// a package.json that does not parse.
	Span diag.Span
	// Package is the npm package that is not installed.
	Package string
	// Wanted is the path in the file system where a file was expected, as the
	// specifier spells it: perhaps without its extension.
	Wanted string
}

func (e *Error) Error() string { return e.Message }

// Is makes errors.Is(err, fs.ErrNotExist) true when the only fault is that
// nothing is there.
func (e *Error) Is(target error) bool {
	switch e.Code {
	case CodeUnresolved, CodeMissingPackage, CodeNotExported, CodeBrowserBuiltin:
		return target == fs.ErrNotExist
	}
	return false
}

func errorf(code diag.Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) hint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) in(span diag.Span) *Error {
	e.Span = span
	return e
}

// Diagnose turns an error from a Resolver into a diagnostic. It points at the
// faulty file when there is one, and otherwise at the import.
func Diagnose(err error, at diag.Span) diag.Diagnostic {
	var e *Error
	if !errors.As(err, &e) {
		return diag.Errorf(CodeUnreadable, at, "%v", err)
	}
	if e.Span.File != "" {
		at = e.Span
	}
	d := diag.Errorf(e.Code, at, "%s", e.Message)
	d.Hint = e.Hint
	return d
}
