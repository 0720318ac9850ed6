package diag

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
)

// maxLineText bounds the quoted line, so that a minified file does not flood the terminal.
const maxLineText = 200

// Span is a place in a file. Lines and columns start at 1, and columns count characters.
// A zero Line means the file as a whole.
type Span struct {
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Length   int    `json:"length,omitempty"`
	LineText string `json:"lineText,omitempty"`
	// Skipped counts the characters cut from the start of a long line.
	Skipped int `json:"skipped,omitempty"`
}

// InFile is the span of a whole file.
func InFile(file string) Span {
	return Span{File: file}
}

// SpanAt is the span of length bytes at a byte offset in src. It ends with its first line.
func SpanAt(file string, src []byte, offset, length int) Span {
	offset = min(max(offset, 0), len(src))
	start := bytes.LastIndexByte(src[:offset], '\n') + 1
	line, _, _ := bytes.Cut(src[start:], []byte("\n"))
	number := bytes.Count(src[:start], []byte("\n")) + 1
	return spanInLine(file, number, bytes.TrimSuffix(line, []byte("\r")), offset-start, length)
}

func spanInLine(file string, number int, line []byte, offset, length int) Span {
	offset = min(offset, len(line))
	end := min(offset+max(length, 0), len(line))
	before := utf8.RuneCount(line[:offset])
	span := Span{File: file, Line: number, Column: before + 1, Length: utf8.RuneCount(line[offset:end])}
	if len(line) <= maxLineText {
		span.LineText = string(line)
		return span
	}
	text := bytes.Runes(line)
	span.Skipped = max(0, before-maxLineText/2)
	span.LineText = string(text[span.Skipped:min(len(text), span.Skipped+maxLineText)])
	return span
}

// String gives file:line:column, or as much of it as is known.
func (s Span) String() string {
	if s.Line == 0 {
		return s.File
	}
	return fmt.Sprintf("%s:%d:%d", s.File, s.Line, s.Column)
}

var jsxTag = regexp.MustCompile(`(^|[\s(])</?[A-Za-z][\w.]*[\s/>]`)

// FromESBuild turns one of esbuild's errors into a diagnostic.
func FromESBuild(code Code, message api.Message) Diagnostic {
	d := Errorf(code, spanOf(message.Location), "%s", message.Text)
	if message.Location != nil && message.Location.Suggestion != "" {
		d = d.WithHint("try %q here", message.Location.Suggestion)
	}
	if at := message.Location; at != nil && code == "syntax-error" && strings.HasSuffix(at.File, "ts") && jsxTag.MatchString(at.LineText) {
		d = d.WithHint("if this is JSX, rename the file to .tsx")
	}
	for _, note := range message.Notes {
		// Notes without a place advise on esbuild's own flags, which our users do not have.
		if note.Location != nil {
			d = d.WithNote(spanOf(note.Location), "%s", note.Text)
		}
	}
	return d
}

func spanOf(at *api.Location) Span {
	if at == nil {
		return Span{}
	}
	line, _, _ := bytes.Cut([]byte(at.LineText), []byte("\n"))
	return spanInLine(at.File, at.Line, line, at.Column, at.Length)
}
