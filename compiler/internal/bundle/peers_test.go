package bundle

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/fixture"
	"github.com/routec/routec/compiler/internal/graph"
)

func TestOldPeersAreRefused(t *testing.T) {
	const server, apps = "@modelcontextprotocol/server", "@modelcontextprotocol/ext-apps"
	for _, test := range []struct{ installed, want string }{
		{server + " 2.0.0", "run `pnpm add \"" + server + "@^2.1.0\"`"},
		{server + " 2.1.0", ""},
		{server + " 2.10.0", ""},
		{server + " 2.0.0 " + apps + " 1.7.5", apps + " is 1.7.5, and must be 2.0.0 or later; " + server + " is 2.0.0"},
		{server + " 2.1.0 @opentelemetry/api 1.9.0", server + " is 2.1.0, and must be 2.6.0"},
		{"zod 3.24.4", "zod is 3.24.4"},
		{"zod 3.25.76", ""},
		{"react 17.0.2", "react is 17.0.2"},
		{"react 18.3.1", ""},
		{"react 18.3.1 " + flightPeer + " 19.1.0", "react is 18.3.1"},
		{"react 0.0.0-experimental-1 " + flightPeer + " 19.1.0-canary-1", ""},
	} {
		files, plan := fstest.MapFS{"pnpm-lock.yaml": {}}, graph.Plan{}
		for words := strings.Fields(test.installed); len(words) > 0; words = words[2:] {
			files["node_modules/"+words[0]+"/package.json"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"version": %q}`, words[1])}
			plan.Peers = append(plan.Peers, words[0])
		}
		if test.want == "" {
			if problems := checkPeers(imports.NewResolver(files, "."), []graph.Plan{plan}); problems != nil {
				t.Errorf("%s: %s", test.installed, problems)
			}
		} else if _, problems := Make(imports.NewResolver(files, "."), plan); !strings.Contains(problems.String(), test.want) || problems[0].Code != "old-peer" {
			t.Errorf("%s: got %s, want %q", test.installed, problems, test.want)
		}
	}
}

func TestTheFixtureAndTheDocsHaveTheOldestPeers(t *testing.T) {
	docs, err := os.ReadFile(filepath.Join(fixture.Root(), "docs/bundling.md"))
	if err != nil {
		t.Fatal(err)
	}
	check := func(name, project string, least version) {
		var manifest struct{ Dependencies map[string]string }
		data, _ := os.ReadFile(filepath.Join(fixture.Root(), "testdata/oldest-peers", project, "package.json"))
		if err := json.Unmarshal(data, &manifest); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(docs), fmt.Sprintf("`%s` %s", name, least)) {
			t.Errorf("docs/bundling.md does not give %s for %s", least, name)
		}
		if got := manifest.Dependencies[name]; got != least.String() {
			t.Errorf("the fixture has %s %s, want %s", name, got, least)
		}
	}
	for name, least := range oldest {
		if withFlight, higher := oldestWithFlight[name]; higher {
			check(name, ".", withFlight)
			check(name, "app", least)
		} else {
			check(name, ".", least)
		}
	}
}

func TestTasksNeedNewerPeers(t *testing.T) {
	const server = "@modelcontextprotocol/server"
	files := fstest.MapFS{
		"node_modules/" + server + "/package.json": {Data: []byte(`{"version": "2.5.0"}`)},
		"node_modules/pg-boss/package.json":        {Data: []byte(`{"version": "10.4.2"}`)},
	}
	plan := graph.Plan{Peers: []string{server, "pg-boss"}, Addons: map[string]string{"tasks": "mcp/tasks/memory.ts"}}
	if problems := checkPeers(imports.NewResolver(files, "."), []graph.Plan{plan}); !strings.Contains(problems.String(), "must be 2.6.0 or later; pg-boss is 10.4.2, and must be 12.40.0") {
		t.Errorf("got %s", problems)
	}
}
