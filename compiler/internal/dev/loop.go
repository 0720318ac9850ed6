// Package dev keeps a project built while its files change, and starts the last good build's programs.
// The stages are those of `routec build`, so the output is too.
package dev

import (
	"bytes"
	"context"
	"crypto/rand"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/bazelrun"
	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/dev/watch"
)

const codeDevFailed diag.Code = "dev-failed"

// mostRestarts is how often in a row a build is thrown away because its files changed under it.
const mostRestarts = 3

// State is the project after one attempt to build it. It never changes.
type State struct {
	// Build is the last good one, or nil if there has been none.
	Build *Build
	// Problems are those of the latest attempt, which gave Build unless one of them is an error.
	Problems diag.List
	// Committed is the project's contract.json, or nil.
	Committed []byte
	// Next is closed when there is a newer state.
	Next chan struct{}
}

// Loop builds one project into one directory, again and again.
type Loop struct {
	// Dir is the project's real, absolute path.
	Dir string
	// Key tells a server that it runs under dev. Over HTTP it then answers only requests that carry the key.
	Key string

	bundle  *bazelrun.Bundle
	watcher *watch.Watcher
	cache   *build.Cache
	out     *outDir
	env     []string

	mutex sync.Mutex
	state *State
}

// Open prepares to build the project in dir into out. mayReplace is asked before all of out is replaced.
// bundle is nil outside Bazel, and store may be. Close the loop after Run has returned.
func Open(bundle *bazelrun.Bundle, store *cache.Store, dir, out string, mayReplace func(out string) error) (*Loop, error) {
	project, err := bundle.Open(dir)
	if err != nil {
		return nil, err
	}
	if out, err = filepath.Abs(out); err != nil {
		return nil, err
	}
	env, err := environment()
	if err != nil {
		return nil, err
	}
	kept := build.NewCache(store)
	kept.Watching = true
	_, inRoot := project.Resolver.FS()
	return &Loop{
		Dir: filepath.Join("/", inRoot), Key: rand.Text(),
		bundle: bundle, watcher: watch.New(), cache: kept, out: newOutDir(out, mayReplace), env: env,
		state: &State{Next: make(chan struct{})},
	}, nil
}

// Close leaves the output as `routec build` would have written it.
func (l *Loop) Close() {
	l.watcher.Close()
	l.cache.Close()
	l.out.close()
}

// Project is a new look at the project's files, which is not watched.
func (l *Loop) Project() (*build.Project, error) {
	return l.bundle.Open(l.Dir)
}

// State is the latest state.
func (l *Loop) State() *State {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.state
}

// Run builds, and builds again after each change, until ctx ends. It calls report with each state that
// differs from the one before, once the output is on disk.
func (l *Loop) Run(ctx context.Context, report func(before, after *State)) {
	var keeper sync.WaitGroup
	defer keeper.Wait()
	keeper.Go(func() { l.keepOutput(ctx) })
	for first := true; ctx.Err() == nil; first = false {
		before := l.State()
		after := l.attempt(before)
		if differs(before, after) {
			l.mutex.Lock()
			l.state = after
			l.mutex.Unlock()
			close(before.Next)
			report(before, after)
		}
		// Only the first build is saved at once. Later ones are saved on exit, as most are outdated within a minute.
		if first {
			l.cache.Save()
		}
		// Collecting now, while nobody waits, spares the next rebuild a collection.
		go runtime.GC()
		l.watcher.Wait(ctx)
	}
}

func (l *Loop) keepOutput(ctx context.Context) {
	for tick := time.Tick(time.Second); ; {
		select {
		case <-tick:
			l.out.restore()
		case <-ctx.Done():
			return
		}
	}
}

func differs(a, b *State) bool {
	return a.Build != b.Build || a.Problems.String() != b.Problems.String() || !bytes.Equal(a.Committed, b.Committed)
}

func (l *Loop) attempt(before *State) *State {
	started := time.Now()
	after := &State{Build: before.Build, Next: make(chan struct{})}
	result, problems, err := l.compile()
	wrote := false
	if result != nil {
		wrote, err = l.out.update(result.Files)
	}
	if err != nil {
		problems = append(problems, diag.Errorf(codeDevFailed, diag.Span{}, "%v", err).WithHint("put this right, then save any source file"))
	} else if wrote {
		after.Build = l.newBuild(result, before.Build, started)
	}
	after.Problems = l.bundle.Explain(l.Dir, problems.Sorted())
	after.Committed, _ = fs.ReadFile(l.watcher.FS(), l.inRoot(contract.File))
	return after
}

// compile starts again if files change under it, so that half of a branch switch is not served.
func (l *Loop) compile() (*build.Result, diag.List, error) {
	for restarts := 0; ; restarts++ {
		project, err := l.bundle.OpenIn(l.watcher.FS(), l.Dir)
		if err != nil {
			return nil, nil, err
		}
		project.Cache = l.cache
		result, problems, err := project.Build()
		if restarts == mostRestarts {
			return result, problems, err
		}
		if len(l.watcher.Changed()) == 0 {
			return result, problems, err
		}
	}
}

func (l *Loop) inRoot(name string) string {
	return strings.TrimPrefix(path.Join(l.Dir, name), "/")
}
