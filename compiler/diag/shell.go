package diag

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./:@+-]+$`)

// ShellWord keeps text one word, in a command that a message asks the user to paste.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
