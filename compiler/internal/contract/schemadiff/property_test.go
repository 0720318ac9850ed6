package schemadiff

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

var pairs = flag.Int("pairs", 1200, "how many pairs of schemas the property test draws")

func validator(t *testing.T, schema object) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("urn:schema", any(schema)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:schema")
	if err != nil {
		t.Fatalf("%s: %v", Show(schema), err)
	}
	return compiled
}

// tally counts how the classifier did on the edits whose effect the validator could see.
type tally struct {
	widened, narrowed, calledNarrowing int
}

func (n *tally) judge(t *testing.T, before, after object, gained, lost []any) {
	changes := Diff("s", before, after)
	class := classOf(changes)
	switch {
	case len(gained) > 0 && class != Widening:
		t.Fatalf("called %s, but now accepts %s\nbefore: %s\nafter:  %s\n%v", class, Show(gained[0]), Show(before), Show(after), changes)
	case len(lost) > 0 && class == Neutral:
		t.Fatalf("called neutral, but now refuses %s\nbefore: %s\nafter:  %s", Show(lost[0]), Show(before), Show(after))
	case len(gained) > 0:
		n.widened++
	case len(lost) > 0:
		n.narrowed++
		if class == Narrowing {
			n.calledNarrowing++
		}
	}
}

// What is called narrowing or neutral accepts no value that the old schema refused, and what is called
// neutral refuses none that it accepted. Calling everything widening would pass that, so most edits
// that are seen only to refuse more must also be called narrowing.
func TestAgainstAValidator(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	values := slices.Clone(scalars)
	for len(values) < 150 {
		if value := g.value(3); is[object](value) || is[[]any](value) {
			values = append(values, value)
		}
	}
	var n tally
	for range *pairs {
		before := g.document()
		after := g.mutated(before)
		for g.IntN(4) == 0 {
			after = g.mutated(after)
		}
		old, fresh := validator(t, before), validator(t, after)
		var gained, lost []any
		for _, value := range values {
			if was, now := old.Validate(value) == nil, fresh.Validate(value) == nil; now && !was {
				gained = append(gained, value)
			} else if was && !now {
				lost = append(lost, value)
			}
		}
		n.judge(t, before, after, gained, lost)
		n.judge(t, after, before, lost, gained)
	}
	t.Logf("%d edits widened; of %d that only narrowed, %d were called narrowing", n.widened, n.narrowed, n.calledNarrowing)
	if n.widened < *pairs/5 || n.narrowed < *pairs/10 || n.calledNarrowing < n.narrowed*6/10 {
		t.Error("too few edits had an effect, or too few were recognised as narrowing")
	}
}
