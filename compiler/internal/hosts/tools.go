package hosts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
)

// toolClass is the tools of one kind on one host.
type toolClass struct {
	// patterns match their names. The first, with any wildcard filled in, names the tool of a sample call.
	patterns    []string
	sampleInput object
}

func tools(sampleInput object, patterns ...string) toolClass {
	return toolClass{patterns: patterns, sampleInput: sampleInput}
}

// noTool is a pattern that matches no name, in every host's dialect.
const noTool = `^\b$`

// selectorsOf gives the selectors that narrow an event, or nil if it sees every tool.
func (h *Host) selectorsOf(event string, config map[string]any) []string {
	if only := h.events[event].only; only != "" {
		return []string{only}
	}
	if !TakesTools(event) {
		return nil
	}
	selectors, _ := convention.Strings(config, "tools")
	return selectors
}

// selected gives a pattern for each of the host's tools that a selector names.
func (h *Host) selected(selector string) []string {
	if name, own := strings.CutPrefix(selector, h.Name+":"); own {
		return []string{regexp.QuoteMeta(name)}
	}
	return h.toolClasses[selector].patterns
}

// toolPattern is anchored, so that no host takes it for a list of names or finds it inside a longer name.
func (h *Host) toolPattern(selectors []string) string {
	var patterns []string
	for _, selector := range selectors {
		patterns = append(patterns, h.selected(selector)...)
	}
	if patterns == nil {
		return noTool
	}
	slices.Sort(patterns)
	return "^(" + strings.Join(slices.Compact(patterns), "|") + ")$"
}

// ToolName is what the host calls a tool.
func (h *Host) ToolName(plugin, server, tool string) string {
	return h.toolName(plugin, server, tool)
}
