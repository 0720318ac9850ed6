package workbench

import (
	"bytes"
	"io"
	"net/http"
	"reflect"
	"slices"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// These bound the time that parsing takes, which can grow with the square of a line's length. The page shows
// longer text as it was written.
const (
	longestMarkdown     = 256 << 10
	longestMarkdownLine = 16 << 10
)

// newMarkdown reads GitHub's Markdown, but takes HTML for text.
func newMarkdown() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough,
			extension.TaskList,
		),
		// With no HTML parsed, "unsafe" only keeps an address such as file:///notes.md. The page shows that as text.
		goldmark.WithRendererOptions(html.WithHardWraps(), html.WithUnsafe()),
	)
}

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
}

// serveMarkdown turns a result's Markdown into HTML, which runtime/workbench/src/show/markdown.ts reads.
func serveMarkdown(w http.ResponseWriter, r *http.Request) {
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, longestMarkdown))
	isLong := func(line []byte) bool { return len(line) > longestMarkdownLine }
	if err != nil || slices.ContainsFunc(bytes.Split(text, []byte("\n")), isLong) {
		http.Error(w, "It is too long to format.", http.StatusRequestEntityTooLarge)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_ = newMarkdown().Convert(text, w) // There is nobody to tell if the page has gone.
}
