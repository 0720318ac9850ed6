package analyze

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/frontmatter"
	"github.com/routec/routec/compiler/static"
)

const (
	codeInvalidSkill       diag.Code = "invalid-skill"
	codeUnknownSkillKey    diag.Code = "unknown-skill-key"
	codeInvalidMarkdown    diag.Code = "invalid-markdown-route"
	codeUnknownMarkdownKey diag.Code = "unknown-front-matter-key"
)

var (
	yamlLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	// noBreakSpace finds one where YAML needs a space. It comes with text that is copied from a page.
	noBreakSpace = regexp.MustCompile(`(?m)^[ -]*(?:[\w-]+:)?[\x{a0}\x{202f}]`)
)

// document is the Markdown file of a route, whose front matter is the route's config.
type document struct {
	route convention.Route
	spec  *convention.Spec
	text  []byte
	// whole says that its name is its folder's, and that it ships as it is.
	whole               bool
	invalid, unknownKey diag.Code
}

// readFrontMatter checks the top of a route's Markdown file and makes it the analysis's config.
func readFrontMatter(route convention.Route, text []byte, analysis *Analysis) diag.List {
	d := document{route: route, spec: route.Kind.Spec(), text: text, invalid: codeInvalidMarkdown, unknownKey: codeUnknownMarkdownKey}
	if d.whole = d.spec.Form == convention.Folder; d.whole {
		d.invalid, d.unknownKey = codeInvalidSkill, codeUnknownSkillKey
	}
	mapping, problems := d.parse()
	if problems != nil {
		return problems
	}
	analysis.Spans["config"] = d.at(1, 1)
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0].Value, jsonOf(pair[1])
		keyAt, valueAt := d.at(pair[0].Line, pair[0].Column), d.at(pair[1].Line, pair[1].Column)
		if _, repeated := analysis.Config[key]; repeated {
			problems = append(problems, diag.Errorf(d.invalid, keyAt, "`%s` is given twice", key).WithHint("remove one"))
		}
		analysis.Config[key], analysis.Spans["config."+key] = value, valueAt
		problems = append(problems, d.checkCut(pair[0], pair[1])...)
		if declared := d.spec.Key(key); declared == nil {
			problems = append(problems, d.checkUnknown(key, keyAt)...)
		} else {
			problems = append(problems, d.checkValue(declared, value, valueAt)...)
		}
	}
	for _, key := range d.spec.Keys {
		if _, given := analysis.Config[key.Name]; key.Required && !given {
			problems = append(problems, diag.Errorf(d.invalid, d.at(1, 1), "the %s has no `%s`", d.spec.Noun, key.Name).
				WithHint("add `%s:` to its front matter", key.Name))
		}
	}
	return problems
}

func (d document) at(line, column int) diag.Span {
	return spanOfLine(d.route.Source, d.text, line, column)
}

// checkUnknown speaks only of a likely slip, because hosts add keys of their own.
func (d document) checkUnknown(key string, at diag.Span) diag.List {
	problem := diag.Warnf(d.unknownKey, at, "%ss have no key `%s`", d.spec.Noun, key)
	if d.spec.KeyHint != nil && d.spec.KeyHint(key) != "" {
		return diag.List{problem.WithHint("%s", d.spec.KeyHint(key))}
	}
	checked := slices.DeleteFunc(slices.Clone(d.spec.Keys), func(key declare.Key) bool { return key.Shape.Form == declare.FormAny })
	if nearest, ok := diag.Nearest(key, slices.Sorted(slices.Values(checked.Names()))); ok {
		return diag.List{problem.WithHint("did you mean `%s`?", nearest)}
	}
	return nil
}

func (d document) checkValue(key *declare.Key, value any, at diag.Span) diag.List {
	noun, named := d.spec.Noun, "file"
	if d.whole {
		named = "folder"
	}
	switch wanted := key.Shape.Want; {
	case key.Shape.Form == declare.FormData && !key.Shape.Accepts(value):
		return diag.List{diag.Errorf(d.invalid, at, "a %s's `%s` must be %s", noun, key.Name, wanted).WithHint("make it %s", wanted)}
	case key.Name == "name" && value != d.route.Name:
		return diag.List{diag.Errorf(d.invalid, at, "the %s is named %q, but its %s %q", noun, value, named, d.route.Name).WithHint("give both the same name")}
	}
	problems := static.CheckData(key.Shape, value, key.Name)
	for i := range problems {
		problems[i].Span = at
	}
	return problems
}

// parse gives the front matter's mapping. A kind that requires no key may have none.
func (d document) parse() (*yaml.Node, diag.List) {
	refuse := func(line int, message, hint string) (*yaml.Node, diag.List) {
		if at := noBreakSpace.FindIndex(d.text); at != nil && !bytes.Contains(d.text[:at[0]], []byte("\n---\n")) {
			line = 1 + bytes.Count(d.text[:at[0]], []byte("\n"))
			message, hint = "the front matter has a no-break space, which YAML does not take for a space", "type a plain space in its place"
		}
		return nil, diag.List{diag.Errorf(d.invalid, d.at(line, 1), "%s", message).WithHint("%s", hint)}
	}
	required := slices.DeleteFunc(slices.Clone(d.spec.Keys), func(key declare.Key) bool { return !key.Required }).Names()
	keys := "its keys"
	if len(required) > 0 {
		keys = "`" + strings.Join(required, ":` and `") + ":`"
	}
	form := "start the file with a line of ---, then " + keys + ", then another line of ---"
	head, body := frontmatter.Split(d.text)
	switch {
	case !utf8.Valid(d.text):
		return refuse(1, "the file is not UTF-8", "save it as UTF-8")
	case head == nil && (len(required) > 0 || frontmatter.IsMeant(d.text)):
		return refuse(1, fmt.Sprintf("the file does not start with front matter of up to %d KiB", frontmatter.MaxSize>>10), form)
	case !d.whole && len(bytes.TrimSpace(body)) == 0:
		return refuse(1, fmt.Sprintf("the %s has no prompt", d.spec.Noun), "write it below the front matter")
	}
	var parsed yaml.Node
	if err := yaml.Unmarshal(head, &parsed); err != nil {
		line := 1
		if found := yamlLine.FindStringSubmatch(err.Error()); found != nil && found[1] != "" {
			line, _ = strconv.Atoi(found[1])
		}
		return refuse(line, "the front matter is not YAML: "+yamlLine.ReplaceAllString(err.Error(), ""), "put quotes around a value that holds `: ` or starts with a symbol")
	}
	switch {
	case len(required) == 0 && (len(parsed.Content) == 0 || parsed.Content[0].Tag == "!!null"):
		return &yaml.Node{}, nil
	case len(parsed.Content) != 1 || parsed.Content[0].Kind != yaml.MappingNode:
		return refuse(1, "the front matter has no keys", form)
	case !d.whole && borrows(&parsed):
		// A host would see values that the contract does not, and editing a key could orphan an alias.
		return refuse(1, "the front matter has a YAML alias or merge key", "write each value out")
	}
	return parsed.Content[0], nil
}

func borrows(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || node.Tag == "!!merge" || slices.ContainsFunc(node.Content, borrows)
}

// jsonOf is a YAML value as JSON data. A scalar other than a boolean keeps its text, so that
// `version: 1.10` is not rounded. An alias to anything but a scalar is null, so it cannot multiply.
func jsonOf(node *yaml.Node) any {
	switch {
	case node.Kind == yaml.MappingNode:
		object := map[string]any{}
		for pair := range slices.Chunk(node.Content, 2) {
			object[pair[0].Value] = jsonOf(pair[1])
		}
		return object
	case node.Kind == yaml.SequenceNode:
		items := []any{}
		for _, item := range node.Content {
			items = append(items, jsonOf(item))
		}
		return items
	case node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.ScalarNode:
		return jsonOf(node.Alias)
	case node.Kind == yaml.AliasNode || node.Tag == "!!null":
		return nil
	case node.Tag == "!!bool":
		return strings.EqualFold(node.Value, "true")
	}
	return node.Value
}

// spanOfLine runs from a line and a column, which counts characters, to the line's end.
func spanOfLine(file string, text []byte, line, column int) diag.Span {
	offset := 0
	for current := range bytes.Lines(text) {
		if line--; line == 0 {
			rest := bytes.TrimSuffix(current, []byte("\n"))
			for ; column > 1; column-- {
				_, size := utf8.DecodeRune(rest)
				rest, offset = rest[size:], offset+size
			}
			return diag.SpanAt(file, text, offset, len(rest))
		}
		offset += len(current)
	}
	return diag.InFile(file)
}
