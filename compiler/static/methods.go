package static

import (
	"math"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// whitespace is what JavaScript trims.
const whitespace = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"

// stringMethod gives a bool, a float64, a string, units, a []units or undefined.
type stringMethod func(s units, c *methodCall) any

// stringMethods are those whose result depends on neither a locale nor a function.
var stringMethods = map[string]stringMethod{
	"toString":    onText(func(s string) string { return s }),
	"valueOf":     onText(func(s string) string { return s }),
	"trim":        onText(func(s string) string { return strings.Trim(s, whitespace) }),
	"trimStart":   onText(func(s string) string { return strings.TrimLeft(s, whitespace) }),
	"trimEnd":     onText(func(s string) string { return strings.TrimRight(s, whitespace) }),
	"toLowerCase": onText(func(s string) string { return cases.Lower(language.Und).String(s) }),
	"toUpperCase": onText(func(s string) string { return cases.Upper(language.Und).String(s) }),
	"normalize":   normalize,
	"at": func(s units, c *methodCall) any {
		if i := c.integer(0, 0); i >= -s.length() && i < s.length() {
			return s.from((i + s.length()) % s.length()).upTo(1)
		}
		return undefined{}
	},
	"charAt": func(s units, c *methodCall) any { return s.between(c.integer(0, 0), c.integer(0, 0)+1) },
	"charCodeAt": func(s units, c *methodCall) any {
		if codes := s.between(c.integer(0, 0), c.integer(0, 0)+1).codes(); len(codes) > 0 {
			return float64(codes[0])
		}
		return math.NaN()
	},
	"codePointAt": func(s units, c *methodCall) any {
		if i := c.integer(0, 0); i >= 0 && i < s.length() {
			return float64(s.from(i).firstPoint())
		}
		return undefined{}
	},
	"slice": func(s units, c *methodCall) any {
		return s.between(s.relative(c.integer(0, 0)), s.relative(c.integer(1, s.length())))
	},
	"substring": func(s units, c *methodCall) any {
		start, end := c.integer(0, 0), c.integer(1, s.length())
		return s.between(min(start, end), max(start, end))
	},
	"substr": func(s units, c *methodCall) any {
		return s.from(s.relative(c.integer(0, 0))).upTo(c.integer(1, s.length()))
	},
	"includes": func(s units, c *methodCall) any { return s.from(c.integer(1, 0)).index(c.text(0)) >= 0 },
	"startsWith": func(s units, c *methodCall) any {
		return strings.HasPrefix(string(s.from(c.integer(1, 0))), string(c.text(0)))
	},
	"endsWith": func(s units, c *methodCall) any {
		return strings.HasSuffix(string(s.upTo(c.integer(1, s.length()))), string(c.text(0)))
	},
	"indexOf": func(s units, c *methodCall) any {
		start := s.upTo(c.integer(1, 0)).length()
		if i := s.from(start).index(c.text(0)); i >= 0 {
			return float64(start + i)
		}
		return -1.0
	},
	"lastIndexOf": func(s units, c *methodCall) any {
		sought := c.text(0)
		return float64(s.upTo(max(c.integer(1, s.length()), 0) + sought.length()).lastIndex(sought))
	},
	"concat": func(s units, c *methodCall) any {
		all := []string{string(s)}
		for i := range c.arguments {
			all = append(all, string(c.text(i)))
		}
		return units(strings.Join(all, ""))
	},
	"repeat": func(s units, c *methodCall) any {
		if count := c.integer(0, 0); count < 0 {
			return c.refuse("a string cannot be repeated %d times", count)
		}
		return c.repeated(s, c.integer(0, 0)*s.length())
	},
	"padStart":   func(s units, c *methodCall) any { return c.padding(s) + s },
	"padEnd":     func(s units, c *methodCall) any { return s + c.padding(s) },
	"split":      split,
	"replace":    func(s units, c *methodCall) any { return c.replace(s, false) },
	"replaceAll": func(s units, c *methodCall) any { return c.replace(s, true) },
}

func isMethod(name string) bool {
	return name == "join" || stringMethods[name] != nil
}

func onText(change func(string) string) stringMethod {
	return func(_ units, c *methodCall) any { return change(c.receiver) }
}

func normalize(_ units, c *methodCall) any {
	name, _ := c.textOr(0, "NFC").text()
	form, found := map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}[name]
	if !found {
		return c.refuse("Unicode has no normal form %q", name)
	}
	return form.String(c.receiver)
}

// methodCall reads the arguments of one call. Once it has failed, its result must be ignored.
type methodCall struct {
	e         *evaluator
	at        place
	receiver  string
	arguments []*term
	failed    bool
}

func (c *methodCall) refuse(format string, args ...any) units {
	if !c.failed {
		c.e.dynamic(c.at, format, args...)
	}
	c.failed = true
	return ""
}

func (c *methodCall) given(i int) bool {
	return i < len(c.arguments) && c.arguments[i].data != undefined{}
}

// integer is an argument as an index or a count. Past the limit on text, one size is as good as another.
func (c *methodCall) integer(i, absent int) int {
	if !c.given(i) {
		return absent
	}
	number, ok := c.arguments[i].data.(float64)
	if !ok || math.IsNaN(number) {
		c.refuse("argument %d of this call is not a number", i+1)
		return 0
	}
	return int(max(-2*maxText, min(number, 2*maxText)))
}

func (c *methodCall) text(i int) units {
	if i >= len(c.arguments) {
		return c.refuse("this call lacks argument %d", i+1)
	}
	if c.failed {
		return ""
	}
	text, ok := c.e.toText(c.arguments[i])
	c.failed = !ok
	return unitsOf(text)
}

func (c *methodCall) textOr(i int, absent string) units {
	if !c.given(i) {
		return unitsOf(absent)
	}
	return c.text(i)
}

// affords counts text against the limit before the text is made.
func (c *methodCall) affords(length int) bool {
	c.failed = c.failed || !c.e.spendText(c.at, length)
	return !c.failed
}

// repeated fills a length with copies of a text.
func (c *methodCall) repeated(s units, length int) units {
	if s == "" || length <= 0 || !c.affords(length) {
		return ""
	}
	return units(strings.Repeat(string(s), length/s.length()+1)).upTo(length)
}

func (c *methodCall) padding(s units) units {
	return c.repeated(c.textOr(1, " "), c.integer(0, 0)-s.length())
}

func (e *evaluator) callMethod(receiver *term, name string, n *ast.CallExpression, at place) *term {
	list := e.array(&ast.ArrayLiteral{Value: n.ArgumentList}, at)
	if list == nil {
		return nil
	}
	c := &methodCall{e: e, at: at}
	for _, argument := range list.data.([]*slot) {
		c.arguments = append(c.arguments, e.force(argument))
	}
	if slices.Contains(c.arguments, nil) {
		return nil
	}
	var result any
	items, isArray := receiver.data.([]*slot)
	switch c.receiver, _ = receiver.data.(string); {
	case isArray != (name == "join"):
		c.refuse("this calls a function")
	case isArray:
		result = c.join(items)
	case c.affords(len(c.receiver)):
		result = stringMethods[name](unitsOf(c.receiver), c)
	}
	if result = c.data(result); c.failed {
		return nil
	}
	return &term{data: result, at: at}
}

func (c *methodCall) join(items []*slot) string {
	separator, _ := c.textOr(0, ",").text()
	if !c.affords(len(separator)*len(items)) || !c.e.spend(c.at, len(items)) {
		c.failed = true
		return ""
	}
	texts := make([]string, len(items))
	for i, s := range items {
		if item := c.e.force(s); item == nil || item.data != nil && item.data != (undefined{}) {
			text, ok := c.e.toText(item)
			texts[i], c.failed = text, c.failed || !ok
		}
	}
	if c.failed {
		return ""
	}
	return strings.Join(texts, separator)
}

// data turns a method's result into a term's data.
func (c *methodCall) data(result any) any {
	switch result := result.(type) {
	case units:
		text, whole := result.text()
		if !whole {
			c.refuse("this cuts a character in half")
		}
		return text
	case []units:
		items := make([]*slot, len(result))
		for i, part := range result {
			items[i] = filled(c.at, &term{data: c.data(part), at: c.at})
		}
		return items
	}
	return result
}
