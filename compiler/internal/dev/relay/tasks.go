package relay

import (
	"encoding/json"
	"strings"
)

// tasks holds the tasks that one server has started, and whose end the client has not seen. The server
// outlives its build for them, as they are in its memory.
type tasks map[string]bool

// note reads a response of the server.
func (t tasks) note(m message) {
	var response struct {
		Result struct{ ResultType, TaskID, Status string }
	}
	if json.Unmarshal(m.raw, &response) != nil {
		return
	}
	switch task := response.Result; {
	case task.ResultType == "task":
		t[task.TaskID] = true
	case task.Status == "completed", task.Status == "failed", task.Status == "cancelled":
		delete(t, task.TaskID)
	}
}

// concern reports whether a request is about one of them.
func (t tasks) concern(m message) bool {
	return strings.HasPrefix(m.Method, "tasks/") && t[m.Params.TaskID]
}
