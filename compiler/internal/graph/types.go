package graph

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/output"
)

// Types gives the declarations that tie route ids and provider keys to their modules' types.
// toProject is the path to the project from the directory that the file will be in.
func Types(routes []convention.Route, toProject string) []byte {
	var callable, providers, state strings.Builder
	for _, route := range routes {
		module := moduleType(toProject, route.Source)
		switch {
		case route.Kind.Spec().Callable:
			fmt.Fprintf(&callable, "  %s: AgentBundleRoute<%s>;\n", output.JSString(route.ID), module)
		case route.Kind == convention.Provider:
			fmt.Fprintf(&providers, "  %s: AgentBundleProvider<%s>;\n", output.JSString(convention.ProviderKey(route.Name)), module)
		case route.Kind == convention.State:
			fmt.Fprintf(&state, "  module: %s;\n", module)
		}
	}
	return fmt.Appendf(nil, typesFile, &callable, &providers, &state, globalTypes(routes))
}

func globalTypes(routes []convention.Route) string {
	var globals strings.Builder
	for _, spec := range convention.Specs() {
		if !slices.ContainsFunc(routes, func(route convention.Route) bool { return route.Kind == spec.Kind }) {
			continue
		}
		for _, name := range spec.Globals {
			fmt.Fprintf(&globals, "\ntype %s = import('agent-bundle').%[1]s;\n", name)
		}
	}
	return globals.String()
}

const typesFile = `// Written by routec from the route graph. Do not edit.

interface AgentBundleRoutes {
%s}

interface AgentBundleProviders {
%s}

interface AgentBundleState {
%s}
%s`

// moduleType spells a source as its compiled name, which every `moduleResolution` setting accepts.
func moduleType(toProject, source string) string {
	compiled := ".js"
	if strings.HasPrefix(path.Ext(source), ".m") {
		compiled = ".mjs"
	}
	specifier := path.Join(toProject, strings.TrimSuffix(source, path.Ext(source))+compiled)
	if !strings.HasPrefix(specifier, "../") {
		specifier = "./" + specifier
	}
	return "typeof import(" + output.JSString(specifier) + ")"
}
