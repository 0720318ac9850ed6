// Package explain reads the entries of docs/diagnostics.md, for `routec explain`.
package explain

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/docs"
)

// Entry is what the manual says of one code, as plain text.
type Entry struct {
	Code, Meaning, Advice string
	// Section is the heading that its table is under.
	Section string
	// Links are the pages that it refers to, from the repository's root.
	Links []string
}

// Entries gives a row of each table for each code in its first cell, in the page's order.
func Entries() []Entry {
	source := []byte(docs.Diagnostics)
	page := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	var entries []Entry
	var section string
	for block := range children(page) {
		if block.Kind() == ast.KindHeading {
			section = (&Entry{}).plain(block, source)
		}
		for row := range children(block) {
			if row.Kind() != tables.KindTableRow || row.ChildCount() != 3 {
				continue
			}
			entry := Entry{Section: section}
			entry.Meaning = entry.plain(row.FirstChild().NextSibling(), source)
			entry.Advice = entry.plain(row.LastChild(), source)
			for code := range children(row.FirstChild()) {
				if code.Kind() == ast.KindCodeSpan {
					entry.Code = entry.plain(code, source)
					entries = append(entries, entry)
				}
			}
		}
	}
	return entries
}

func children(parent ast.Node) func(yield func(ast.Node) bool) {
	return func(yield func(ast.Node) bool) {
		for child := parent.FirstChild(); child != nil && yield(child); {
			child = child.NextSibling()
		}
	}
}

// plain gives the text in a node, and adds its links to the entry.
func (e *Entry) plain(parent ast.Node, source []byte) string {
	var out strings.Builder
	for node := range children(parent) {
		switch node := node.(type) {
		case *ast.Text:
			out.Write(node.Value(source))
		case *ast.CodeSpan:
			out.WriteString("`" + e.plain(node, source) + "`")
		case *ast.Link:
			e.Links = append(e.Links, fromRoot(string(node.Destination)))
			out.WriteString(e.plain(node, source))
		default:
			out.WriteString(e.plain(node, source))
		}
	}
	return out.String()
}

func fromRoot(link string) string {
	switch {
	case strings.Contains(link, "://"):
		return link
	case strings.HasPrefix(link, "#"):
		return "docs/diagnostics.md" + link
	}
	return path.Join("docs", link)
}

// Find gives the entries of a code, which may be pasted with what is printed around it: `error[unknown-key]:`.
// If there are none, the error suggests other codes.
func Find(typed string) ([]Entry, error) {
	code := strings.ToLower(strings.TrimSpace(typed))
	if _, inside, bracketed := strings.Cut(code, "["); bracketed {
		code, _, _ = strings.Cut(inside, "]")
	}
	var found []Entry
	var codes, containing []string
	for _, entry := range Entries() {
		codes = append(codes, entry.Code)
		if entry.Code == code {
			found = append(found, entry)
		} else if len(code) > 2 && strings.Contains(entry.Code, code) {
			containing = append(containing, entry.Code)
		}
	}
	if found != nil {
		return found, nil
	}
	if nearest, near := diag.Nearest(code, codes); near && containing == nil {
		containing = []string{nearest}
	}
	if containing == nil {
		return nil, fmt.Errorf("there is no code %q; `explain` with no code lists them all", typed)
	}
	slices.Sort(containing)
	return nil, fmt.Errorf("there is no code %q; did you mean %s?", typed, strings.Join(slices.Compact(containing), " or "))
}
