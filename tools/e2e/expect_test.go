//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strings"
)

func (w *workspace) wantText(got string, wanted ...string) {
	w.Helper()
	if missing := slices.DeleteFunc(wanted, func(want string) bool { return strings.Contains(got, want) }); len(missing) > 0 {
		w.Errorf("missing %q in:\n%s", missing, got)
	}
}

func (w *workspace) wantActions(spawns []spawn, want ...string) {
	w.Helper()
	var got []string
	for _, s := range spawns {
		got = append(got, s.String())
	}
	slices.Sort(got)
	if want = slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		w.Errorf("the actions were\n  %q, want\n  %q", got, want)
	}
}

func (w *workspace) wantSameFiles(got, want map[string]string) {
	w.Helper()
	all := maps.Clone(got)
	maps.Copy(all, want)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		a, inGot := got[name]
		b, inWant := want[name]
		if inGot != inWant {
			w.Errorf("%s: present = %t, want %t", name, inGot, inWant)
		} else if a != b {
			at := 0
			for at < min(len(a), len(b)) && a[at] == b[at] {
				at++
			}
			w.Errorf("%s differs at byte %d: %.200q, want %.200q", name, at, a[at:], b[at:])
		}
	}
}

// wantSameAsCLI builds a project with `routec build`. Only the builder's name may differ from Bazel's.
func (w *workspace) wantSameAsCLI(project string) {
	w.Helper()
	out := w.TempDir() + "/dist"
	w.run(cli(), "build", project, "--out", out)
	const provenance = "provenance.intoto.json"
	direct := w.files(out)
	direct[provenance] = strings.Replace(direct[provenance], "/builders/cli", "/builders/bazel", 1)
	w.wantSameFiles(w.files("bazel-bin/"+project+"/bundle"), direct)
}
