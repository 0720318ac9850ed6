package output

import (
	"bytes"
	"testing"
)

func TestJoinedPartsEqualTheWhole(t *testing.T) {
	type item struct {
		Name string
		Tags []string
	}
	type document struct {
		Before string
		Items  []item
		After  map[string]int
	}
	all := []item{{"a <b>", []string{"]", ""}}, {}, {"c", []string{}}}
	for _, encoding := range []Encoding{Indented, Compact} {
		for count := range len(all) + 1 {
			// The text before the list looks like the stand-in.
			whole := document{`{"Name":"","Tags":null}`, all[:count], map[string]int{"x": 1}}
			var parts [][]byte
			for start := 0; start < count; start += 2 {
				part, _ := encoding.Part(all[start:min(start+2, count)])
				parts = append(parts, part)
			}
			want, _ := encoding.Document(whole)
			whole.Items = StandIn(whole.Items)
			if got, err := encoding.Join(whole, whole.Items, parts); err != nil || !bytes.Equal(got, want) {
				t.Errorf("got %s, %v\nwant %s", got, err, want)
			}
		}
	}
}
