package diag

import (
	"strings"
	"testing"
)

func written(t *testing.T, list List, options Options) string {
	t.Helper()
	var out strings.Builder
	if err := list.Write(&out, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWrite(t *testing.T) {
	src := "first\r\n\tconst é = now();\r\n"
	d := Errorf("some-code", SpanAt("a,b.ts", []byte(src), strings.Index(src, "now"), 5), "100%% \x1b[2Jwrong").
		WithNote(InFile("npm/x@1/i.js"), "here too").
		WithHint("one\ntwo")
	list := List{d, Warnf("other", InFile("a.ts"), "hm"), d}
	for format, want := range map[Format]string{
		Text: "p/a,b.ts:2:12: error[some-code]: 100% \ufffd[2Jwrong\n" +
			"    2 | \tconst é = now();\n" +
			"      | \t          ^~~~~\n" +
			"npm/x@1/i.js: note: here too\n" +
			"  hint: one\n        two\n\n" +
			"p/a.ts: warning[other]: hm\n\n",
		GitHub: "::error file=p/a%2Cb.ts,line=2,col=12,title=some-code::100%25 \x1b[2Jwrong%0Anpm/x@1/i.js: here too%0Aone%0Atwo\n" +
			"::warning file=p/a.ts,title=other::hm\n",
	} {
		if got := written(t, list, Options{Format: format, Prefix: "p"}); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", format, got, want)
		}
	}
	if got := written(t, nil, Options{Format: JSON}); got != "{\n  \"diagnostics\": []\n}\n" {
		t.Errorf("no diagnostics as JSON: %s", got)
	}
}

func TestLongLineIsCutAroundTheCaret(t *testing.T) {
	src := strings.Repeat("x", 5000) + "HERE" + strings.Repeat("y", 5000)
	lines := strings.Split(List{Errorf("c", SpanAt("a.js", []byte(src), 5000, 4), "m")}.String(), "\n")
	if !strings.HasPrefix(lines[0], "a.js:1:5001:") || len(lines[1]) > 220 || strings.Index(lines[1], "HERE") != strings.Index(lines[2], "^~~~") {
		t.Error(strings.Join(lines, "\n"))
	}
}

func TestNearest(t *testing.T) {
	known := []string{"title", "targets", "description", "inputSchema"}
	for typed, want := range map[string]string{
		"titel": "title", "target": "targets", "descripton": "description", "INPUTSCHEMA": "inputSchema", "name": "", "": "", //nolint:misspell // The slip is the input.
	} {
		if got, _ := Nearest(typed, known); got != want {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}
