package contract

import (
	"maps"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/internal/contract/schemadiff"
)

// config classifies each key as its declaration says. A key that has none is undecidable.
func (r *recorder) config(was, now *Capability) {
	compared := r.hook(was, now)
	r.members("config", was.Config, now.Config, func(key, path string, before, after any) {
		switch change := now.Kind.Spec().ChangeOf(key); {
		case slices.Contains(compared, key):
		case change.Rule == declare.RuleName:
			r.name(path, was, now)
		case change.Rule == declare.RuleAnnotations:
			r.annotations(path, before, after, now.Config["task"] == true)
		case change.Rule == declare.RuleProviders:
			r.selection(path, before, after, Widening, classIf(r.reliance.provided[r.id], Widening, Narrowing))
		case change.Rule == declare.RuleTimeLimit:
			r.value(classIf(r.reliance.hurried[r.id] && !isLonger(before, after), Widening, Neutral), path, before, after)
		case change.Rule == declare.RuleNeutral && mayBeBorrowed(now, after):
			r.value(Widening, path, before, after)
		default:
			r.configKey(change, path, before, after)
		}
	})
}

// isLonger compares time limits, of which nil is none.
func isLonger(was, now any) bool {
	before, wasSet := was.(float64)
	after, nowSet := now.(float64)
	return wasSet && (!nowSet || after > before)
}

// mayBeBorrowed reports whether another key of a skill's front matter may be a YAML alias of this list or mapping. The
// contract records such an alias as null, so it would not show that key changing too.
func mayBeBorrowed(c *Capability, value any) bool {
	_, isText := value.(string)
	return c.Kind.Spec().Form == convention.Folder && !isText && holdsNull(c.Config)
}

func holdsNull(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, holdsNull)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), holdsNull)
	}
	return value == nil
}

// name widens for a tool, since a user's rule that denies the old name no longer holds. Front matter that
// happens to have the key renames nothing.
func (r *recorder) name(path string, was, now *Capability) {
	route, _ := convention.ParseID(now.ID)
	if before, after := route.WireName(was.Config), route.WireName(now.Config); before != after && now.Kind == convention.Tool {
		r.value(Widening, path, before, after)
	} else {
		r.value(Neutral, path, was.Config["name"], now.Config["name"])
	}
}

func (r *recorder) configKey(change declare.Change, path string, was, now any) {
	switch change.Rule {
	case declare.RuleTargets:
		// Nothing to do: the hosts that the route ends up on have been compared already.
	case declare.RuleNeutral:
		r.value(Neutral, path, was, now)
	case declare.RuleGrant:
		r.grant(path, was, now)
	case declare.RuleGuard:
		r.guard(path, was, now)
	case declare.RuleSet:
		r.set(path, stringsOf(was), stringsOf(now), Widening, Narrowing)
	case declare.RuleSelection:
		r.selection(path, was, now, Widening, Narrowing)
	case declare.RuleDenials:
		r.set(path, stringsOf(was), stringsOf(now), Narrowing, Widening)
	case declare.RuleRank:
		r.scale(change, path, was, now)
	case declare.RuleSets:
		r.domains(path, was, now)
	case declare.RulePermissions:
		r.permissions(path, was, now)
	case declare.RuleMeta:
		r.members(path, was, now, r.meta)
	default:
		r.value(Widening, path, was, now)
	}
}

func (r *recorder) scale(change declare.Change, path string, was, now any) {
	if change.Default != "" {
		was, now = orDefault(was, change.Default), orDefault(now, change.Default)
	}
	var steps []any
	for _, step := range change.Scale {
		steps = append(steps, step)
	}
	r.rank(path, was, now, steps...)
}

// annotations reads MCP's hints with their defaults: a tool writes, destroys and reaches outside unless it says not.
func (r *recorder) annotations(path string, was, now any, isTask bool) {
	hints, _ := now.(map[string]any)
	readOnly := hints["readOnlyHint"] == true
	r.members(path, was, now, func(key, path string, before, after any) {
		switch {
		case isTask && key == "idempotentHint" && after == true:
			r.add(Widening, path, "a task that is interrupted now runs again")
		case key == "title", readOnly && after == nil && (key == "destructiveHint" || key == "idempotentHint"):
			r.value(Neutral, path, before, after)
		case key == "readOnlyHint", key == "idempotentHint":
			r.guard(path, before, after)
		case key != "destructiveHint" && key != "openWorldHint":
			r.value(Widening, path, before, after)
		case after == false:
			r.value(Narrowing, path, before, after)
		default:
			// Setting the hint to true widens, even though true is its default. Removing an explicit true changes
			// nothing.
			r.value(classIf(before == true && after == nil, Neutral, Widening), path, before, after)
		}
	})
}

func (r *recorder) domains(path string, was, now any) {
	r.members(path, was, now, func(_, path string, before, after any) {
		r.set(path, stringsOf(before), stringsOf(after), Widening, Narrowing)
	})
}

// meta knows the keys of MCP Apps. What any other key means is up to each host.
func (r *recorder) meta(key, path string, was, now any) {
	if key != "ui" {
		r.value(Widening, path, was, now)
		return
	}
	r.members(path, was, now, func(key, path string, before, after any) {
		switch key {
		case "csp":
			r.domains(path, before, after)
		case "visibility":
			r.set(path, audienceOf(before), audienceOf(after), Widening, Narrowing)
		case "permissions":
			r.members(path, before, after, func(_, path string, before, after any) {
				r.value(classIf(after == nil, Narrowing, Widening), path, before, after)
			})
		case "prefersBorder", "availableDisplayModes", "preferredDisplayMode":
			r.value(Neutral, path, before, after)
		default:
			r.value(Widening, path, before, after)
		}
	})
}

func audienceOf(visibility any) []string {
	if visibility == nil {
		return []string{"model", "app"}
	}
	return stringsOf(visibility)
}

// permissions compares the tools that a route may use without asking.
func (r *recorder) permissions(path string, was, now any) {
	before, after := permissionsOf(was), permissionsOf(now)
	for _, added := range without(after, before) {
		tool, _, _ := strings.Cut(added, "(")
		r.add(classIf(slices.Contains(before, tool), Neutral, Widening), path, "added "+schemadiff.Show(added))
	}
	if removed := without(before, after); len(removed) > 0 {
		r.add(Narrowing, path, "removed "+showAll(removed))
	}
}

func permissionsOf(value any) []string {
	if text, ok := value.(string); ok {
		return convention.SplitTools(text)
	}
	return stringsOf(value)
}

func orDefault(value any, fallback string) any {
	if value == nil {
		return fallback
	}
	return value
}
