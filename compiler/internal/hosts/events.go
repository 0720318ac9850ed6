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

// Outcomes lists all that a route for the event may give when its config lists none.
func Outcomes(event string) []string {
	meaning := convention.EventNamed(event)
	return slices.Concat([]string{Continue}, meaning.Decisions, meaning.Rare)
}

// TakesTools reports whether a route for the event can select tools.
func TakesTools(event string) bool {
	return convention.EventNamed(event).OfTool
}

// OutcomesOf gives the outcomes that a route with this config is held to.
func OutcomesOf(event string, config map[string]any) []string {
	listed, _ := convention.Strings(config, "outcomes")
	return slices.DeleteFunc(Outcomes(event), func(outcome string) bool {
		return listed != nil && outcome != Continue && !slices.Contains(listed, outcome)
	})
}

// MayRewrite reports whether a route with this config may give a tool new input.
func MayRewrite(event string, config map[string]any) bool {
	return convention.EventNamed(event).Rewrites && config["rewrites"] != false
}

// FailsClosed reports whether a failure of the route denies.
func FailsClosed(event string, config map[string]any) bool {
	if !slices.Contains(Outcomes(event), Deny) {
		return false
	}
	if onError := config["onError"]; onError != nil {
		return onError == Deny
	}
	listed, _ := convention.Strings(config, "outcomes")
	return slices.Contains(listed, Deny)
}

// Has reports whether the host has a hook for a canonical event.
func (h *Host) Has(event string) bool {
	_, found := h.events[event]
	return found
}

// event is a canonical event on one host.
type event struct {
	native string
	// limit says what the host cannot do that the canonical event allows, whatever the route decides.
	limit string
	// note is for the docs: something that the host does differently, but that degrades no route.
	note    string
	fields  []field
	answers AnswerForms
	// only is the class of tools that a wider native event is narrowed to.
	only string
	// unless is a key that the payload has when the native event is not the canonical one.
	unless     string
	companions []Companion
	// budgetMs is all the time that the host gives the hook, where a plugin cannot ask for more.
	budgetMs int
}

// The limits that many events have.
const (
	noContext    = "takes no context"
	onlyObserves = "can only observe"
)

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

// keyOf is where the payload first holds a canonical field.
func (e event) keyOf(name string) string {
	for _, f := range e.fields {
		if f.name == name {
			return f.Key
		}
	}
	return ""
}

func with(common []field, own ...field) []field {
	return slices.Concat(common, own)
}

// object is a JSON object.
type object = map[string]any

// AnswerForms holds the host's answer for each thing that a route can say. One that is absent is more than
// the host can do. The runtime merges those that apply, and fills in the placeholders.
type AnswerForms struct {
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

func (a AnswerForms) has(outcome string) bool {
	return map[string]object{Allow: a.Allow, Ask: a.Ask, Deny: a.Deny}[outcome] != nil
}
