package policy

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/routec/routec/compiler/diag"
)

// A document is a YAML file, and the mistakes found in it so far.
type document struct {
	name     string
	text     []byte
	lines    []int // the offset of each
	problems diag.List
}

// lineBreak is all that the YAML library counts as one.
var lineBreak = regexp.MustCompile("\r\n|[\r\u0085\u2028\u2029]")

func newDocument(name string, text []byte) *document {
	d := &document{name: name, text: lineBreak.ReplaceAll(text, []byte("\n"))}
	offset := 0
	for line := range bytes.Lines(d.text) {
		d.lines = append(d.lines, offset)
		offset += len(line)
	}
	return d
}

func (d *document) mistake(at diag.Span, hint, format string, args ...any) {
	d.problems = append(d.problems, diag.Errorf(codeInvalidPolicy, at, format, args...).WithHint("%s", hint))
}

// root gives nil if the file is not one YAML document.
func (d *document) root() *yaml.Node {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(d.text))
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		d.mistake(diag.InFile(d.name), "start it with `version: 1` and `rules:`", "the policy is empty")
		return nil
	}
	for err == nil {
		if err = decoder.Decode(&second); err == nil && !isNull(second.Content[0]) {
			d.mistake(d.at(second.Content[0]), "put all the rules in one list", "a policy is one YAML document, and this is a second")
			return nil
		}
	}
	if errors.Is(err, io.EOF) {
		return first.Content[0]
	}
	at, message := diag.InFile(d.name), err.Error()
	if load, ok := errors.AsType[*yaml.LoadError](err); ok && load.Mark.Line > 0 {
		at, message = d.span(d.offset(load.Mark.Line, load.Mark.Column), 1), load.Message
	}
	d.mistake(at, "indent with spaces, and put `|` and a new line before a value that starts with `!` or a quote, or holds `: `", "this is not YAML: %s", message)
	if offset := bytes.IndexRune(d.text, '\u00a0'); offset >= 0 {
		d.problems[0] = d.problems[0].WithNote(d.span(offset, 1), "this is a no-break space, which YAML does not take for a space")
	}
	return nil
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// mapping gives the values of the known keys, or nil. The first `required` of them must be there.
func (d *document) mapping(node *yaml.Node, what string, required int, known ...string) map[string]*yaml.Node {
	keys := "the keys of " + what + " are " + strings.Join(known, ", ")
	if node.Kind != yaml.MappingNode {
		d.mistake(d.at(node), keys, "%s must be a mapping", what)
		return nil
	}
	values := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		switch key := pair[0].Value; {
		case !slices.Contains(known, key):
			d.mistake(d.at(pair[0]), suggest(key, known, keys), "%s has no key %q", what, key)
		case values[key] != nil:
			d.mistake(d.at(pair[0]), "remove one, or start a new item with `-`", "%s has `%s` twice", what, key)
		default:
			values[key] = resolved(pair[1])
		}
	}
	for _, key := range known[:required] {
		if values[key] == nil {
			d.mistake(d.at(node), keys, "%s needs `%s`", what, key)
		}
	}
	return values
}

func suggest(word string, known []string, otherwise string) string {
	if meant, ok := diag.Nearest(word, known); ok {
		return "did you mean `" + meant + "`?"
	}
	return otherwise
}

// items reads a list, or a lone value as a list of one. node is nil for a key that is left out.
func items(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil || isNull(node):
		return nil
	case node.Kind != yaml.SequenceNode:
		return []*yaml.Node{node}
	}
	list := slices.Clone(node.Content)
	for i := range list {
		list[i] = resolved(list[i])
	}
	return list
}

// scalar gives "" for a key that is left out, and after a mistake.
func (d *document) scalar(node *yaml.Node, key string) string {
	switch {
	case node == nil:
	case node.Kind == yaml.ScalarNode && bytes.HasPrefix(d.text[d.start(node):], []byte("!")):
		// `! route.can.write` is valid YAML, but the `!` is dropped, which would give the opposite condition.
		d.mistake(d.span(d.start(node), 1), "put the value in quotes, or after `|` and a new line", "YAML reads this `!` as a tag, and drops it")
	case node.Kind != yaml.ScalarNode || isNull(node) || strings.TrimSpace(node.Value) == "":
		d.mistake(d.at(node), "", "`%s` must be text, and not empty", key)
	default:
		return node.Value
	}
	return ""
}

func (d *document) offset(line, column int) int {
	if line < 1 || line > len(d.lines) {
		return len(d.text)
	}
	offset := d.lines[line-1]
	for range column - 1 {
		_, size := utf8.DecodeRune(d.text[offset:])
		offset += size
	}
	return offset
}

// start is the offset of a node, after its anchor.
func (d *document) start(node *yaml.Node) int {
	rest := d.text[d.offset(node.Line, node.Column):]
	if anchored, ok := bytes.CutPrefix(rest, []byte("&"+node.Anchor)); ok {
		rest = bytes.TrimLeftFunc(anchored, unicode.IsSpace)
	}
	return len(d.text) - len(rest)
}

// span is diag.SpanAt without its search from the top of the file.
func (d *document) span(offset, length int) diag.Span {
	line, _ := slices.BinarySearch(d.lines, offset+1)
	start := d.lines[line-1]
	at := diag.SpanAt(d.name, d.text[start:], offset-start, length)
	at.Line += line - 1
	return at
}

func (d *document) at(node *yaml.Node) diag.Span {
	if node.Kind != yaml.ScalarNode || node.Value == "" {
		return d.span(d.start(node), 1)
	}
	return d.within(node, 0, len(node.Value))
}

// within finds a character of a scalar's value, by its index. Every style of scalar keeps the characters that are not
// white space in their order, so it counts those.
func (d *document) within(node *yaml.Node, index, length int) diag.Span {
	value := []rune(node.Value)
	wanted := len(slices.DeleteFunc(value[:min(index, len(value))], unicode.IsSpace))
	rest := d.text[d.start(node):]
	switch {
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && len(rest) > 0:
		rest = rest[1:]
	}
	// What CEL misses at the end lies just after the last character, and not on the next line of the file.
	atEnd := index >= utf8.RuneCountInString(strings.TrimRightFunc(node.Value, unicode.IsSpace))
	for len(rest) > 0 && (wanted > 0 || !atEnd) {
		c, size := character(rest, node.Style)
		if !unicode.IsSpace(c) {
			if wanted == 0 {
				break
			}
			wanted--
		}
		rest = rest[size:]
	}
	return d.span(len(d.text)-len(rest), length)
}

// character reads one character of a scalar, which may be an escape.
func character(text []byte, style yaml.Style) (c rune, size int) {
	const longestEscape = len(`\U00000000`)
	switch {
	case style&yaml.SingleQuotedStyle != 0 && bytes.HasPrefix(text, []byte("''")):
		return '\'', 2
	case style&yaml.DoubleQuotedStyle != 0 && text[0] == '\\':
		escape := string(text[:min(len(text), longestEscape)])
		if c, _, tail, err := strconv.UnquoteChar(escape, '"'); err == nil {
			return c, len(escape) - len(tail)
		}
		return ' ', 1 // It joins two lines, or the next character stands for itself.
	}
	return utf8.DecodeRune(text)
}
