package convention

import (
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/diag"
)

// Event answers one of a host's hooks.
const Event Kind = "event-route"

const codeUnknownEvent diag.Code = "unknown-event"

func init() {
	declareKind(Spec{
		Kind: Event, Order: 100, Prefix: "event", Folder: "events", Nests: true, checkName: checkEventName,
		Configured: true, Callable: true, NoInput: true,
		// What a change of one of these means depends on the others, so contract/guard.go compares them together.
		Keys: declare.Keys{
			{Name: "tools", Shape: declare.SomeOf(declare.ToolSelector), Doc: "The tools whose calls the route sees. By default, all."},
			{
				Name: "outcomes", Shape: declare.SomeOf(declare.OneOf("continue", "allow", "ask", "deny").Typed("EventOutcome")), InBuildFile: true,
				Doc: "The decisions that the route may give. By default, all that its event has.",
			},
			{Name: "rewrites", Shape: declare.Flag, Doc: "With `false`, the route never gives `updatedInput`. If it tries, the call is denied."},
			{
				Name: "runtime", Shape: declare.OneOf("standalone", "shared"), InBuildFile: true,
				Doc: "Where the route runs. By default, in the [shared runtime](events.md#the-shared-runtime) if one is running. A route whose `outcomes` lists `deny` defaults to `standalone`.",
			},
			{Name: "fallback", Shape: declare.OneOf("standalone"), Doc: "Lets a `shared` route run in the hook's own process when no server is running."},
			{
				Name: "onError", Shape: declare.OneOf("continue", "deny"),
				Doc: "What a failure means. By default `deny` for a route that lists `deny`, else `continue`.",
			},
			pinKey,
			{
				Name: "files", Shape: declare.SomeOf(declare.TextThat("a file's name, with no folder or wildcard", ValidName)), Change: declare.By(declare.RuleSet),
				Doc: "The files in the session's directory that the host watches for the route.",
			},
		},
		entries: func(route Route, config map[string]any) []string {
			if RuntimeOf(config) == Standalone {
				return []string{HookEntry(route.Name)}
			}
			return []string{HookEntry(route.Name), SharedEntry}
		},
		Noun: "event", ConfigType: "EventConfig", Receives: "[`{canonical, native, signal}`](events.md)",
		Paths: "`events/<event>`, such as `events/tool/before`", IDs: "`event:<event>`",
		Workbench: Presentation{One: "Event", Many: "Events", Icon: "M1.5 8h3l2-5 3 10 2-5h3", Color: "warn", Trial: "Simulate"},
	})
}

func checkEventName(route Route) diag.List {
	if slices.Contains(Events, route.Name) {
		return nil
	}
	d := diag.Errorf(codeUnknownEvent, diag.InFile(route.Source), "there is no event %q", route.Name)
	if meant, found := diag.Nearest(route.Name, Events); found {
		return diag.List{d.WithHint("did you mean events/%s%s?", meant, path.Ext(route.Source))}
	}
	return diag.List{d.WithHint("the events are %s", strings.Join(Events, ", "))}
}

// Runtime says where an event route runs.
type Runtime string

// Where an event route may run.
const (
	Standalone Runtime = "standalone"
	Shared     Runtime = "shared"
	// Either is the shared runtime when one is live, and otherwise standalone.
	Either Runtime = "shared-or-standalone"
)

// RuntimeOf reads an event route's config. A route that lists `deny` is a guard, and runs alone
// unless it says otherwise, so that it never waits on a busy server.
func RuntimeOf(config map[string]any) Runtime {
	outcomes, _ := Strings(config, "outcomes")
	switch runtime := config["runtime"]; {
	case runtime == "standalone", runtime == nil && slices.Contains(outcomes, "deny"):
		return Standalone
	case runtime == "shared" && config["fallback"] == nil:
		return Shared
	}
	return Either
}
