package schemadiff

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func compareValues(f *finding, was, now *alternative) {
	switch {
	case was.values == nil && now.values == nil:
	case was.values == nil:
		f.add(Narrowing, now.valuesPath, "now only "+strings.Join(Keys(now.values, nil), ", "))
	case now.values == nil:
		f.add(Widening, was.valuesPath, "no longer only "+strings.Join(Keys(was.values, nil), ", "))
	default:
		if added := missingFrom(was.values, now.values); added != "" {
			f.add(Widening, cmp.Or(now.valuesPath, was.valuesPath), "now accepts "+added)
		}
		if removed := missingFrom(now.values, was.values); removed != "" {
			f.add(Narrowing, now.valuesPath, "no longer accepts "+removed)
		}
	}
}

// missingFrom lists the values of other that set does not have.
func missingFrom(set, other map[string]any) string {
	return strings.Join(slices.DeleteFunc(Keys(other, nil), func(text string) bool {
		_, found := set[text]
		return found
	}), ", ")
}

// listsOnly reports whether the alternative lists its values, and all of them pass the test.
func (a *alternative) listsOnly(test func(any) bool) bool {
	return a.values != nil && all(slices.Collect(maps.Values(a.values)), test)
}

// side is the keywords that bound one end of a type's size.
type side struct {
	inclusive, exclusive string
	// sign turns a lower bound into an upper one, so that higher always means looser.
	sign float64
}

var sides = map[string][]side{
	typeNumber: {{"minimum", "exclusiveMinimum", -1}, {"maximum", "exclusiveMaximum", 1}},
	typeString: {{"minLength", "", -1}, {"maxLength", "", 1}},
	typeArray:  {{"minItems", "", -1}, {"maxItems", "", 1}},
	typeObject: {{"minProperties", "", -1}, {"maxProperties", "", 1}},
}

type bound struct {
	limit     float64
	exclusive bool
	keyword   *keyword
}

func (b bound) looserThan(other bound) bool {
	return b.limit > other.limit || b.limit == other.limit && !b.exclusive && other.exclusive
}

// maxExact is where floats stop holding every integer.
const maxExact = 1 << 53

func (s side) of(a *alternative) bound {
	tightest := bound{limit: math.Inf(1)}
	if a.kind != typeNumber && s.sign < 0 {
		tightest.limit = 0
	}
	for _, name := range []string{s.inclusive, s.exclusive} {
		k := a.keywords[name]
		if k == nil || name == "" {
			continue
		}
		b := bound{limit: s.sign * k.value.(float64), exclusive: name == s.exclusive, keyword: k}
		if a.integer && math.Abs(b.limit) < maxExact {
			if b.exclusive && isIntegral(b.limit) {
				b.limit--
			}
			b.limit, b.exclusive = math.Floor(b.limit), false
		}
		if tightest.looserThan(b) {
			tightest = b
		}
	}
	return tightest
}

func compareBounds(f *finding, was, now *alternative) {
	for _, s := range sides[now.kind] {
		before, after := s.of(was), s.of(now)
		within := func(value any) bool { return !bound{limit: s.sign * sizeOf(value)}.looserThan(before) }
		switch {
		case before.looserThan(after):
			f.add(Narrowing, pathOf(before.keyword, after.keyword), "tighter: "+boundTransition(before, after))
		case after.looserThan(before) && !now.listsOnly(within):
			f.add(Widening, pathOf(before.keyword, after.keyword), "looser: "+boundTransition(before, after))
		}
	}
}

func boundTransition(before, after bound) string {
	text := transition(before.keyword, after.keyword)
	if before.keyword != nil && after.keyword != nil && before.exclusive != after.exclusive {
		if after.exclusive {
			return text + ", now exclusive"
		}
		return text + ", now inclusive"
	}
	return text
}

func sizeOf(value any) float64 {
	switch value := value.(type) {
	case float64:
		return value
	case string:
		return float64(utf8.RuneCountInString(value))
	}
	return float64(reflect.ValueOf(value).Len())
}

// compareSteps compares what numbers must be multiples of.
func compareSteps(f *finding, was, now *alternative) {
	if was.integer && !now.integer && !now.listsOnly(isIntegral) {
		f.add(Widening, Member(cmp.Or(now.path, was.path), "type"), "no longer only integers")
	} else if now.integer && !was.integer && was.values == nil {
		f.add(Narrowing, Member(now.path, "type"), "now only integers")
	}
	before, after := was.keywords["multipleOf"], now.keywords["multipleOf"]
	divisible := func(value any) bool { return new(big.Rat).Quo(decimal(value), decimal(before.value)).IsInt() }
	switch {
	case sameValue(before, after):
	case before == nil, after != nil && divisible(after.value):
		f.add(Narrowing, after.path, transition(before, after))
	case !now.listsOnly(divisible):
		f.add(Widening, pathOf(before, after), transition(before, after))
	}
}

// decimal reads a number as it was written, so that 0.3 is a multiple of 0.1.
func decimal(value any) *big.Rat {
	number, _ := new(big.Rat).SetString(strconv.FormatFloat(value.(float64), 'g', -1, 64))
	return number
}

func sameValue(a, b *keyword) bool {
	if a == nil || b == nil {
		return a == b
	}
	return reflect.DeepEqual(a.value, b.value)
}

// compareAnnotations covers the keywords that do not validate, and yet may change what a call does.
func compareAnnotations(f *finding, was, now *alternative, given bool) {
	for _, name := range Keys(was.keywords, now.keywords) {
		before, after := was.keywords[name], now.keywords[name]
		switch _, known := rules[name]; {
		case known && name != "default", sameValue(before, after):
		case !known:
			f.add(Widening, pathOf(before, after), transition(before, after)+"; undecidable, as this keyword is not standard")
		case given:
			f.add(Neutral, pathOf(before, after), transition(before, after)+"; unused, as the value is required")
		default:
			f.add(Widening, pathOf(before, after), transition(before, after)+"; a call that leaves the value out now does something else")
		}
	}
}
