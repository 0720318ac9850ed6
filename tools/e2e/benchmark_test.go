//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkThousandRoutes times a bundle of 1,000 tools in 20 servers against actions that only copy.
// The two take turns, and the medians are reported. Run it with -benchtime=5x.
func BenchmarkThousandRoutes(b *testing.B) {
	const servers, tools = 20, 50
	w := consumer(b)
	w.addScaled("thousand", servers, tools)
	w.gazelle()
	w.unpack("copies", "copies")
	for server := range servers {
		for tool := range tools {
			name := fmt.Sprintf("/src/mcp/s%d/tools/t%d", server, tool)
			w.write("copies"+name+".txt", w.read("thousand"+name+".ts"))
		}
	}
	build := func(target string) float64 {
		start := time.Now()
		w.bazel("build", target)
		return time.Since(start).Seconds()
	}
	build("//thousand:bundle")
	build("//copies:attest")

	var cold, coldFloor, edit, editFloor []float64
	for round := 0; b.Loop(); round++ {
		w.forget("bazel-bin/thousand")
		// The worker ends with this build, so the next one starts cold.
		w.bazel("build", "--worker_quit_after_build")
		cold = append(cold, build("//thousand:bundle"))
		w.forget("bazel-bin/copies")
		coldFloor = append(coldFloor, build("//copies:routes"))

		build("//copies:attest")
		name := fmt.Sprintf("/src/mcp/s7/tools/t%d", round%tools)
		w.replace("copies"+name+".txt", "answer", "an answer")
		editFloor = append(editFloor, build("//copies:attest"))
		build("//thousand:bundle")
		w.replace("thousand"+name+".ts", "answer", "an answer")
		edit = append(edit, build("//thousand:bundle"))
	}
	b.ReportMetric(0, "ns/op")
	for unit, seconds := range map[string][]float64{"s/cold": cold, "s/cold-copies": coldFloor, "s/edit": edit, "s/edit-copies": editFloor} {
		slices.Sort(seconds)
		b.ReportMetric(seconds[len(seconds)/2], unit)
	}
}
