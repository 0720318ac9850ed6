package contract

import (
	"strings"
	"testing"

	"github.com/routec/routec/compiler/convention"
)

// parsed reads the members of a contract, written with single quotes.
func parsed(t *testing.T, members string) *Contract {
	t.Helper()
	if !strings.Contains(members, "'capabilities'") {
		members += ",'capabilities':[]"
	}
	c, err := Parse("contract.json", []byte(strings.ReplaceAll("{'formatVersion':2,"+members+"}", "'", `"`)))
	if err != nil {
		t.Fatalf("%s: %v", members, err)
	}
	return c
}

func with(id, members string) string {
	route, _ := convention.ParseID(id)
	return "'capabilities':[{'id':'" + id + "','kind':'" + string(route.Kind) + "'," + members + "}]"
}

func configured(id string) func(string) string {
	return func(config string) string { return with(id, "'config':{"+config+"}") }
}

func server(members string) string {
	return "'servers':[{'id':'s'," + members + "}]"
}

// classOf is the class of a set of changes as a whole.
func classOf(changes Changes) Class {
	for _, class := range []Class{Widening, Narrowing, Neutral} {
		if changes.Count(class) > 0 {
			return class
		}
	}
	return "none"
}

func TestClasses(t *testing.T) {
	const none, before = "'capabilities':[]", "event:tool/before"
	const refuses = `'outcomes':['deny'],'rewrites':false`
	tool, app, view := configured("tool:s/t"), configured("app:s/a"), configured("view:table.sort")
	hook, skill := configured(before), configured("skill:k")
	tests := []struct {
		name, before, after string
		// detail is how the first change starts.
		detail      string
		class, back Class
	}{
		{"capability added", none, tool(`'description':'Wipes'`), `added; config {"description":"Wipes"}`, Widening, Narrowing},
		{"target added", with("tool:s/t", `'targets':['claude']`), with("tool:s/t", `'targets':['claude','codex']`), `targets: added "codex"`, Widening, Narrowing},
		{"input", with("tool:s/t", `'inputSchema':{'maxItems':1}`), with("tool:s/t", `'inputSchema':{'maxItems':2}`), "inputSchema.maxItems: looser: 1 → 2", Widening, Narrowing},
		{"first input", tool(``), with("tool:s/t", `'config':{},'inputSchema':{'type':'object','properties':{'a':{}}}`), "inputSchema.properties.a: new", Widening, Widening},
		{"output", with("tool:s/t", `'outputSchema':{'properties':{}}`), with("tool:s/t", `'outputSchema':{'properties':{'key':{}}}`), "outputSchema.properties.key: new", Widening, Narrowing},
		{"output undeclared", with("tool:s/t", `'outputSchema':{'type':'object'}`), tool(``), "outputSchema: removed", Widening, Narrowing},
		{"read-only lost", tool(`'annotations':{'readOnlyHint':true}`), tool(``), "config.annotations.readOnlyHint: removed true", Widening, Narrowing},
		{"read to destructive", tool(`'annotations':{'readOnlyHint':true}`), tool(`'annotations':{'destructiveHint':true}`), "config.annotations.destructiveHint", Widening, Narrowing},
		{"read to harmless write", tool(`'annotations':{'readOnlyHint':true}`), tool(`'annotations':{'destructiveHint':false}`), "config.annotations.readOnlyHint", Widening, Narrowing},
		{"task repeated", tool(`'task':true`), tool(`'task':true,'annotations':{'idempotentHint':true}`), "config.annotations.idempotentHint", Widening, Widening},
		{"open world", tool(`'annotations':{'openWorldHint':false}`), tool(``), "config.annotations.openWorldHint", Widening, Narrowing},
		{"default spelled out", tool(``), tool(`'annotations':{'readOnlyHint':false}`), "config.annotations.readOnlyHint", Neutral, Neutral},
		{"wording", tool(`'description':'a'`), tool(`'description':'b\n'`), `config.description: "a" → "b\n"`, Neutral, Neutral},
		{"renamed", tool(``), tool(`'name':'u'`), `config.name: "t" → "u"`, Widening, Widening},
		{"name spelled out", tool(``), tool(`'name':'t'`), "config.name", Neutral, Neutral},
		{"prompt renamed", configured("prompt:s/p")(``), configured("prompt:s/p")(`'name':'q'`), "config.name", Neutral, Neutral},
		{"slash command's name", configured("command:c")(`'name':'a'`), configured("command:c")(`'name':'b'`), "config.name", Neutral, Neutral},
		{"moved", with("tool:s/t", `'source':'a.ts'`), with("tool:s/t", `'source':'b.ts'`), `source: moved: "a.ts" → "b.ts"`, Neutral, Neutral},
		{"middleware added", none, configured("middleware")(``), "added (it can refuse", Widening, Widening},
		{"middleware gained", with("tool:s/t", `'config':{}`), with("tool:s/t", `'config':{},'middleware':['a']`), `middleware: added "a"`, Widening, Widening},
		{"middleware reordered", with("tool:s/t", `'middleware':['a','b']`), with("tool:s/t", `'middleware':['b','a']`), "middleware: reordered", Widening, Widening},
		{"pinned edit", with("tool:s/t", `'config':{'pin':true},'contentHash':'1'`), with("tool:s/t", `'config':{'pin':true},'contentHash':'2'`), "contentHash: the pinned", Widening, Widening},
		{"unpinned", with("tool:s/t", `'config':{'pin':true},'contentHash':'1'`), tool(``), "config.pin", Widening, Narrowing},
		{"when removed", with("tool:s/t", `'guards':['when','precondition']`), with("tool:s/t", `'guards':['precondition']`), `guards: removed "when"`, Widening, Narrowing},
		{"on the command line", tool(``), tool(`'cli':true`), "config.cli", Widening, Narrowing},
		{"every provider", tool(`'providers':[]`), tool(``), "config.providers: [] → all", Widening, Narrowing},
		{"shown to the model", tool(`'_meta':{'ui':{'visibility':['app']}}`), tool(``), `config._meta.ui.visibility: added "model"`, Widening, Narrowing},
		{"unknown meta", tool(`'_meta':{'x/y':1}`), tool(`'_meta':{'x/y':2}`), `config._meta["x/y"]`, Widening, Widening},
		{"unknown key", tool(`'later':[1]`), tool(`'later':[2]`), "config.later", Widening, Widening},
		{"component", view(`'components':['a']`), view(`'components':['a','b']`), "config.components", Widening, Narrowing},
		{"effect", view(`'effect':'read'`), view(`'effect':'destructive'`), "config.effect", Widening, Narrowing},
		{"confirmation", view(`'confirmation':'required'`), view(`'confirmation':'optional'`), "config.confirmation", Widening, Narrowing},
		{"confirmation dropped", view(`'confirmation':'optional'`), view(``), "config.confirmation", Widening, Narrowing},
		{"CSP", app(``), app(`'csp':{'connectDomains':['https://a.example']}`), `config.csp.connectDomains: added "https://a.example"`, Widening, Narrowing},
		{"page permission", app(``), app(`'_meta':{'ui':{'permissions':{'camera':{}}}}`), "config._meta.ui.permissions.camera", Widening, Narrowing},
		{"skill permission", skill(`'allowed-tools':'Read'`), skill(`'allowed-tools':'Read, Bash(git add:*)'`), `config.allowed-tools: added "Bash(git add:*)"`, Widening, Narrowing},
		{"skill pattern dropped", skill(`'allowed-tools':'Bash(ls)'`), skill(`'allowed-tools':['Bash']`), "config.allowed-tools", Widening, Narrowing},
		{"skill's switch as text", skill(`'disable-model-invocation':'true'`), skill(``), "config.disable-model-invocation", Widening, Neutral},
		{"skill's metadata", skill(`'metadata':{'a':'1'}`), skill(`'metadata':{'a':'2'}`), "config.metadata", Neutral, Neutral},
		{"skill's aliased metadata", skill(`'metadata':{'a':{}},'<<':null`), skill(`'metadata':{'a':{'allowed-tools':'Bash'}},'<<':null`), "config.metadata", Widening, Widening},
		{"alias of a command", configured("cli:c")(``), configured("cli:c")(`'aliases':['list']`), "config.aliases", Widening, Narrowing},
		{"skill list respelled", skill(`'allowed-tools':'A B'`), skill(`'allowed-tools':['B','A']`), "config.allowed-tools", Neutral, Neutral},

		{"gains allow", hook(`'outcomes':['deny']`), hook(`'outcomes':['deny','allow']`), `config.outcomes: can now give "allow"`, Widening, Narrowing},
		{"outcomes unlisted", hook(`'outcomes':['deny','ask'],'onError':'deny'`), hook(`'onError':'deny'`), `config.outcomes: can now give "allow"`, Widening, Narrowing},
		{"only asks", hook(`'outcomes':['deny'],'onError':'deny'`), hook(`'outcomes':['ask'],'onError':'deny'`), `config.outcomes: can no longer give "deny"`, Widening, Widening},
		{"guard removed", hook(refuses), none, "removed (a hook that can give", Widening, Narrowing},
		{"undeclared guard removed", hook(``), none, "removed", Widening, Widening},
		{"observer removed", configured("event:session/end")(``), none, "removed", Narrowing, Widening},
		{"guard loses a host", with(before, `'config':{`+refuses+`},'targets':['claude']`), hook(refuses), `targets: removed "claude"`, Widening, Narrowing},
		{"guard matches fewer", hook(refuses + `,'tools':['shell','mcp']`), hook(refuses + `,'tools':['shell']`), `config.tools: removed "mcp"`, Widening, Narrowing},
		{"guard matched all", hook(refuses), hook(refuses + `,'tools':['shell']`), "config.tools: all", Widening, Narrowing},
		{"allower matches more", hook(`'outcomes':['allow'],'rewrites':false,'tools':['shell']`), hook(`'outcomes':['allow'],'rewrites':false`), "config.tools", Widening, Narrowing},
		{"fails open", hook(`'outcomes':['deny']`), hook(`'outcomes':['deny'],'onError':'continue'`), `config.onError: "deny" → "continue"`, Widening, Narrowing},
		{"fails open by default", configured("event:stop")(`'outcomes':['deny']`), configured("event:stop")(``), "config.onError", Widening, Narrowing},
		{"fails closed, spelled out", hook(`'outcomes':['deny']`), hook(`'outcomes':['deny'],'onError':'deny'`), "config.onError", Neutral, Neutral},
		{"open guard needs a server", hook(``), hook(`'runtime':'shared'`), "config.runtime", Widening, Narrowing},
		{"open guard gives up sooner", hook(`'timeoutMs':900`), hook(`'timeoutMs':1`), "config.timeoutMs", Widening, Narrowing},
		{"new guard may rewrite", none, hook(`'outcomes':['deny']`), `added (a hook that can give "deny", "updatedInput"`, Widening, Widening},
		{"guard may now rewrite", hook(refuses), hook(`'outcomes':['deny']`), "config.rewrites: can now", Widening, Narrowing},
		{"rewriting spelled out", hook(``), hook(`'rewrites':true`), "config.rewrites", Neutral, Neutral},
		{"rewriter removed", hook(`'outcomes':['continue']`), none, "removed", Widening, Widening},
		{"prompt guard removed", configured("event:prompt/submit")(`'outcomes':['deny']`), none, "removed", Widening, Narrowing},
		{"new hook replaces results", none, configured("event:tool/after")(`'outcomes':['deny'],'rewrites':false`), "added", Widening, Widening},
		{"hook keeps the agent working", configured("event:stop")(`'outcomes':['continue']`), configured("event:stop")(`'outcomes':['deny']`), "config.outcomes", Widening, Widening},
		{"guard that throws removed", configured("event:prompt/submit")(`'outcomes':['continue'],'onError':'deny'`), none, `removed (a hook that can give "deny")`, Widening, Narrowing},
		{"open guard gains when", hook(``), with(before, `'config':{},'guards':['when']`), "guards: added", Widening, Widening},
		{"authentication removed", configured("auth:s")(``), none, "removed", Widening, Narrowing},

		{"server added", none, server(`'mode':'url','url':'https://a.example'`), "added", Widening, Narrowing},
		{"guarded server added", none, server(`'auth':true`) + "," + configured("auth:s")(``), "added", Widening, Narrowing},
		{"server unguarded", server(`'auth':true`), server(`'auth':false`), "auth: true → false", Widening, Narrowing},
		{"server made custom", server(`'mode':'routes'`), server(`'mode':'entry'`), "mode", Widening, Narrowing},
		{"command", server(`'command':'a'`), server(`'command':'b'`), `command: "a" → "b"`, Widening, Widening},
		{"URL", server(`'url':'a'`), server(`'url':'b'`), "url", Widening, Widening},
		{"argument dropped", server(`'args':['--read-only']`), server(`'args':[]`), `args: ["--read-only"] → []`, Widening, Widening},
		{"empty variable", server(`'env':{}`), server(`'env':{'A':''}`), `env.A: added ""`, Widening, Widening},
		{"secret", server(`'args':[]`), server(`'requiredEnv':['KEY']`), `requiredEnv: added "KEY"`, Widening, Narrowing},
		{"token", server(`'args':[]`), server(`'bearerTokenEnv':'KEY'`), "bearerTokenEnv", Widening, Narrowing},
		{"shipped files", server(`'filesHash':'1'`), server(`'filesHash':'2'`), "filesHash", Widening, Widening},
		{"completeness", `'completeness':'proven'`, `'completeness':'partial'`, "completeness", Widening, Narrowing},
		{"server's token", server(`'requiredEnv':['ROUTEC_HTTP_TOKEN']`), server(`'args':[]`), "requiredEnv: removed", Widening, Widening},
		{"plugin renamed", `'plugin':'a'`, `'plugin':'b'`, "plugin", Widening, Widening},
		{"store", none, `'store':'postgres'`, "store", Widening, Widening},
		{"lineage", none, `'lineage':true`, "lineage", Widening, Narrowing},
		{"zod", `'zod':['4.1.0']`, `'zod':['4.2.0']`, "zod", Neutral, Neutral},

		{"same hash", with("tool:s/t", `'hash':'h','config':{}`), with("tool:s/t", `'hash':'h','config':{'cli':true}`), "config.cli", Widening, Narrowing},
		{"only the hash", with("tool:s/t", `'hash':'h'`), with("tool:s/t", `'hash':'i'`), "hash: differs", Neutral, Neutral},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			was, now := parsed(t, test.before), parsed(t, test.after)
			if changes := Diff(was, now); classOf(changes) != test.class || !strings.HasPrefix(changes[0].Detail, test.detail) {
				t.Errorf("want %s %s, got:\n%s", test.class, test.detail, changes.Text(false))
			}
			if changes := Diff(now, was); classOf(changes) != test.back {
				t.Errorf("want the reverse to be %s, got:\n%s", test.back, changes.Text(false))
			}
		})
	}
}

func TestDigestNamesOneSetOfChanges(t *testing.T) {
	digest := func(unrelated, before, after string) string {
		other := "'capabilities':[{'id':'tool:s/other','config':{'title':'" + unrelated + "'}},"
		contractOf := func(members string) *Contract {
			return parsed(t, strings.Replace(with("tool:s/t", members), "'capabilities':[", other, 1))
		}
		return Diff(contractOf(before), contractOf(after)).Digest()
	}
	const empty, text = `'inputSchema':{'properties':{}}`, `'inputSchema':{'properties':{'a':{'type':'string'}}}`
	reviewed := digest("a", empty, text)
	if digest("b", empty, text) != reviewed {
		t.Error("a capability that did not change moved the digest")
	}
	if digest("a", empty, `'inputSchema':{'properties':{'a':{}}}`) == reviewed {
		t.Error("another change with the same description has the same digest")
	}
}
