package parallel_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/routec/routec/compiler/parallel"
)

func TestMapKeepsOrderAndGivesTheFirstError(t *testing.T) {
	var texts []string
	var want []int
	for i := range 500 {
		texts, want = append(texts, strconv.Itoa(i)), append(want, i)
	}
	if got, err := parallel.Map(texts, strconv.Atoi); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	texts[7], texts[400] = "first", "second"
	if _, err := parallel.Map(texts, strconv.Atoi); err == nil || !strings.Contains(err.Error(), "first") {
		t.Errorf("got the error %v", err)
	}
}
