package typecheck

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/routec/routec/compiler/diag"
)

const codeTypeError diag.Code = "type-error"

var reportLine = regexp.MustCompile(`^(?:(.+)\((\d+),(\d+)\): )?error (TS\d+: .*)$`)

// parse reads tsc's plain report. An indented line carries on the error before it.
func parse(report, dir, ownConfig string) diag.List {
	var problems diag.List
	sources := map[string][]string{}
	for line := range strings.Lines(report) {
		line = strings.TrimRight(line, "\r\n")
		match := reportLine.FindStringSubmatch(line)
		if match == nil {
			if len(problems) > 0 && strings.HasPrefix(line, " ") {
				problems[len(problems)-1].Message += "\n" + line
			}
			continue
		}
		file, at := match[1], diag.InFile("tsconfig.json")
		if file != "" && file != ownConfig {
			if sources[file] == nil {
				text, _ := os.ReadFile(filepath.Join(dir, file)) // Without the text, the place is still right.
				sources[file] = strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")
			}
			number, _ := strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			at = span(file, sources[file], number, column)
		}
		problems = append(problems, diag.Errorf(codeTypeError, at, "%s", match[4]))
	}
	return problems
}

// span converts tsc's column, which counts UTF-16 units.
func span(file string, lines []string, number, column int) diag.Span {
	if number > len(lines) {
		return diag.Span{File: file, Line: number, Column: column}
	}
	line := lines[number-1]
	units := utf16.Encode([]rune(line))
	before := string(utf16.Decode(units[:min(column-1, len(units))]))
	at := diag.SpanAt(file, []byte(line), len(before), 1)
	at.Line = number
	return at
}
