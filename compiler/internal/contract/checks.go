package contract

import (
	"slices"
	"strings"

	"github.com/routec/routec/compiler/internal/contract/schemadiff"
)

// Checks is what a capability's schemas do that JSON Schema cannot express. It maps each place, such as
// inputSchema.path, to its steps in the order in which they run. sandbox/steps.ts in package schema writes them.
type Checks map[string][]string

const (
	// checkPrefix starts a step that can only refuse a value.
	checkPrefix = "check "
	// keepsPrefix starts a step that lets through what would otherwise be stripped.
	keepsPrefix = "keeps "
)

// isOpaque is true of any other step, such as a transform. Nothing is known of what a change to it does.
func isOpaque(step string) bool {
	return !strings.HasPrefix(step, checkPrefix) && !strings.HasPrefix(step, keepsPrefix)
}

// keepsAll is what routec's own validator does, and what happens to an input that has no schema.
const keepsAll = keepsPrefix + "unknown keys at any depth"

func (r *recorder) checks(was, now *Capability) {
	if now.Kind.Spec().Callable && was.InputSchema != nil && now.InputSchema == nil && !slices.Contains(was.Checks["inputSchema"], keepsAll) {
		r.add(Widening, "inputSchema", "removed, so every key reaches the handler")
	}
	for _, place := range schemadiff.Keys(was.Checks, now.Checks) {
		// Adding or removing a whole output schema is reported by itself, so skip its checks.
		if strings.HasPrefix(place, "outputSchema") && (was.OutputSchema == nil || now.OutputSchema == nil) {
			continue
		}
		r.steps(place, was.Checks[place], now.Checks[place])
	}
}

// refusedAnswers turns a stricter output schema into widening for a guard that fails open: an answer that
// the schema refuses is a failure, which lets the call pass.
func (r *recorder) refusedAnswers(now *Capability) {
	for i, change := range r.changes {
		if change.Class == Narrowing && strings.HasPrefix(change.Detail, "outputSchema") && failsOpen(now) {
			r.changes[i].Class = Widening
			r.changes[i].Detail += "; a denial that it refuses lets the call pass"
		}
	}
}

// steps compares the steps at one place. A check means something else before a transform than after it,
// so only those between the same two opaque steps are compared with each other.
func (r *recorder) steps(place string, was, now []string) {
	if slices.Equal(was, now) {
		return
	}
	oldOpaque, oldRuns := cutAtOpaque(was)
	newOpaque, newRuns := cutAtOpaque(now)
	if !slices.Equal(oldOpaque, newOpaque) {
		r.value(Widening, place, stepsOrNil(was), stepsOrNil(now))
		return
	}
	found := len(r.changes)
	for i := range oldRuns {
		for _, step := range without(oldRuns[i], newRuns[i]) {
			r.add(classIf(strings.HasPrefix(step, checkPrefix), Widening, Narrowing), place, "removed "+schemadiff.Show(step))
		}
		for _, step := range without(newRuns[i], oldRuns[i]) {
			r.add(classIf(strings.HasPrefix(step, checkPrefix), Narrowing, Widening), place, "added "+schemadiff.Show(step))
		}
	}
	if len(r.changes) == found {
		r.add(Neutral, place, "the same checks, in another order")
	}
}

// cutAtOpaque gives the opaque steps, and the runs of other steps before, between and after them.
func cutAtOpaque(steps []string) (opaque []string, runs [][]string) {
	runs = [][]string{nil}
	for _, step := range steps {
		if isOpaque(step) {
			opaque, runs = append(opaque, step), append(runs, nil)
		} else {
			runs[len(opaque)] = append(runs[len(opaque)], step)
		}
	}
	return opaque, runs
}

func stepsOrNil(steps []string) any {
	if len(steps) == 0 {
		return nil
	}
	return steps
}
