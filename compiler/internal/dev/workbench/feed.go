package workbench

import (
	"encoding/json"
	"net/http"
	"sync"
)

// feed is a response of JSON lines, each sent at once. It is safe for concurrent use.
type feed struct {
	mutex sync.Mutex
	w     http.ResponseWriter // nil once the handler has returned
}

// object is one line of a run's feed. runtime/workbench/src/run/feed.ts has their types.
type object = map[string]any

func newFeed(w http.ResponseWriter) *feed {
	w.Header().Set("Content-Type", "application/x-ndjson")
	return &feed{w: w}
}

func (f *feed) send(value any) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.w != nil && json.NewEncoder(f.w).Encode(value) == nil {
		_ = http.NewResponseController(f.w).Flush() // The request's context ends when the page has gone.
	}
}

func (f *feed) close() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.w = nil
}
