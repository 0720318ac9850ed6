package bundle

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/graph"
)

const codeInvalidTemplate diag.Code = "invalid-template"

const defaultTemplate = `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
</head>
<body>
<div id="root"></div>
</body>
</html>
`

// template is the HTML around an App's styles and script.
type template struct {
	module imports.Module
	text   []byte
}

func readTemplate(project *imports.Resolver, page *graph.Page) (template, diag.List) {
	if page.Template == "" {
		return template{text: fmt.Appendf(nil, defaultTemplate, html.EscapeString(page.Title))}, nil
	}
	at := diag.InFile(page.Template)
	module, err := project.Open(page.Template)
	var text []byte
	if err == nil {
		text, err = project.Read(module)
	}
	if err != nil {
		return template{}, diag.List{imports.Diagnose(err, at)}
	}
	if !utf8.Valid(text) {
		return template{}, diag.List{diag.Errorf(codeInvalidTemplate, at, "the template is not UTF-8").WithHint("save it as UTF-8")}
	}
	text, _ = unicode.UTF8BOM.NewDecoder().Bytes(text)
	t := template{module: module, text: bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))}
	return t, t.checkSelfContained()
}

const attributes = `(?:"[^"]*"|'[^']*'|[^>"'])*`

var (
	// markup matches a comment, an element whose content is not markup, or one tag.
	markup = regexp.MustCompile(`(?is)<!--.*?-->|<script\b.*?</script\s*>|<style\b.*?</style\s*>|` +
		`<title\b.*?</title\s*>|<textarea\b.*?</textarea\s*>|</?[a-z]` + attributes + `>`)
	tag       = regexp.MustCompile(`(?i)^<(/?[a-z][^\s/>]*)` + attributes)
	attribute = regexp.MustCompile(`([^\s"'=<>/]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)`)
	styleURL  = regexp.MustCompile(`(?i)(?:url\(|@import\s*["'])\s*["']?([^"')\s]+)`)
	// located matches a reference that needs no file beside the page.
	located = regexp.MustCompile(`(?i)^([a-z][a-z0-9+.-]*:|//|#|$)`)
)

// checkSelfContained refuses a reference to a file beside the template, which a host could never load.
func (t template) checkSelfContained() diag.List {
	var problems diag.List
	check := func(start, end int) {
		if target := strings.Trim(string(t.text[start:end]), `"' `); !located.MatchString(target) {
			problems = append(problems, diag.Errorf(codeInvalidTemplate, diag.SpanAt(t.module.Path, t.text, start, end-start),
				"an App is one HTML resource, so its template cannot load %s", target).
				WithHint("remove this: routec adds the App's script and styles, and inlines what they import"))
		}
	}
	for _, at := range markup.FindAllIndex(t.text, -1) {
		element := t.text[at[0]:at[1]]
		start := tag.FindSubmatch(element)
		if start == nil {
			continue
		}
		name := strings.ToLower(string(start[1]))
		for _, found := range attribute.FindAllSubmatchIndex(start[0], -1) {
			key := strings.ToLower(string(element[found[2]:found[3]]))
			if key == "src" || key == "srcset" || key == "poster" || key == "href" && name != "a" {
				check(at[0]+found[4], at[0]+found[5])
			}
		}
		if name == "style" {
			for _, found := range styleURL.FindAllSubmatchIndex(element, -1) {
				check(at[0]+found[2], at[0]+found[3])
			}
		}
	}
	return problems
}

var (
	styleEnd  = regexp.MustCompile(`(?i)</(style)`)
	scriptEnd = regexp.MustCompile(`(?i)</(script)`)
)

// fill puts the styles at the end of the head and the script at the end of the body. HTML may leave
// out the tags of either.
func (t template) fill(css, js []byte) []byte {
	ends := map[string]int{}
	for _, at := range markup.FindAllIndex(t.text, -1) {
		if found := tag.FindSubmatch(t.text[at[0]:at[1]]); found != nil {
			name := strings.ToLower(string(found[1]))
			ends[name] = cmp.Or(ends[name], at[0])
		}
	}
	body := cmp.Or(ends["/body"], ends["/html"], len(t.text))
	head := min(cmp.Or(ends["/head"], ends["body"], body), body)
	var style []byte
	if len(css) > 0 {
		style = slices.Concat([]byte("<style>"), styleEnd.ReplaceAll(css, []byte(`<\/$1`)), []byte("</style>\n"))
	}
	// After "<!--" and "<script" in a script's text, HTML ignores the end tag until it has seen "-->".
	script := slices.Concat([]byte(`<script type="module">`), scriptEnd.ReplaceAll(js, []byte(`<\/$1`)), []byte("/*-->*/</script>\n"))
	return slices.Concat(t.text[:head], style, t.text[head:body], script, t.text[body:])
}
