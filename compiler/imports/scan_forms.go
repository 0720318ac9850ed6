package imports

import (
	"bytes"
	"strconv"
	"strings"
)

// importForm reads what follows the word import. It reports whether that was a
// whole declaration, which it then has consumed.
func (s *scanner) importForm(keyword int, afterTypeof bool) bool {
	start := s.pos
	s.skipSpace(false)
	if s.at("(") {
		s.rewind(start)
		s.call(keyword, Dynamic, afterTypeof && s.typescript)
		return false
	}
	if imp, ok := s.literal(); ok {
		s.add(imp)
		return true
	}
	if s.clause(start, false) {
		return true
	}
	s.rewind(start)
	return false
}

// exportForm is importForm for the word export.
func (s *scanner) exportForm() bool {
	start := s.pos
	s.skipSpace(false)
	typeOnly := s.eatWord("type")
	if (s.at("*") || s.at("{")) && s.clause(start, typeOnly) {
		return true
	}
	s.rewind(start)
	return false
}

// clause reads the bindings of a declaration and the specifier after them.
func (s *scanner) clause(start int, typeOnly bool) bool {
	var first []byte
	items := 0
	onlyTypes := false
	for ; items < 8; items++ {
		s.skipSpace(false)
		switch {
		case s.eat("{"):
			types, ok := s.bindings()
			if !ok {
				return false
			}
			onlyTypes = types && items == 0
		case s.eat("*"):
		case s.eat(","):
			first = nil // in `import type, {…}` the word is a binding
		case s.eat("="):
			return s.importEquals(string(first) == "type" && items > 1)
		case s.at("'"), s.at(`"`):
			s.skipString() // export * as "name"
		default:
			word := s.readWord()
			if len(word) == 0 || string(word) == "import" || string(word) == "export" {
				return false
			}
			if items == 0 {
				first = word
			} else if string(word) == "from" {
				s.skipSpace(false)
				if imp, ok := s.literal(); ok {
					imp.clause = start
					imp.TypeOnly = typeOnly || onlyTypes || string(first) == "type" && items > 1
					s.add(imp)
					return true
				}
			}
		}
	}
	return false
}

// bindings reads a list up to its }, and reports whether it names only types.
func (s *scanner) bindings() (onlyTypes, ok bool) {
	types, values, words := 0, 0, 0
	marked := false
	for {
		s.skipSpace(false)
		closed := s.eat("}")
		switch {
		case closed || s.eat(","):
			// `type a` and `type a as b` are types; `type as b` is a value.
			if marked && words%2 == 0 {
				types++
			} else if words > 0 {
				values++
			}
			if closed {
				return types > 0 && values == 0, true
			}
			words, marked = 0, false
			continue
		case s.at("'"), s.at(`"`):
			s.skipString()
		default:
			word := s.readWord()
			if len(word) == 0 {
				return false, false
			}
			marked = marked || words == 0 && string(word) == "type"
		}
		words++
	}
}

// importEquals reads the rest of `import name = require('…')`.
func (s *scanner) importEquals(typeOnly bool) bool {
	s.skipSpace(false)
	if !s.eatWord("require") || !s.eat("(") {
		return false
	}
	s.skipSpace(false)
	imp, ok := s.literal()
	s.skipSpace(false)
	if !ok || !s.eat(")") {
		return false
	}
	imp.Kind, imp.TypeOnly = Require, typeOnly
	s.add(imp)
	return true
}

// call looks at the argument of import(…) or require(…) and consumes nothing.
func (s *scanner) call(keyword int, kind Kind, typeOnly bool) {
	defer s.rewind(s.pos)
	s.skipSpace(false)
	if !s.eat("(") {
		return
	}
	s.skipSpace(false)
	argument := s.pos
	imp, ok := s.literal()
	s.skipSpace(false)
	if !ok || !s.at(")") && !s.at(",") {
		s.rewind(argument)
		if parts := s.patternParts(); len(parts) > 1 && isRelative(parts[0]) && strings.Contains(parts[0], "/") {
			s.file.Patterns = append(s.file.Patterns, Pattern{Parts: parts, Kind: kind, Keyword: keyword})
		}
		return
	}
	imp.Kind, imp.TypeOnly, imp.Optional = kind, typeOnly, s.tries > 0
	if kind == Dynamic {
		switch s.member() {
		case "", "then", "finally":
		case "catch":
			imp.Optional = true
		default:
			// The only members of a promise are then, catch and finally. So this is a type: import('…').Type.
			imp.TypeOnly = s.typescript
		}
	}
	s.add(imp)
}

// member reads `).name` and returns the name.
func (s *scanner) member() string {
	if !s.eat(")") {
		return ""
	}
	s.skipSpace(false)
	if !s.eat(".") {
		return ""
	}
	s.skipSpace(false)
	return string(s.readWord())
}

// patternParts reads an argument made of templates and + into its fixed parts.
func (s *scanner) patternParts() []string {
	parts := []string{""}
	for {
		s.skipSpace(false)
		if text, ok := s.literal(); ok {
			parts[len(parts)-1] += text.Specifier
		} else if s.eat("`") {
			parts = s.templateParts(parts)
		} else {
			s.skipComputed("+,)")
			parts = append(parts, "")
		}
		s.skipSpace(false)
		if s.at(")") || s.at(",") {
			return parts
		}
		if !s.eat("+") {
			return nil
		}
	}
}

func (s *scanner) templateParts(parts []string) []string {
	start := s.pos
	for s.pos < len(s.src) {
		if !s.at("`") && !s.at("${") {
			s.pos++
			continue
		}
		parts[len(parts)-1] += string(s.src[start:s.pos])
		if s.eat("`") {
			break
		}
		s.eat("${")
		s.skipComputed("}")
		s.advance(1)
		parts = append(parts, "")
		start = s.pos
	}
	return parts
}

// skipComputed moves to the first of the bytes in stop outside any brackets.
// It gives up after a line's worth, which no path expression exceeds.
func (s *scanner) skipComputed(stop string) {
	limit := min(len(s.src), s.pos+200)
	for depth := 0; s.pos < limit; {
		switch c := s.src[s.pos]; {
		case depth == 0 && strings.IndexByte(stop, c) >= 0:
			return
		case c == '"' || c == '\'':
			s.skipString()
			continue
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
		s.pos++
	}
}

// literal reads a string, or a template without substitutions.
func (s *scanner) literal() (Import, bool) {
	start := s.pos
	closed := false
	switch {
	case s.at("'"), s.at(`"`):
		closed = s.skipString()
	case s.eat("`"):
		for s.pos < len(s.src) && !s.at("`") && !s.at("${") && !s.at("\n") {
			s.pos++
		}
		closed = s.eat("`")
	}
	if !closed {
		s.rewind(start)
		return Import{}, false
	}
	return Import{Specifier: unescape(s.src[start+1 : s.pos-1]), offset: start, length: s.pos - start}, true
}

func unescape(text []byte) string {
	if bytes.IndexByte(text, '\\') >= 0 {
		if plain, err := strconv.Unquote(`"` + strings.ReplaceAll(string(text), `\'`, `'`) + `"`); err == nil {
			return plain
		}
	}
	return string(text)
}

// eatWord consumes word and the space after it, if it comes next.
func (s *scanner) eatWord(word string) bool {
	end := s.pos + len(word)
	if !s.at(word) || end < len(s.src) && IsWordByte(s.src[end]) {
		return false
	}
	s.pos = end
	s.skipSpace(false)
	return true
}
