package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/build"
)

// clearLine returns to the start of the terminal's line and erases it.
const clearLine = "\r\x1b[K"

// withProgress builds, and keeps one line of a terminal up to date once that takes long enough to notice.
func (a *app) withProgress(project *build.Project) (*build.Result, diag.List, error) {
	if !isTerminal(a.stderr) {
		return project.Build()
	}
	var lock sync.Mutex
	next := time.Now().Add(500 * time.Millisecond)
	project.Progress = func(stage string, done, total int) {
		lock.Lock()
		defer lock.Unlock()
		if now := time.Now(); now.After(next) {
			next = now.Add(80 * time.Millisecond)
			fmt.Fprintf(a.stderr, "%s%s %d/%d", clearLine, stage, done, total)
		}
	}
	defer fmt.Fprint(a.stderr, clearLine)
	return project.Build()
}
