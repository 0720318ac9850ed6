package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/catalog"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/fixture"
)

var (
	own       = []string{contract.FirstParty}
	bothHosts = []string{"claude", "codex"}
)

func tool(name string, reach contract.Reach) contract.Capability {
	return contract.Capability{
		ID: "tool:s/" + name, Kind: convention.Tool, Source: name + ".ts", ServerID: "s", Targets: bothHosts,
		Config: map[string]any{"description": "Does it."}, Facts: contract.Facts{Reach: reach},
	}
}

func project(dir string, capabilities ...contract.Capability) catalog.Input {
	servers := []contract.Server{{ID: "s", Mode: convention.ModeRoutes, Targets: bothHosts}}
	return catalog.Input{Dir: dir, Contract: &contract.Contract{FormatVersion: contract.FormatVersion, Plugin: "p", Servers: servers, Capabilities: capabilities}}
}

func catalogOf(t testing.TB, projects ...catalog.Input) *catalog.Catalog {
	t.Helper()
	owners, _ := catalog.ParseOwners("CODEOWNERS", []byte("/a/ @team"))
	c, err := catalog.New(projects, owners)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func checked(t testing.TB, c *catalog.Catalog, rule string) diag.List {
	t.Helper()
	policy, problems := Read("p.yaml", strings.NewReader("version: 1\nrules: [{name: r, message: m, "+rule+"}]"))
	if policy == nil {
		t.Fatal(problems)
	}
	return policy.Check(c, Place{})
}

func TestWhatConditionsSee(t *testing.T) {
	guarded := tool("guarded", contract.Reach{Read: own})
	guarded.Guards, guarded.Config["annotations"] = []string{"when"}, map[string]any{"readOnlyHint": true, "openWorldHint": false}
	guarded.Config["scopes"] = []any{"orders:read"}
	hook := contract.Capability{ID: "event:tool/before", Kind: convention.Event, Targets: []string{"claude"}}
	onClaude := tool("claude", contract.Reach{})
	onClaude.Targets = hook.Targets
	a := project("a", guarded, hook, onClaude, tool("home", contract.Reach{Env: map[string][]string{"HOME": own}}), tool("env", contract.Reach{Env: map[string][]string{"*": own}}))
	b := project("a-b", tool("native", contract.Reach{Native: []string{"sharp"}}), tool("spawn", contract.Reach{Process: []string{"execa"}}))
	b.Contract.Servers = append(b.Contract.Servers, contract.Server{ID: "far", Mode: convention.ModeURL})
	c := catalogOf(t, a, b)
	for rule, want := range map[string]string{
		`for: route, forbid: route.can.process`:                                    "native spawn server:far",
		`for: route, forbid: route.can.read`:                                       "guarded native spawn server:far",
		`for: route, forbid: route.can.read, under: a/`:                            "guarded",
		`for: route, forbid: route.can.readEnv("TOKEN")`:                           "env native spawn server:far",
		`for: route, forbid: route.can.readEnv("HOME"), under: [a]`:                "home env",
		`for: route, forbid: '"execa" in route.reach.process'`:                     "spawn",
		`for: route, forbid: '"HOME" in route.reach.env'`:                          "home",
		`for: route, forbid: '"when" in route.guards'`:                             "guarded",
		`for: route, forbid: '"scopes" in route.guards'`:                           "guarded",
		`for: route, forbid: '"orders:read" in route.scopes'`:                      "guarded",
		`for: route, forbid: '"hook" in route.guards'`:                             "claude",
		`for: route, require: route.annotations.destructiveHint`:                   "guarded",
		`for: route, require: route.annotations.openWorldHint`:                     "guarded",
		`for: route, where: route.kind == "tool", require: size(route.owners) > 0`: "native spawn",
		`for: server, forbid: server.can.network`:                                  "server:s server:far",
		`for: server, require: server.tokens < 1000`:                               "server:far",
		`for: server, forbid: "server.routes.exists(r, r.can.readEnv('HOME'))"`:    "server:s server:s server:far",
	} {
		var got []string
		for _, d := range checked(t, c, rule) {
			got = append(got, strings.TrimPrefix(strings.Fields(d.Message)[0], "tool:s/"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", rule, got, want)
		}
	}
}

func TestExceptionsAndFailures(t *testing.T) {
	spawns := contract.Reach{Process: []string{"execa"}}
	c := catalogOf(t, project("a", tool("one", spawns), tool("two", spawns), tool("calm", contract.Reach{})), project("b", tool("one", spawns)))
	const noProcess = "for: route, forbid: route.can.process, except: [{project: b, reason: x}, "
	loops := strings.Repeat("[0,1,2,3,4,5,6,7,8,9].all(i, ", 7) + "i >= 0" + strings.Repeat(")", 7)
	for rule, want := range map[string][]string{
		noProcess + `{project: a, reason: x}]`:                                              nil,
		noProcess + `{project: a, id: "tool:s/one", reason: x}]`:                            {"a/two.ts: error[policy-violation]", "tool:s/two starts processes, through execa"},
		noProcess + `{project: a, reason: x}, {project: a, id: "tool:s/calm", reason: x}]`:  {"error[policy-unmatched]", "not needed"},
		noProcess + `{project: a, reason: x}, {project: a, id: "tool:s/clam", reason: x}]`:  {"did you mean `tool:s/calm`?"},
		noProcess + `{project: a, reason: x}, {project: gone, id: "tool:s/a", reason: x}]`:  {"there is no project gone"},
		`for: route, forbid: "true", under: c`:                                              {"covers nothing in c"},
		`for: route, forbid: "true", where: route.project == "./a"`:                         {"error[policy-unmatched]", "there is no project ./a"},
		`for: server, forbid: "false", where: "server.project in ['a', 'c']"`:               {"error[policy-unmatched]", "there is no project c"},
		`for: route, forbid: "false", where: route.project != "a"`:                          nil,
		`for: route, forbid: "route.guards[0] == 'when'", except: {project: a, reason: x}`:  {"error[policy-evaluation]", "failed on tool:s/one of a"},
		`for: route, where: "route.reach.env['HOME'].size() > 0", forbid: route.can.native`: {"error[policy-evaluation]", "no such key"},
		`for: route, require: "` + loops + `"`:                                              {"error[policy-evaluation]", "costs too much"},
	} {
		problems := checked(t, c, rule)
		missing := slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(problems.String(), text) })
		if missing || len(problems) != min(len(want), 1) {
			t.Errorf("%s: want %q, got:\n%s", rule, want, problems)
		}
	}
}

func TestAProjectAtTheRootIsNotNamed(t *testing.T) {
	problems := checked(t, catalogOf(t, project(".", tool("one", contract.Reach{}))), `for: route, forbid: "true"`)
	if want := "tool:s/one breaks r: m"; len(problems) != 1 || problems[0].Message != want {
		t.Errorf("want %q, got:\n%s", want, problems)
	}
}

func TestEveryFieldIsDocumented(t *testing.T) {
	doc, err := os.ReadFile(filepath.Join(fixture.Root(), "docs", "policy.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range fieldNames() {
		if !strings.Contains(string(doc), "`"+name+"`") {
			t.Errorf("docs/policy.md lacks `%s`", name)
		}
	}
}

func BenchmarkFiveThousandRoutes(b *testing.B) {
	var tools []contract.Capability
	for i := range 5000 {
		tools = append(tools, tool(fmt.Sprint("t", i), contract.Reach{Read: own}))
	}
	c := catalogOf(b, project("agents/support", tools...))
	text, err := os.ReadFile(filepath.Join(fixture.Root(), "examples", "monorepo", "policy.yaml"))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		policy, _ := Read("policy.yaml", strings.NewReader(string(text)))
		policy.Check(c, Place{})
	}
}

func TestTheDocumentedConditionsCompile(t *testing.T) {
	doc, err := os.ReadFile(filepath.Join(fixture.Root(), "docs", "policy.md"))
	rows := regexp.MustCompile("\\| `(route|server)` \\| `((?:forbid|require): .*)` \\|").FindAllSubmatch(doc, -1)
	if len(rows) == 0 {
		t.Fatal("found no condition", err)
	}
	for _, row := range rows {
		text := fmt.Sprintf("version: 1\nrules:\n- name: r\n  message: m\n  for: %s\n  %s\n", row[1], row[2])
		if policy, problems := Read("policy.md", strings.NewReader(text)); policy == nil {
			t.Error(problems)
		}
	}
}
