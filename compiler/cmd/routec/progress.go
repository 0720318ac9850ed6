package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/build"
)

// clearLine returns to the start of the terminal's line and erases it.
const clearLine = "\r\x1b[K"

// withProgress builds, and keeps one line of a terminal up to date once that takes long enough to notice.
func (a *app) withProgress(project *build.Project) (*build.Result, diag.List, error) {
	defer a.useCache(project)()
	defer a.showProgress(project)()
	return project.Build()
}

// showProgress follows a project's build until stop is called, which leaves the line empty.
func (a *app) showProgress(project *build.Project) (stop func()) {
	if !isTerminal(a.stderr) {
		return func() {}
	}
	line := &progress{stage: "discover"}
	project.Progress = line.hear
	ticker, stopped := time.NewTicker(100*time.Millisecond), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { line.draw(a.stderr, time.Now(), ticker.C, stopped) })
	return func() {
		ticker.Stop()
		close(stopped)
		drawing.Wait()
	}
}

// noticeable is how long a build runs before its progress is shown.
const noticeable = 500 * time.Millisecond

type progress struct {
	mutex       sync.Mutex
	stage       string
	done, total int
}

func (p *progress) hear(stage string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	// Steps that finish together may be heard of out of order.
	if stage != p.stage || done > p.done {
		p.stage, p.done, p.total = stage, done, total
	}
}

// draw redraws the line at each tick, so that its time advances during one long step too.
func (p *progress) draw(to io.Writer, started time.Time, ticks <-chan time.Time, stopped <-chan struct{}) {
	for erase := ""; ; {
		select {
		case now := <-ticks:
			if took := now.Sub(started); took >= noticeable {
				erase = clearLine
				fmt.Fprintf(to, "%s%s (%.1f s)", erase, p.step(), took.Seconds())
			}
		case <-stopped:
			fmt.Fprint(to, erase)
			return
		}
	}
}

func (p *progress) step() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.total <= 1 {
		return p.stage
	}
	return fmt.Sprintf("%s %d/%d", p.stage, p.done, p.total)
}
