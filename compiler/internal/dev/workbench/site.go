// Package workbench serves the Workbench, its API and the project's MCP URLs on one loopback port.
// What the page shows comes from the graph. What it runs is the built artifact, in a process of its own.
package workbench

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/dev/relay"
)

// Site is where the Workbench listens, and what lets a request in.
type Site struct {
	Listener net.Listener
	Token    string
	// Host is the target that the MCP URLs serve, or empty for each server's default.
	Host string
	// Launcher starts routec as this run was started: a program and its first arguments.
	Launcher []string
	// Log hears what the project's programs print.
	Log func(line []byte)
}

// PageURL opens the Workbench.
func (s Site) PageURL() string {
	return s.url("/")
}

// ServerURL is a server's Streamable HTTP endpoint. The token is in the query, which leaves the
// Authorization header to the server's own auth.ts.
func (s Site) ServerURL(name string) string {
	return s.url("/mcp/" + name)
}

func (s Site) url(path string) string {
	return "http://" + s.Listener.Addr().String() + path + "?token=" + url.QueryEscape(s.Token)
}

// server is a Site while it serves.
type server struct {
	Site
	loop *dev.Loop
	// previewKey stands in the URL of an App's frame. The App can read that, so it opens nothing but previews.
	previewKey string
	bridge     bridge
	peers      peers
	runs       sync.Map // id -> *run, while it is in flight
}

// Serve serves until ctx ends, and then stops every program that it started.
func (s Site) Serve(ctx context.Context, loop *dev.Loop) error {
	site := &server{Site: s, loop: loop, previewKey: rand.Text(), peers: peers{loop: loop, log: s.Log, byName: map[string]*peer{}}}
	defer site.peers.close()
	servers := &relay.HTTP{Loop: loop, Host: s.Host, Log: s.Log}
	defer servers.Close()

	mux := http.NewServeMux()
	mux.HandleFunc("GET /", servePage)
	mux.HandleFunc("GET /preview/{key}/bridge.js", site.serveBridge)
	mux.HandleFunc("GET /preview/{key}/apps/{server}/{name}", site.serveApp)
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /mcp/{server}":    servers.ServeHTTP,
		"POST /mcp/{server}":   servers.ServeHTTP,
		"DELETE /mcp/{server}": servers.ServeHTTP,
		"GET /api/catalog":     site.serveCatalog,
		"GET /api/source":      site.serveSource,
		"POST /api/markdown":   serveMarkdown,
		"GET /api/facts":       site.serveFacts,
		"POST /api/runs/{id}":  site.serveOrder,
		"POST /api/mcp":        running(site, site.runMCP),
		"POST /api/command":    running(site, site.runCommand),
		"POST /api/event":      running(site, site.runEvent),
	} {
		mux.Handle(pattern, site.withToken(handler))
	}

	web := &http.Server{Handler: site.guard(mux), ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(s.Listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 4*time.Second)
	defer cancel()
	if web.Shutdown(grace) != nil {
		return web.Close()
	}
	return nil
}

// guard stops a web page from reaching the site through a name that it controls, or from its own origin.
// The port may differ from the listener's, as it does behind `ssh -L` or an editor's port forwarding.
func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		name := (&url.URL{Host: r.Host}).Hostname()
		switch origin := r.Header.Get("Origin"); {
		case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, name):
			http.Error(w, "routec dev answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "routec dev takes no requests from other pages.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *server) withToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !same(r.URL.Query().Get("token"), s.Token) {
			// Not 401, which would send an MCP client looking for an OAuth server.
			http.Error(w, "This needs the token of this run: use the URL that routec dev printed.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
