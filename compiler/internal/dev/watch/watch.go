// Package watch tells when a build has gone out of date. The build reads through Watcher.FS, so what is
// watched is exactly what it looked at, wherever that lies, and a file that it looked for in vain counts too.
//
// The system's events only say when to look. What changed is decided by asking the file system again,
// so the order and number of events do not matter, and a lost one is made up for by a slow poll.
package watch

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is how long events must pause before a look: enough for the steps of an editor's atomic save.
	quiet = 5 * time.Millisecond
	// longestBurst keeps a file that is written without pause, such as a log, from putting a look off.
	longestBurst = 300 * time.Millisecond
	// pollEvery covers node_modules, file systems with no events, and the system's limit on watches.
	pollEvery = time.Second
)

// Watcher watches what was read through it. Only FS is safe for concurrent use.
type Watcher struct {
	ledger *ledger
	// events is nil when the system gives none.
	events *fsnotify.Watcher
	poll   *time.Ticker
}

// New returns a watcher that has seen nothing. Close it.
func New() *Watcher {
	events, _ := fsnotify.NewBufferedWatcher(1024)
	return &Watcher{ledger: &ledger{root: os.DirFS("/"), answers: map[question]answer{}}, events: events, poll: time.NewTicker(pollEvery)}
}

// Close stops watching.
func (w *Watcher) Close() {
	w.poll.Stop()
	if w.events != nil {
		w.events.Close()
	}
}

// FS is the real file system, from its root.
func (w *Watcher) FS() fs.FS {
	return w.ledger
}

// installed reports whether a path of FS lies in node_modules.
func installed(name string) bool {
	return strings.Contains("/"+name+"/", "/node_modules/")
}

// Changed lists the first-party paths that have changed since they were read or last listed.
func (w *Watcher) Changed() []string {
	return w.ledger.changed(func(name string) bool { return !installed(name) })
}

// Wait blocks until something has changed, and lists the paths in FS. It gives nil when ctx ends.
func (w *Watcher) Wait(ctx context.Context) []string {
	var events <-chan fsnotify.Event
	var overflows <-chan error
	if w.events != nil {
		events, overflows = w.events.Events, w.events.Errors
		w.subscribe()
	}
	// A new directory's files may have changed before it was subscribed to.
	changed := w.Changed()
	for len(changed) == 0 {
		select {
		case <-ctx.Done():
			return nil
		case event := <-events:
			changed = append(w.settle(event), w.Changed()...)
		case <-overflows:
			changed = w.Changed()
		case <-w.poll.C:
			if changed = w.ledger.changed(func(string) bool { return true }); len(changed) > 0 {
				// The poll may have caught a save half done.
				time.Sleep(quiet)
				changed = append(changed, w.Changed()...)
			}
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

// settle waits for a burst of events to end. It lists the files that were written to, because two writes
// within one tick of the file system's clock can leave a file's size and time as they were.
func (w *Watcher) settle(event fsnotify.Event) []string {
	var written []string
	deadline := time.After(longestBurst)
	for {
		if name := strings.TrimPrefix(event.Name, "/"); event.Has(fsnotify.Write) && w.ledger.wasRead(name) {
			written = append(written, name)
		}
		select {
		case event = <-w.events.Events:
		case <-time.After(quiet):
			return written
		case <-deadline:
			return written
		}
	}
}

// subscribe asks for the events of each first-party directory that was listed or had a file read.
// Directories are watched, not files, as an atomic save replaces the file.
func (w *Watcher) subscribe() {
	dirs := map[string]bool{}
	w.ledger.mutex.Lock()
	for q, found := range w.ledger.answers {
		switch {
		case installed(q.name):
		case q.how == list:
			dirs[path.Join("/", q.name)] = true
		case q.how == stat && found.info != nil && !found.info.IsDir():
			dirs[path.Dir("/"+q.name)] = true
		}
	}
	w.ledger.mutex.Unlock()
	for _, dir := range w.events.WatchList() {
		delete(dirs, dir)
	}
	for dir := range dirs {
		_ = w.events.Add(dir) // The poll covers a directory that cannot be watched.
	}
}
