package workbench

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
)

// bridge is the host's half of the MCP Apps protocol, from the same package as the App's half.
type bridge struct {
	mutex sync.Mutex
	code  []byte
}

func (b *bridge) bundle(loop *dev.Loop) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.code != nil {
		return b.code, nil
	}
	project, err := loop.Project()
	if err != nil {
		return nil, err
	}
	linked, problems := link.Build(project.Resolver, link.Request{
		Source:  "export { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';",
		Resolve: imports.Options{Browser: true},
	})
	if problems.HasErrors() {
		return nil, errors.New(problems.String())
	}
	b.code = linked.Outputs[0].Contents
	return b.code, nil
}

func (s *server) serveBridge(w http.ResponseWriter, r *http.Request) {
	if !same(r.PathValue("key"), s.previewKey) {
		http.NotFound(w, r)
		return
	}
	code, err := s.bridge.bundle(s.loop)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	serveFile(w, "bridge.js", code)
}

// reporter logs to the host what an App throws and what it is refused, as the page around a sandboxed frame
// cannot see either. At the end of the page it still runs first, because the App's own script is a module.
//
// A sandbox without allow-forms drops a submit and tells nobody. So this one has it, and the script drops the submit.
const reporter = `<script>{
const tell = (logger, data) =>
  parent.postMessage({ jsonrpc: '2.0', method: 'notifications/message', params: { level: 'error', logger, data } }, '*');
addEventListener('error', (event) => tell('App', event.message));
addEventListener('unhandledrejection', (event) => tell('App', String(event.reason)));
addEventListener('submit', (event) => {
  event.preventDefault();
  event.stopImmediatePropagation();
  tell('routec/form', '');
}, true);
addEventListener('securitypolicyviolation', ({ effectiveDirective: directive, blockedURI }) =>
  tell(directive === 'form-action' ? 'routec/form' : 'routec/csp', directive + ' ' + blockedURI));
}</script>`

// serveApp gives an App's page as a host would show it: with no origin, and no network but what it declares.
func (s *server) serveApp(w http.ResponseWriter, r *http.Request) {
	name, b := r.PathValue("server")+"/"+r.PathValue("name"), s.loop.State().Build
	if b != nil && same(r.PathValue("key"), s.previewKey) {
		for _, target := range b.Graph.Targets {
			if page, found := b.Files[path.Join(target, "apps", name+".html")]; found {
				w.Header().Set("Content-Security-Policy", appPolicy(b.Route("app:"+name)))
				serveFile(w, "app.html", slices.Concat(page.Data, []byte(reporter)))
				return
			}
		}
	}
	http.NotFound(w, r)
}

// appPolicy trusts the compiler to have refused an origin with a space, a quote or a semicolon.
func appPolicy(app *graph.Route) string {
	declared, _ := app.Config["csp"].(map[string]any)
	origins := func(key, otherwise string) string {
		list, _ := declared[key].([]any)
		if len(list) == 0 {
			return otherwise
		}
		return strings.TrimSpace(fmt.Sprintln(list...))
	}
	resources := origins("resourceDomains", "")
	return strings.Join([]string{
		"sandbox allow-scripts allow-forms", "default-src 'none'", "frame-ancestors 'self'", "form-action 'none'",
		"script-src 'unsafe-inline' " + resources, "style-src 'unsafe-inline' " + resources,
		"img-src data: " + resources, "font-src data: " + resources, "media-src data: " + resources,
		"connect-src " + origins("connectDomains", "'none'"),
		"frame-src " + origins("frameDomains", "'none'"),
		"base-uri " + origins("baseUriDomains", "'none'"),
	}, "; ")
}
