package imports

import "bytes"

// tryJSX consumes the element that starts here, if one does. Where an operand
// may stand, < also opens TypeScript's type parameters, as in <T>(x: T) => T.
// Those never read as an element: it would need a closing tag, and its text may
// hold neither > nor }.
func (s *scanner) tryJSX() bool {
	start := s.pos
	if s.notJSX[start] {
		return false
	}
	imports, patterns, open, tries := len(s.file.Imports), len(s.file.Patterns), len(s.open), s.tries
	hadJSX := s.file.JSX
	if s.element() {
		s.file.JSX = true
		return true
	}
	s.file.Imports, s.file.Patterns, s.file.JSX = s.file.Imports[:imports], s.file.Patterns[:patterns], hadJSX
	s.open, s.tries = s.open[:open], tries
	if s.notJSX == nil {
		s.notJSX = map[int]bool{}
	}
	s.notJSX[start] = true
	s.rewind(start)
	return s.refusedAt >= 0
}

func (s *scanner) element() bool {
	s.pos++
	s.depth++
	defer func() { s.depth-- }()
	s.checkNesting()
	name := s.tagName()
	s.skipTypeArguments()
	for {
		s.skipSpace(false)
		switch {
		case s.eat(">"):
			return s.children(name)
		case s.eat("/"):
			s.skipSpace(false)
			return len(name) > 0 && s.eat(">")
		case len(name) == 0 || !s.attribute():
			return false
		}
	}
}

func (s *scanner) attribute() bool {
	if s.eat("{") {
		s.code(true)
		return true
	}
	if len(s.tagName()) == 0 {
		return false
	}
	s.skipSpace(false)
	if !s.eat("=") {
		return true
	}
	s.skipSpace(false)
	switch {
	case s.eat(`"`):
		s.skipPast(`"`)
	case s.eat("'"):
		s.skipPast("'")
	case s.eat("{"):
		s.code(true)
	default:
		return s.at("<") && s.element()
	}
	return true
}

func (s *scanner) children(name []byte) bool {
	for {
		i := bytes.IndexAny(s.src[s.pos:], "<>{}")
		if i < 0 {
			s.pos = len(s.src)
			return false
		}
		s.pos += i
		switch {
		case s.eat("{"):
			s.code(true)
		case s.eat("</"):
			closing := s.tagName()
			s.skipSpace(false)
			return bytes.Equal(closing, name) && s.eat(">")
		case !s.at("<") || !s.element():
			return false
		}
	}
}

func (s *scanner) tagName() []byte {
	s.skipSpace(false)
	start := s.pos
	for len(s.readWord()) > 0 || s.pos > start && (s.eat(".") || s.eat("-") || s.eat(":")) {
		continue
	}
	return s.src[start:s.pos]
}

// skipTypeArguments skips the <Row> of <Table<Row> rows={rows} />.
func (s *scanner) skipTypeArguments() {
	if !s.eat("<") {
		return
	}
	for depth := 1; depth > 0 && s.pos < len(s.src); {
		switch {
		case s.eat("=>"):
		case s.eat("<"):
			depth++
		case s.eat(">"):
			depth--
		default:
			s.pos++
		}
	}
}
