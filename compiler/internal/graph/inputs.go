package graph

import (
	"cmp"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/listing"
	"github.com/routec/routec/compiler/pattern"
)

const codeSlowPattern diag.Code = "slow-pattern"

// shortText is the longest text on which a polynomial pattern does no harm.
const shortText = 10_000

// checkInputSchemas warns of what in an input schema is valid and still does not work as meant.
func (b *builder) checkInputSchemas() {
	growths := map[string]pattern.Growth{}
	for i := range b.graph.Routes {
		route := &b.graph.Routes[i]
		at := diag.InFile(route.Source)
		if analysis := b.analyses[route.ID]; analysis != nil {
			at = cmp.Or(analysis.Spans["inputSchema"], at)
		}
		for _, use := range listing.Patterns(route.InputSchema) {
			if _, known := growths[use.Source]; !known {
				growths[use.Source] = growthOf(use.Source)
			}
			b.checkPattern(route, at, use, growths[use.Source])
		}
		b.checkHeaders(route, at)
	}
}

func growthOf(source string) pattern.Growth {
	parsed, err := pattern.Parse(source)
	if err != nil {
		return pattern.Linear // It is zod's, with the `v` flag. A literal schema's has been reported.
	}
	return parsed.Growth()
}

func (b *builder) checkPattern(route *Route, at diag.Span, use listing.PatternUse, growth pattern.Growth) {
	switch {
	case growth == pattern.Exponential:
		b.report(diag.Warnf(codeSlowPattern, at, "a few dozen characters can hang %s: the pattern /%s/ backtracks exponentially", route.ID, use.Source).
			About(diag.Subject{Route: route.ID}).
			WithHint("leave only one way to match each repeated part: write (\\w+\\s?)+ as \\w+(\\s\\w+)*"))
	case growth == pattern.Polynomial && use.MaxLength > shortText:
		b.report(diag.Warnf(codeSlowPattern, at, "a long text can hang %s: the pattern /%s/ reads it again from each place", route.ID, use.Source).
			About(diag.Subject{Route: route.ID}).
			WithHint("start it with ^ and keep neighbouring repeats from matching the same characters, or bound the text with .max() or `maxLength`"))
	}
}
