package hosts

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
)

// The outcomes that an event route can give. Continue is the absence of a decision.
const (
	Continue = "continue"
	Allow    = "allow"
	Ask      = "ask"
	Deny     = "deny"
)

// canonical is what an event means, whatever the host.
type canonical struct {
	// decisions are what a route may decide on most hosts.
	decisions []string
	// rare decisions work on a host or two, so their lack degrades only a route that lists them.
	rare []string
	// ofTool events concern one tool call, and take `tools`.
	ofTool bool
	// rewrites says that a route may give `updatedInput`.
	rewrites bool
}

var canonicalEvents = map[string]canonical{
	"prompt/submit":      {decisions: []string{Deny}},
	"tool/before":        {decisions: []string{Allow, Ask, Deny}, ofTool: true, rewrites: true},
	"tool/after":         {rare: []string{Deny}, ofTool: true},
	"tool/failure":       {ofTool: true},
	"agent/start":        {rare: []string{Deny}},
	"agent/stop":         {decisions: []string{Deny}},
	"stop":               {decisions: []string{Deny}},
	"compact/before":     {decisions: []string{Deny}},
	"permission/request": {decisions: []string{Allow, Deny}, ofTool: true, rewrites: true},
}

// Outcomes lists all that a route for the event may give when its config lists none.
func Outcomes(event string) []string {
	return slices.Concat([]string{Continue}, canonicalEvents[event].decisions, canonicalEvents[event].rare)
}

// TakesTools reports whether a route for the event can select tools.
func TakesTools(event string) bool {
	return canonicalEvents[event].ofTool
}

// OutcomesOf gives the outcomes that a route with this config is held to.
func OutcomesOf(event string, config map[string]any) []string {
	listed := textsOf(config["outcomes"])
	return slices.DeleteFunc(Outcomes(event), func(outcome string) bool {
		return listed != nil && outcome != Continue && !slices.Contains(listed, outcome)
	})
}

// FailsClosed reports whether a failure of the route denies.
func FailsClosed(event string, config map[string]any) bool {
	if !slices.Contains(Outcomes(event), Deny) {
		return false
	}
	if onError := config["onError"]; onError != nil {
		return onError == Deny
	}
	return slices.Contains(textsOf(config["outcomes"]), Deny)
}

// event is a canonical event on one host.
type event struct {
	native string
	// limit says what the host cannot do that the canonical event allows, whatever the route decides.
	limit   string
	fields  []field
	answers Answers
	// only is the class of tools that a wider native event is narrowed to.
	only string
	// budgetMs is all the time that the host gives the hook, where a plugin cannot ask for more.
	budgetMs int
}

// field is one value of a host's payload.
type field struct {
	// name is its canonical name, if it has one.
	name string
	Field
	// sample is its value in the sample payload, which leaves it out if nil.
	sample any
}

// Field says where a host's payload holds a canonical field.
type Field struct {
	// Key is a path with dots.
	Key string `json:"key"`
	// Decode names the runtime's reader for a value that the host wraps.
	Decode string `json:"decode,omitempty"`
}

func sends(name, key string, sample any) field {
	return field{name: name, Field: Field{Key: key}, sample: sample}
}

func (f field) decoded(reader string) field {
	f.Decode = reader
	return f
}

func with(common []field, own ...field) []field {
	return slices.Concat(common, own)
}

// object is a JSON object.
type object = map[string]any

// Answers holds the host's answer for each thing that a route can say. One that is absent is more than
// the host can do. The runtime merges those that apply, and fills in the placeholders.
type Answers struct {
	Allow object `json:"allow,omitempty"`
	Ask   object `json:"ask,omitempty"`
	Deny  object `json:"deny,omitempty"`
	// Rewrite gives a tool new input and decides nothing, and AllowRewrite allows it with new input.
	Rewrite      object `json:"rewrite,omitempty"`
	AllowRewrite object `json:"allowRewrite,omitempty"`
	Context      object `json:"context,omitempty"`
	// Neutral is written when there is nothing to say, for a host that may take silence as a failure.
	Neutral *struct{} `json:"neutral,omitempty"`
}

// The placeholders of an answer.
const (
	reasonText  = "$reason"
	contextText = "$context"
	newInput    = "$input"
)

func (a Answers) has(outcome string) bool {
	return map[string]object{Allow: a.Allow, Ask: a.Ask, Deny: a.Deny}[outcome] != nil
}

// Hook is one event of one plugin on one host: all that the manifest and the runtime need to know of it.
type Hook struct {
	Native string `json:"native"`
	// Fields lists the places of each canonical field. The first that holds a value wins.
	Fields  map[string][]Field `json:"fields"`
	Answers Answers            `json:"answers"`
	// Sample is a payload as the host sends it, in the workspace SampleRoot.
	Sample object `json:"sample"`
	// Route is nil when the hook only keeps the lineage.
	Route *Policy `json:"route,omitempty"`
	// DeadlineMs is when the hook gives up by itself.
	DeadlineMs int `json:"deadlineMs"`

	file string
	// matcher is the manifest's choice of tools, and timeout its limit in seconds.
	matcher string
	timeout int
}

// Policy is an event route's config, with the defaults and the host's names put in.
type Policy struct {
	Outcomes []string           `json:"outcomes"`
	Rewrites bool               `json:"rewrites,omitempty"`
	OnError  string             `json:"onError"`
	Runtime  convention.Runtime `json:"runtime"`
	// Tools is a regular expression over the host's tool names. Without it the route sees every call.
	Tools     string `json:"tools,omitempty"`
	TimeoutMs int    `json:"timeoutMs"`
}

func (h Hook) failsClosed() bool {
	return h.Route != nil && h.Route.OnError == Deny && h.Answers.Deny != nil
}

const (
	defaultTimeoutMs = 10_000
	// graceMs is what a hook may take beyond its route's time-out, to read its payload and to clean up.
	graceMs = 1000
	// marginSeconds is how much longer than that the host waits, for Node to start and a stuck hook to be stopped.
	marginSeconds = 5
	// startMs is what Node's start may take of a budget.
	startMs = 400
)

// HookUse says why a plugin has a hook.
type HookUse struct {
	Event string
	// Config is the route's, or nil when there is no route on this host.
	Config map[string]any
	// Lineage says that the hook feeds the live agent tree, so that it must see every tool.
	Lineage bool
	// Shared says that a server on this host runs the shared runtime.
	Shared bool
}

// Hook describes a hook for an event that the host has.
func (h *Host) Hook(use HookUse) Hook {
	e := h.events[use.Event]
	hook := Hook{
		Native: e.native, Fields: map[string][]Field{}, Answers: e.answers, Sample: h.Sample(use.Event),
		DeadlineMs: defaultTimeoutMs + graceMs, file: convention.HookEntry(use.Event) + ".mjs",
	}
	if h.answersAlways {
		hook.Answers.Neutral = &struct{}{}
	}
	for _, f := range e.fields {
		if f.name != "" {
			hook.Fields[f.name] = append(hook.Fields[f.name], f.Field)
		}
	}
	if use.Config != nil {
		hook.Route = h.policy(use)
		hook.DeadlineMs = hook.Route.TimeoutMs + graceMs
		if !use.Lineage {
			hook.matcher = hook.Route.Tools
		}
	}
	hook.timeout = seconds(hook.DeadlineMs) + marginSeconds
	if e.budgetMs > 0 {
		hook.DeadlineMs, hook.timeout = min(hook.DeadlineMs, e.budgetMs-startMs), seconds(e.budgetMs)
	}
	return hook
}

func (h *Host) policy(use HookUse) *Policy {
	policy := &Policy{
		Outcomes: OutcomesOf(use.Event, use.Config), Rewrites: canonicalEvents[use.Event].rewrites,
		OnError: Continue, Runtime: convention.RuntimeOf(use.Config), TimeoutMs: defaultTimeoutMs,
	}
	if FailsClosed(use.Event, use.Config) {
		policy.OnError = Deny
	}
	if policy.Runtime == convention.Either && !use.Shared {
		policy.Runtime = convention.Standalone
	}
	if timeout, set := use.Config["timeoutMs"].(float64); set {
		policy.TimeoutMs = int(timeout)
	}
	if selectors := h.selectorsOf(use.Event, use.Config); selectors != nil {
		policy.Tools = h.toolPattern(selectors)
	}
	return policy
}

// SampleRoot is the workspace in sample payloads. Whoever sends one puts a real directory in its place.
const SampleRoot = "/workspace"

// Sample is a payload as the host sends it for an event, or nil if the host has no such event.
func (h *Host) Sample(name string) map[string]any {
	e, found := h.events[name]
	if !found {
		return nil
	}
	sample := object{"hook_event_name": e.native}
	for _, f := range e.fields {
		if f.sample != nil {
			sample[f.Key] = f.sample
		}
	}
	return sample
}

func seconds(ms int) int {
	return (ms + 999) / 1000
}

// textsOf reads a list of strings from a validated config. It is nil if the key is absent.
func textsOf(value any) []string {
	items, _ := value.([]any)
	var texts []string
	for _, item := range items {
		text, _ := item.(string)
		texts = append(texts, text)
	}
	return texts
}
