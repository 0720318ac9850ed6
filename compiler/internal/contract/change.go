package contract

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/internal/contract/schemadiff"
	"github.com/routec/routec/compiler/internal/digest"
)

// Class says whether a change lets a model do more, less or the same.
type Class = schemadiff.Class

// The classes. A change that is mixed or undecidable is widening.
const (
	Widening  = schemadiff.Widening
	Narrowing = schemadiff.Narrowing
	Neutral   = schemadiff.Neutral
)

// Change is one difference between two contracts.
type Change struct {
	// ID is a capability's id, a ServerID, a FileID, or "plugin".
	ID    string `json:"id"`
	Class Class  `json:"class"`
	// Detail is one line. It starts with the path of what changed, unless the whole was added or removed.
	Detail string `json:"detail"`
	// subject identifies what changed, before and after, in full.
	subject string
}

// Changes is in a stable order.
type Changes []Change

// Count says how many changes are of a class.
func (c Changes) Count(class Class) int {
	count := 0
	for _, change := range c {
		if change.Class == class {
			count++
		}
	}
	return count
}

// Digest identifies exactly this set of changes, including the whole content of each thing that changed. It does not
// depend on the rest of the contract, so it survives a rebase over unrelated changes.
func (c Changes) Digest() string {
	var parts [][2]string
	for _, change := range c {
		parts = append(parts, [2]string{change.ID, change.subject})
	}
	return mustDigest(slices.Compact(parts))
}

// mustDigest is for values that have been hashed as part of a graph, or have passed Parse.
func mustDigest(value any) string {
	sum, err := digest.Canonical(value)
	if err != nil {
		panic(err)
	}
	return sum
}

// recorder collects the changes to one capability or server.
type recorder struct {
	id      string
	changes Changes
	// reliance is set for a capability.
	reliance *reliance
}

func (r *recorder) add(class Class, path, detail string) {
	if path != "" {
		detail = path + ": " + detail
	}
	r.changes = append(r.changes, Change{ID: r.id, Class: class, Detail: detail})
}

// value records a change of one value, if there is one. Nil and "" stand for absent.
func (r *recorder) value(class Class, path string, was, now any) {
	if !reflect.DeepEqual(was, now) {
		r.add(class, path, schemadiff.Transition(orNil(was), orNil(now)))
	}
}

func orNil(value any) any {
	if value == "" {
		return nil
	}
	return value
}

// grant records a value whose presence allows something: only its removal narrows.
func (r *recorder) grant(path string, was, now any) {
	if orNil(now) == nil || now == false {
		r.value(classIf(orNil(was) == nil || was == false, Neutral, Narrowing), path, was, now)
	} else {
		r.value(Widening, path, was, now)
	}
}

// guard records a switch that restricts something while it is true. A host may take front matter's "true" or
// yes for true, so the loss of anything but a boolean is undecidable.
func (r *recorder) guard(path string, was, now any) {
	if _, isFlag := was.(bool); !isFlag && was != nil && now != true {
		r.value(Widening, path, was, now)
		return
	}
	r.value(classIf((was == true) == (now == true), Neutral, classIf(now == true, Narrowing, Widening)), path, was, now)
}

// rank records a move on a rising scale. A value that is not on it is undecidable.
func (r *recorder) rank(path string, was, now any, scale ...any) {
	before, after := slices.Index(scale, scalar(was)), slices.Index(scale, scalar(now))
	r.value(classIf(after >= 0 && after < before, Narrowing, Widening), path, was, now)
}

// scalar makes a value safe to compare with ==.
func scalar(value any) any {
	switch value.(type) {
	case []any, map[string]any:
		return struct{}{}
	}
	return value
}

// set records the members that a list gained and lost.
func (r *recorder) set(path string, was, now []string, gained, lost Class) {
	if added := without(now, was); len(added) > 0 {
		r.add(gained, path, "added "+showAll(added))
	}
	if removed := without(was, now); len(removed) > 0 {
		r.add(lost, path, "removed "+showAll(removed))
	}
}

// selection is a set in which nil selects everything.
func (r *recorder) selection(path string, was, now any, gained, lost Class) {
	switch {
	case was == nil && now != nil:
		r.add(lost, path, "all → "+schemadiff.Show(now))
	case was != nil && now == nil:
		r.add(gained, path, schemadiff.Show(was)+" → all")
	default:
		r.set(path, stringsOf(was), stringsOf(now), gained, lost)
	}
}

// members calls compare for each member of two objects that differs. What is not an object is undecidable.
func (r *recorder) members(path string, was, now any, compare func(key, path string, was, now any)) {
	before, wasObject := was.(map[string]any)
	after, nowObject := now.(map[string]any)
	if !wasObject && was != nil || !nowObject && now != nil {
		r.value(Widening, path, was, now)
		return
	}
	for _, key := range schemadiff.Keys(before, after) {
		if !reflect.DeepEqual(before[key], after[key]) {
			compare(key, schemadiff.Member(path, key), before[key], after[key])
		}
	}
}

// sealed gives the changes with the widening ones first, tied to the full content on both sides.
func (r *recorder) sealed(was, now any) Changes {
	if len(r.changes) == 0 {
		return nil
	}
	subject := mustDigest([]any{was, now})
	for i := range r.changes {
		r.changes[i].subject = subject
	}
	order := []Class{Widening, Narrowing, Neutral}
	slices.SortStableFunc(r.changes, func(a, b Change) int {
		return cmp.Compare(slices.Index(order, a.Class), slices.Index(order, b.Class))
	})
	return r.changes
}

func classIf(condition bool, then, otherwise Class) Class {
	if condition {
		return then
	}
	return otherwise
}

func without(list, others []string) []string {
	excluded := map[string]bool{}
	for _, other := range others {
		excluded[other] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return excluded[item] })
}

// stringsOf reads a list from a config. Anything else is kept as its JSON, so that no change to it is lost.
func stringsOf(value any) []string {
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	var texts []string
	for _, item := range items {
		text, isText := item.(string)
		if !isText {
			text = schemadiff.Show(item)
		}
		texts = append(texts, text)
	}
	return texts
}

func showAll(texts []string) string {
	shown := make([]string, len(texts))
	for i, text := range texts {
		shown[i] = schemadiff.Show(text)
	}
	return strings.Join(shown, ", ")
}
