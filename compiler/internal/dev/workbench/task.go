package workbench

import (
	"bytes"
	"encoding/json"
	"time"
)

// pollEvery is shorter than a server asks for, as this one has a single client on the same machine.
const pollEvery = 100 * time.Millisecond

// task is what `tasks/get` gives. Once it has ended, it holds the answer to the call that started it.
type task struct {
	answer
	ResultType, TaskID, Status string
}

// taskOf gives the task that a call was answered with, or nil for any other answer.
func taskOf(a answer) *task {
	var t task
	if json.Unmarshal(a.Result, &t) != nil || t.ResultType != "task" {
		return nil
	}
	return &t
}

// follow tells the page of each change in a task, and gives the answer that it ends with. It stays with
// the server that has the task, so a rebuild does not lose it.
func (c *conversation) follow(t *task, first *call) (answer, error) {
	named := object{"taskId": t.TaskID}
	cancelled := c.run.cancelled.Done()
	var last json.RawMessage
	for {
		a, err := c.ask("tasks/get", named)
		if c.page.Err() != nil {
			c.request("tasks/cancel", named, false)
		}
		if err != nil || json.Unmarshal(a.Result, t) != nil {
			return a, err
		}
		if !bytes.Equal(last, a.Result) {
			last = a.Result
			c.run.send(object{"type": "task", "run": c.run.id, "task": last})
		}
		switch t.Status {
		case "cancelled":
			return answer{}, errCancelled
		case "completed":
			offer(first.rendered, struct{}{})
			return t.answer, nil
		case "failed":
			return t.answer, nil
		}
		// The next poll shows what came of either request.
		select {
		case <-cancelled:
			cancelled = nil
			c.request("tasks/cancel", named, false)
		case answers := <-c.run.answers:
			c.request("tasks/update", object{"taskId": t.TaskID, "inputResponses": answers}, false)
		case <-time.After(pollEvery):
		}
	}
}
