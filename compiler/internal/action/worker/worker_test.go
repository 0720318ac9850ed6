package worker

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestRequestsOverlapAndACrashFailsOnlyItsOwn(t *testing.T) {
	in := `{"requestId": 1, "arguments": ["wait"], "inputs": [{"path": "a.zip", "digest": "abc"}]}
		{"requestId": 2, "arguments": ["crash"]}
		{"requestId": 3, "arguments": ["release"]}`
	released := make(chan struct{})
	var out strings.Builder
	err := Serve(strings.NewReader(in), &out, func(arguments []string, digests map[string]string, log io.Writer) int {
		switch arguments[0] {
		case "wait":
			<-released
			fmt.Fprint(log, digests["a.zip"])
			return 1
		case "crash":
			panic("a bug")
		}
		close(released)
		return 0
	})
	if err != nil {
		t.Fatal(err)
	}
	answers := map[int]response{}
	for line := range strings.Lines(out.String()) {
		var answer response
		if err := json.Unmarshal([]byte(line), &answer); err != nil {
			t.Fatal(err)
		}
		answers[answer.ID] = answer
	}
	if answers[1] != (response{1, 1, "abc"}) || answers[3] != (response{3, 0, ""}) {
		t.Errorf("the answers were %+v", answers)
	}
	if answers[2].ExitCode != 2 || !strings.Contains(answers[2].Output, "a bug") {
		t.Errorf("the crash gave %+v", answers[2])
	}
}
