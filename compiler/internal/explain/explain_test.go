package explain

import (
	"regexp"
	"testing"

	"github.com/routec/routec/docs"
)

func TestEveryRowHasAWholeEntry(t *testing.T) {
	rows := regexp.MustCompile("(?m)^\\| `([a-z0-9-]+)`").FindAllStringSubmatch(docs.Diagnostics, -1)
	if len(rows) == 0 {
		t.Fatal("docs/diagnostics.md has no rows")
	}
	whole := map[string]bool{}
	for _, entry := range Entries() {
		whole[entry.Code] = entry.Meaning != "" && entry.Advice != "" && entry.Section != ""
	}
	for _, row := range rows {
		if !whole[row[1]] {
			t.Errorf("%s needs a row of three cells, under a heading: the code, its meaning and what to do", row[1])
		}
	}
}
