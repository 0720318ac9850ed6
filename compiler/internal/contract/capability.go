package contract

import (
	"reflect"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/contract/schemadiff"
)

func diffCapabilities(before, after []Capability, relied *reliance) Changes {
	var changes Changes
	olds, news := capabilitiesByID(before), capabilitiesByID(after)
	for _, id := range schemadiff.Keys(olds, news) {
		r := &recorder{id: id, reliance: relied}
		switch was, now := olds[id], news[id]; {
		case was == nil:
			r.added(now)
		case now == nil && was.Kind == convention.Middleware && goesWithItsRoutes(id, olds, news):
			r.add(Narrowing, "", "removed, with all that it wrapped")
		case now == nil:
			r.add(lessOf(was), "", "removed"+guardNote(was))
			r.reliedOn()
		case !reflect.DeepEqual(was, now):
			r.capability(was, now)
		}
		changes = append(changes, r.sealed(olds[id], news[id])...)
	}
	return changes
}

func capabilitiesByID(capabilities []Capability) map[string]*Capability {
	byID := map[string]*Capability{}
	for i, capability := range capabilities {
		byID[capability.ID] = &capabilities[i]
	}
	return byID
}

// added shows all that the capability declares, as all of it is new to the reviewer.
func (r *recorder) added(c *Capability) {
	detail := "added"
	if len(c.Targets) > 0 {
		detail += " on " + showAll(c.Targets)
	}
	detail += guardNote(c) + middlewareNote(c)
	if len(c.Config) > 0 {
		detail += "; config " + schemadiff.Show(c.Config)
	}
	for _, schema := range []struct {
		name  string
		value any
	}{{"inputSchema", decode(c.InputSchema)}, {"outputSchema", decode(c.OutputSchema)}} {
		if object, ok := schema.value.(map[string]any); ok {
			delete(object, "$schema")
		}
		if schema.value != nil {
			detail += "; " + schema.name + " " + schemadiff.Show(schema.value)
		}
	}
	r.add(classIf(c.Reach.IsZero(), moreOf(c), Widening), "", detail+reachNote(c.Reach))
}

func (r *recorder) capability(was, now *Capability) {
	r.value(Widening, "kind", was.Kind, now.Kind)
	r.value(Widening, "serverId", was.ServerID, now.ServerID)
	r.set("targets", was.Targets, now.Targets, moreOf(now), lessOf(was))
	r.config(was, now)
	r.rank("lifetime", was.Lifetime, now.Lifetime, "request", "process", "workspace-durable")
	r.rank("per", was.Per, now.Per, "actor", "")
	r.reliedOn()
	r.schemas(was, now)
	r.checks(was, now)
	r.refusedAnswers(now)
	r.exports(was, now)
	r.middleware(was.Middleware, now.Middleware)
	r.pin(was, now)
	if len(r.changes) == 0 {
		r.leftovers(*was, *now)
	}
	r.reach(was.Reach, now.Reach)
	r.source(was, now)
}

func (r *recorder) exports(was, now *Capability) {
	// A hook that its own guard refuses has failed, so one that fails open then lets the call pass.
	r.set("guards", was.Guards, now.Guards, classIf(failsOpen(now), Widening, Narrowing), Widening)
	for _, name := range without(now.Exports, was.Exports) {
		r.add(classIf(name == "mapError", Neutral, Widening), "exports", "added "+schemadiff.Show(name))
	}
	// Without mapError, a caller reads each error as it was thrown.
	for _, name := range without(was.Exports, now.Exports) {
		r.add(classIf(name == "complete", Narrowing, Widening), "exports", "removed "+schemadiff.Show(name))
	}
}

func (r *recorder) pin(was, now *Capability) {
	edit := schemadiff.Transition(orNil(was.ContentHash), orNil(now.ContentHash))
	switch ambient := now.Kind.Spec().Ambient; {
	case was.ContentHash == now.ContentHash:
	case ambient && (was.ContentHash == "" || now.ContentHash == ""):
		// A hash that appears or goes is neutral here. The change is classified on the route that gained or lost its
		// pin, or this provider.
		r.add(Neutral, "contentHash", edit)
	case ambient && (was.Config["pin"] != true || now.Config["pin"] != true):
		r.add(Widening, "contentHash", "it runs for a pinned route, and was edited: "+edit)
	case (was.Config["pin"] == true) == (now.Config["pin"] == true):
		r.add(Widening, "contentHash", "the pinned route was edited: "+edit)
	}
}

// source cannot tell a move from an override, or from another routes.root. Those put other code in a route's
// place with no edit of the file that reviewers watch.
func (r *recorder) source(was, now *Capability) {
	switch move := schemadiff.Transition(was.Source, now.Source); {
	case was.Source == now.Source:
	case now.Kind.Spec().Custom:
		r.add(Widening, "source", "another file runs: "+move)
	case r.reliance.decides(r.id):
		r.add(Widening, "source", "another file decides what passes: "+move)
	default:
		r.add(Neutral, "source", "moved: "+move)
	}
}

// leftovers reports as neutral the differences that change no meaning, so that a check still asks for a new snapshot.
func (r *recorder) leftovers(was, now Capability) {
	if was.Hash == now.Hash && mustDigest(was.Config) == mustDigest(now.Config) {
		return
	}
	r.members("config", was.Config, now.Config, func(_, path string, before, after any) {
		r.value(Neutral, path, before, after)
	})
	if len(r.changes) == 0 && was.Hash != now.Hash {
		r.add(Neutral, "hash", "differs, although what it covers means the same: "+schemadiff.Transition(was.Hash, now.Hash))
	}
}

func (r *recorder) schemas(was, now *Capability) {
	// A route with no input schema declares no properties, and refuses none.
	inputOf := func(c *Capability) any {
		if schema := decode(c.InputSchema); schema != nil {
			return schema
		}
		return map[string]any{"type": "object"}
	}
	found := schemadiff.Diff("inputSchema", inputOf(was), inputOf(now))
	// An output schema bounds what the model may see, so there too accepting more is widening.
	if before, after := decode(was.OutputSchema), decode(now.OutputSchema); before != nil && after != nil {
		found = append(found, schemadiff.Diff("outputSchema", before, after)...)
	} else {
		r.value(classIf(before == nil && now.Kind != convention.View, Narrowing, Widening), "outputSchema", before, after)
	}
	for _, change := range found {
		r.add(change.Class, change.Path, change.Detail)
	}
}
