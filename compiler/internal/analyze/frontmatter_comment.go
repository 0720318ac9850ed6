package analyze

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/routec/routec/compiler/diag"
)

const codeCutValue diag.Code = "front-matter-comment"

// textAfterHash matches a comment that starts as `#12` and `#general` do. People put a space after a real one.
var textAfterHash = regexp.MustCompile(`^#[^\s#]`)

// checkCut warns where YAML takes the end of an unquoted value for a comment. Any comment after a
// description is suspect. After another key's value, `model: haiku # cheap` is plainly meant.
func (d document) checkCut(key, value *yaml.Node) diag.List {
	if value.Kind != yaml.ScalarNode || value.Style != 0 {
		return nil
	}
	comment, line := value.LineComment, value.Line
	if value.Value == "" {
		comment, line = comment+key.LineComment, key.Line
	}
	if comment == "" || key.Value != "description" && !textAfterHash.MatchString(comment) {
		return nil
	}
	at := d.at(value.Line, value.Column)
	lines := strings.Split(string(d.text), "\n")
	for i := line - 1; i < len(lines); i++ {
		if before, found := strings.CutSuffix(strings.TrimSpace("."+lines[i]), strings.TrimSpace(comment)); found {
			at = d.at(i+1, len([]rune(before)))
			break
		}
	}
	return diag.List{diag.Warnf(codeCutValue, at, "`%s` ends before this `#`, which starts a comment in YAML", key.Value).
		WithHint("put quotes around the whole value, or move the comment to a line of its own")}
}
