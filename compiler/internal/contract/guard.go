package contract

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/hosts"
)

// A guard restricts the model, so its changes are classified in reverse: removing or weakening one is widening. Guards
// are a server's auth.ts, middleware, and the hooks that can deny, ask or rewrite a tool's input.

// hookKeys are the config keys that recorder.hook compares, with their defaults applied.
var hookKeys = []string{"tools", "outcomes", "rewrites", "onError", "runtime", "fallback", "timeoutMs"}

// outcomesOf gives the decisions that a capability may give: those it lists, or all that its event has.
func outcomesOf(c *Capability) []string {
	if c.Kind != convention.Event {
		return nil
	}
	if listed := c.Config["outcomes"]; listed != nil {
		return stringsOf(listed)
	}
	return hosts.Outcomes(eventOf(c))
}

// eventOf is empty for anything but an event route.
func eventOf(c *Capability) string {
	if c.Kind != convention.Event {
		return ""
	}
	route, _ := convention.ParseID(c.ID)
	return route.Name
}

func mayRewrite(c *Capability) bool {
	return c.Kind == convention.Event && hosts.MayRewrite(eventOf(c), c.Config)
}

func denialSteers(c *Capability) bool {
	return convention.EventNamed(eventOf(c)).DenialSteers
}

func restricts(outcome string) bool {
	return outcome == "deny" || outcome == "ask"
}

// isGuard counts a hook that rewrites, as it may make a call safe, and one that denies only by failing.
func isGuard(c *Capability) bool {
	if c.Kind != convention.Event {
		return c.Kind == convention.Auth || c.Kind == convention.Middleware
	}
	return slices.ContainsFunc(outcomesOf(c), restricts) || mayRewrite(c) || hosts.FailsClosed(eventOf(c), c.Config)
}

func failsOpen(c *Capability) bool {
	return c.Kind == convention.Event && isGuard(c) && onErrorOf(c) != "deny"
}

// lessOf is the class of a change that makes a capability apply in fewer places, or removes it.
func lessOf(c *Capability) Class {
	return classIf(isGuard(c), Widening, Narrowing)
}

// moreOf is the class of a change that makes a capability apply in more places. That is narrowing only for a declared
// guard that can do nothing but refuse.
func moreOf(c *Capability) Class {
	declared := c.Kind == convention.Auth || c.Config["outcomes"] != nil
	grants := slices.Contains(outcomesOf(c), "allow") || mayRewrite(c) || denialSteers(c)
	return classIf(declared && isGuard(c) && !grants, Narrowing, Widening)
}

func guardNote(c *Capability) string {
	answers := without(outcomesOf(c), []string{"continue"})
	if c.Kind == convention.Event && onErrorOf(c) == "deny" && !slices.Contains(answers, "deny") {
		answers = append(answers, "deny")
	}
	switch {
	case c.Kind == convention.Auth:
		return " (the server's authentication)"
	case c.Kind == convention.Middleware:
		return " (it can refuse a call, or answer in a route's place)"
	case mayRewrite(c):
		return " (a hook that can give " + showAll(append(answers, "updatedInput")) + "; `rewrites: false` rules out the last)"
	case isGuard(c):
		return " (a hook that can give " + showAll(answers) + ")"
	}
	return ""
}

func onErrorOf(c *Capability) any {
	if slices.Contains(stringsOf(c.Config["outcomes"]), "deny") {
		return orDefault(c.Config["onError"], "deny")
	}
	return orDefault(c.Config["onError"], "continue")
}

// hook compares two event routes, and gives the keys that it has covered.
func (r *recorder) hook(was, now *Capability) []string {
	if was.Kind != convention.Event || now.Kind != convention.Event {
		return nil
	}
	before, after := outcomesOf(was), outcomesOf(now)
	for _, outcome := range without(after, before) {
		if outcome != "continue" {
			r.add(classIf(restricts(outcome) && !denialSteers(now), Narrowing, Widening), "config.outcomes", "can now give "+showAll([]string{outcome}))
		}
	}
	for _, outcome := range without(before, after) {
		if outcome != "continue" {
			r.add(classIf(restricts(outcome), Widening, Narrowing), "config.outcomes", "can no longer give "+showAll([]string{outcome}))
		}
	}
	// With `rewrites: false`, an attempt to rewrite denies the call. So setting it lets no new call through.
	if could, can := mayRewrite(was), mayRewrite(now); can && !could {
		r.add(Widening, "config.rewrites", "can now give a tool new input")
	} else if could && !can {
		r.add(Narrowing, "config.rewrites", "can no longer give a tool new input")
	}
	r.selection("config.tools", was.Config["tools"], now.Config["tools"], moreOf(now), lessOf(was))
	r.rank("config.onError", onErrorOf(was), onErrorOf(now), "deny", "continue")
	r.reliability(was, now)
	return hookKeys
}

// reliability matters to a guard that fails open: whatever makes it fail more often weakens it.
func (r *recorder) reliability(was, now *Capability) {
	before, after := convention.RuntimeOf(was.Config), convention.RuntimeOf(now.Config)
	oldTimeout, newTimeout := was.Config["timeoutMs"], now.Config["timeoutMs"]
	if !failsOpen(now) {
		r.value(Neutral, "config.runtime", before, after)
		r.value(Neutral, "config.timeoutMs", oldTimeout, newTimeout)
		return
	}
	r.rank("config.runtime", before, after, convention.Standalone, convention.Either, convention.Shared)
	oldLimit, wasSet := oldTimeout.(float64)
	newLimit, _ := newTimeout.(float64)
	r.value(classIf(wasSet && newLimit > oldLimit, Narrowing, Widening), "config.timeoutMs", oldTimeout, newTimeout)
}
