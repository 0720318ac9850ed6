// Package session is one run of `routec dev`: the loop that keeps a project built, joined to what
// serves its builds, which is the Workbench with the MCP URLs or one server on stdio.
package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/artifact"
	"github.com/routec/routec/compiler/internal/bazelrun"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/dev/relay"
	"github.com/routec/routec/compiler/internal/dev/workbench"
)

const shortestToken = 16

// Options are what every session has.
type Options struct {
	// Dir is the project's directory.
	Dir string
	// Bundle is set under Bazel, which then supplies generated files and npm packages.
	Bundle *bazelrun.Bundle
	// Store, if set, keeps work from one session or build to the next.
	Store *cache.Store
	// Target is the copy that MCP is served from, or empty for each server's default.
	Target string
	// Log hears what the project's programs print, possibly from several goroutines at once.
	Log func(line []byte)
	// Report hears of each attempt to build that brings news.
	Report func(Attempt)
}

// HTTP is where the Workbench and the MCP URLs are served.
type HTTP struct {
	// Out is the directory to build into.
	Out string
	// Port is on loopback. With OrAnyPort, a free one is taken if it cannot be had.
	Port      int
	OrAnyPort bool
}

// Stdio is the one server to serve, and the streams of its protocol.
type Stdio struct {
	Server string
	In     io.Reader
	Out    io.Writer
}

// Session is ready to serve. Close it.
type Session struct {
	options Options
	loop    *dev.Loop
	// site is nil over stdio.
	site     *workbench.Site
	serve    func(context.Context, *dev.Loop) error
	release  func() error
	building sync.WaitGroup
}

// OpenHTTP listens on the port. The URLs' token is ROUTEC_DEV_TOKEN, or else a new one.
func OpenHTTP(options Options, web HTTP) (*Session, error) {
	if err := cmp.Or(checkProject(options.Dir), artifact.CheckReplaceable(web.Out)); err != nil {
		return nil, err
	}
	token := cmp.Or(strings.TrimSpace(os.Getenv("ROUTEC_DEV_TOKEN")), rand.Text())
	if len(token) < shortestToken {
		return nil, fmt.Errorf("ROUTEC_DEV_TOKEN needs at least %d characters", shortestToken)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(web.Port))
	if err != nil && web.OrAnyPort {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port with --port", err)
	}
	site := &workbench.Site{Listener: listener, Token: token, Host: options.Target, Launcher: options.Bundle.Launcher(), Log: options.Log}
	return open(&Session{options: options, site: site, serve: site.Serve, release: listener.Close}, web.Out)
}

// OpenStdio builds into a directory of its own, as a host may start several servers of one project at once.
func OpenStdio(options Options, stdio Stdio) (*Session, error) {
	if err := checkProject(options.Dir); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "routec-dev-")
	if err != nil {
		return nil, err
	}
	serve := func(ctx context.Context, loop *dev.Loop) error {
		server := &relay.Stdio{Loop: loop, Server: stdio.Server, Host: options.Target, Out: stdio.Out, Log: options.Log}
		return server.Serve(ctx, stdio.In)
	}
	release := func() error { return os.RemoveAll(scratch) }
	return open(&Session{options: options, serve: serve, release: release}, filepath.Join(scratch, artifact.DefaultDir))
}

func checkProject(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, convention.ConfigFile)); err != nil {
		return fmt.Errorf("%s has no %s: name a project's directory, or start one with `routec init`", dir, convention.ConfigFile)
	}
	return nil
}

func open(s *Session, out string) (*Session, error) {
	var err error
	if s.loop, err = dev.Open(s.options.Bundle, s.options.Store, s.options.Dir, out, artifact.CheckReplaceable); err != nil {
		_ = s.release() // The first error says more.
		return nil, err
	}
	return s, nil
}

// Serve keeps the project built and serves it, until ctx ends or the client on stdio leaves.
func (s *Session) Serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.building.Go(func() { s.loop.Run(ctx, s.report) })
	return s.serve(ctx, s.loop)
}

// Close waits for a build that is under way, and frees the port or the temporary directory.
func (s *Session) Close() {
	s.building.Wait()
	s.loop.Close()
	_ = s.release() // Serving has closed the listener already.
}
