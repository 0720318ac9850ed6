package contract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/contract/schemadiff"
)

// neutralKeys are wording, or name the same thing in another way.
var neutralKeys = []string{
	"title", "description", "component", "mimeType", "template", "aliases", "positionals", "timeoutMs",
	"name", "license", "compatibility", "metadata", "argument-hint",
}

var effects = []any{"read", "local-state", "navigation", "server-query", "server-mutation", "external-side-effect", "destructive"}

// config classifies each key by what it means. A key that it does not know is undecidable.
func (r *recorder) config(was, now *Capability) {
	isHook := was.Kind == convention.Event && now.Kind == convention.Event
	if isHook {
		r.hook(was, now)
	}
	r.members("config", was.Config, now.Config, func(key, path string, before, after any) {
		switch {
		case key == "targets", isHook && slices.Contains(hookKeys, key):
			// What these come to has been compared already.
		case slices.Contains(neutralKeys, key):
			r.value(Neutral, path, before, after)
		default:
			r.configKey(key, path, before, after)
		}
	})
}

func (r *recorder) configKey(key, path string, was, now any) {
	switch key {
	case "annotations":
		r.annotations(path, was, now)
	case "app", "cli":
		r.grant(path, was, now)
	case "pin", "disable-model-invocation":
		r.guard(path, was, now)
	case "providers":
		r.selection(path, was, now, Widening, Narrowing)
	case "components":
		r.set(path, stringsOf(was), stringsOf(now), Widening, Narrowing)
	case "lifetime":
		r.rank(path, orDefault(was, "request"), orDefault(now, "request"), "request", "process", "workspace-durable")
	case "effect":
		r.rank(path, was, now, effects...)
	case "confirmation":
		r.rank(path, orDefault(was, "never"), orDefault(now, "never"), "required", "optional", "never")
	case "csp":
		r.domains(path, was, now)
	case "allowed-tools":
		r.permissions(path, was, now)
	case "_meta":
		r.members(path, was, now, r.meta)
	default:
		r.value(Widening, path, was, now)
	}
}

// annotations reads MCP's hints with their defaults: a tool writes, destroys and reaches outside unless it says not.
func (r *recorder) annotations(path string, was, now any) {
	hints, _ := now.(map[string]any)
	readOnly := hints["readOnlyHint"] == true
	r.members(path, was, now, func(key, path string, before, after any) {
		switch {
		case key == "title", readOnly && after == nil && (key == "destructiveHint" || key == "idempotentHint"):
			r.value(Neutral, path, before, after)
		case key == "readOnlyHint", key == "idempotentHint":
			r.guard(path, before, after)
		case key != "destructiveHint" && key != "openWorldHint":
			r.value(Widening, path, before, after)
		case after == false:
			r.value(Narrowing, path, before, after)
		default:
			// Saying so is news even where it was the default, and ceasing to say so changes nothing.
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

// permission is a tool's name and its pattern, which may hold spaces and commas: Bash(git add:*).
var permission = regexp.MustCompile(`[^\s,(]*\([^)]*\)[^\s,]*|[^\s,]+`)

// permissions compares the tools that a skill may use without asking.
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
		return permission.FindAllString(text, -1)
	}
	return stringsOf(value)
}

func orDefault(value any, fallback string) any {
	if value == nil {
		return fallback
	}
	return value
}
