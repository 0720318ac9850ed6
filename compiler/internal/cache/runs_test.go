package cache

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
)

func TestRunsRedoOnlyWhatAnEditTouches(t *testing.T) {
	type item struct{ id, text string }
	store, items := Open(t.TempDir()), make([]item, 2000)
	for i := range items {
		items[i] = item{fmt.Sprint(i), fmt.Sprint("text ", i)}
	}
	converted := func() int32 {
		var calls atomic.Int32
		results := NewResults(store)
		defer results.Save()
		runs, err := Runs(results, "texts", items, func(one *item) string { return one.id }, func(run []item) (texts []string, _ error) {
			calls.Add(1)
			for _, one := range run {
				texts = append(texts, one.text)
			}
			return texts, nil
		})
		if err != nil || !slices.EqualFunc(slices.Concat(runs...), items, func(text string, one item) bool { return text == one.text }) {
			t.Fatalf("the texts are not the items': %v", err)
		}
		return calls.Load()
	}
	first, again := converted(), converted()
	items[1000].text = "edited"
	edited := converted()
	items = slices.Insert(items, 3, item{"new", "new"})
	if inserted := converted(); first < 5 || again != 0 || edited != 1 || inserted != 1 {
		t.Errorf("runs converted: %d at first, %d again, %d after an edit, %d after an insertion", first, again, edited, inserted)
	}
}

func TestKeysTellValuesApart(t *testing.T) {
	type hidden struct{ field any }
	seen := map[Key]any{}
	for _, value := range []any{
		nil, "", "1", 1, 1.0, true, false, []byte("1"), []string(nil), []string{}, []string{"a", "b"}, []string{"ab", ""},
		map[string]any{"a": nil}, map[string]any{"b": nil}, map[string]any{"a": 0}, hidden{1}, hidden{2}, &hidden{2},
	} {
		if other, taken := seen[KeyOf(value)]; taken {
			t.Errorf("%#v has the key of %#v", value, other)
		}
		seen[KeyOf(value)] = value
	}
}
