package hosts

// decisions holds what each canonical event lets a route decide, on at least one host.
var decisions = map[string][]string{
	"prompt/submit":      {"deny"},
	"tool/before":        {"allow", "ask", "deny"},
	"tool/after":         {"deny"},
	"agent/start":        {"deny"},
	"agent/stop":         {"deny"},
	"stop":               {"deny"},
	"compact/before":     {"deny"},
	"permission/request": {"allow", "deny"},
}

// Outcomes lists all that a route for the event may give when its config lists none.
func Outcomes(event string) []string {
	return append([]string{"continue"}, decisions[event]...)
}
