package imports

import "bytes"

// scanCSS lists the files that a style sheet names in @import, url() and a CSS
// module's composes.
func scanCSS(src []byte) []Import {
	s := &scanner{src: src, refusedAt: -1}
	wanted := false // a string here would be a specifier
	composes := false
	for s.pos < len(src) {
		start := s.pos
		switch c := src[start]; {
		case c <= ' ':
			s.pos++
		case s.eat("/*"):
			s.skipPast("*/")
		case c == '"' || c == '\'':
			if s.skipString() && wanted {
				s.addCSS(src[start+1:s.pos-1], start)
			}
			wanted = false
		case c == '@' || c == '-' || IsWordByte(c):
			s.pos++
			for len(s.readWord()) > 0 || s.eat("-") {
				continue
			}
			word := string(bytes.ToLower(src[start:s.pos]))
			composes = composes || word == "composes"
			wanted = word == "@import" || word == "from" && composes
			if word == "url" && s.eat("(") {
				wanted = s.unquotedURL()
			}
		default:
			wanted = false
			composes = composes && c != ';' && c != '}'
			s.pos++
		}
	}
	return s.file.Imports
}

// unquotedURL reads the inside of url(), unless it is a string; then it returns true.
func (s *scanner) unquotedURL() (quoted bool) {
	for s.pos < len(s.src) && s.src[s.pos] <= ' ' {
		s.pos++
	}
	if s.at(`"`) || s.at("'") {
		return true
	}
	start := s.pos
	for s.pos < len(s.src) && !s.at(")") {
		s.pos++
	}
	s.addCSS(bytes.TrimSpace(s.src[start:s.pos]), start)
	return false
}

func (s *scanner) addCSS(specifier []byte, start int) {
	if len(specifier) > 0 {
		s.add(Import{Specifier: string(specifier), Kind: CSS, offset: start, length: s.pos - start})
	}
}
