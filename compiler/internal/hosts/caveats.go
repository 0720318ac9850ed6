package hosts

import "slices"

// Unseen says what the host can do without firing the hook of an event route with this config, or is empty. That is
// true of every such route, so it does not make one degraded.
func (h *Host) Unseen(event string, config map[string]any) string {
	selectors := h.selectorsOf(event, config)
	seesShell := selectors == nil || slices.ContainsFunc(selectors, func(selector string) bool {
		return slices.Equal(h.selected(selector), h.selected("shell"))
	})
	if TakesTools(event) && seesShell {
		return h.unseenShell
	}
	return ""
}

// Hazard says how a server could turn off the hooks of its plugin, or is empty.
func (h *Host) Hazard(server Server) string {
	if h.Runtime.Sealed && server.Foreign && server.Ships {
		return "it starts in the plugin's directory, and " + h.Title + " stops running the hooks if it writes there"
	}
	return ""
}
