package generate

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/routec/routec/compiler/internal/hosts"
)

func init() { generators = append(generators, hostTexts) }

func hostTexts() []Text {
	const page = "docs/hosts.md"
	return []Text{
		{Path: "runtime/types/hosts.gen.d.ts", Body: hostTypes()},
		{Path: "runtime/src/hosts.gen.ts", Body: hostFacts()},
		{Path: page, Region: "files", Body: hostTable(hostFiles, "Manifests", "Servers", "Hooks")},
		{Path: "docs/contract.md", Region: "loaded files", Body: hostTable(hostLoaded, "In the plugin's directory", "In a skill's folder")},
		{Path: page, Region: "install", Body: installSteps()},
		{Path: page, Region: "secrets", Body: hostTable(hostSecrets, "`requiredEnv: ['KEY']`", "`bearerTokenEnv: 'TOKEN'`")},
		{Path: page, Region: "tool names", Body: hostTable(hostToolName, "The host's name for it", "Longest")},
	}
}

func hostTypes() string {
	return fmt.Sprintf(`declare module 'agent-bundle' {
  export type Target = %s;

  export type ToolSelector = %s | `+"`${%s}:${string}`"+`;
}
`, literalUnion(hosts.Names()), literalUnion(hosts.ToolClasses), literalUnion(hosts.WithHooks()))
}

func literalUnion(names []string) string {
	return "'" + strings.Join(names, "' | '") + "'"
}

// hostFactsType is hosts.Runtime in TypeScript. tsc refuses the table if it has a key that this lacks.
const hostFactsType = `/** compiler/internal/hosts/runtime.go says what each fact means. */
export interface HostFacts {
  title: string;
  client?: string;
  sessionVariable?: string;
  workspaceVariable?: string;
  startsInWorkspace?: boolean;
  sealed?: boolean;
  meta?: { modelCall?: string; toolUseId?: string[]; session?: string[]; agent?: string[]; parent?: string[] };
  lineage?: {
    parents: 'spawn' | 'name' | 'conversation';
    spawnTool?: string;
    spawnReturnsEarly?: boolean;
    mcpTool: string;
    beforeToolName: string;
    parentKey?: string;
    spawnCallKey?: string;
    childSessionKey?: string;
  };
}
`

func hostFacts() string {
	var rows strings.Builder
	for _, name := range hosts.Names() {
		host := hosts.Named(name)
		facts := struct {
			Title string `json:"title"`
			hosts.Runtime
		}{host.Title, host.Runtime}
		fmt.Fprintf(&rows, "  %s: %s,\n", name, oneLineJSON(facts))
	}
	return hostFactsType + "\nexport const hosts: Readonly<Record<string, HostFacts>> = {\n" + rows.String() + "};\n"
}

func oneLineJSON(value any) string {
	text, _ := json.Marshal(value) // The descriptors hold only plain data.
	return string(text)
}

func hostTable(cells func(*hosts.Host) []string, head ...string) string {
	rows := [][]string{append([]string{"Target"}, head...)}
	for _, name := range hosts.Names() {
		host := hosts.Named(name)
		rows = append(rows, append([]string{fmt.Sprintf("`%s` (%s)", name, host.Title)}, cells(host)...))
	}
	return Table(rows...)
}

// codeCell lists words as code.
func codeCell(words ...string) string {
	if strings.Join(words, "") == "" {
		return "none"
	}
	return "`" + strings.Join(words, "`, `") + "`"
}

func hostLoaded(host *hosts.Host) []string {
	return []string{codeCell(host.Loaded()...), codeCell(host.LoadedFromSkill()...)}
}

func hostFiles(host *hosts.Host) []string {
	manifests, servers, hooks := host.Files()
	return []string{codeCell(manifests...), codeCell(servers), codeCell(hooks)}
}

func hostSecrets(host *hosts.Host) []string {
	const url = "https://example.com"
	cell := func(plain, secret hosts.Server) string {
		if added := host.Added(plain, secret); len(added) > 0 {
			return codeCell(oneLineJSON(added))
		}
		return "not supported; the build warns"
	}
	return []string{
		cell(hosts.Server{}, hosts.Server{RequiredEnv: []string{"KEY"}}),
		cell(hosts.Server{URL: url}, hosts.Server{URL: url, BearerTokenEnv: "TOKEN"}),
	}
}

func hostToolName(host *hosts.Host) []string {
	return []string{codeCell(host.ToolName("shop", "main", "cart.add-item")), strconv.Itoa(host.LongestToolName())}
}

func installSteps() string {
	var blocks []string
	for _, name := range hosts.Names() {
		blocks = append(blocks, strings.Join(hosts.Named(name).Install("NAME", "/project/dist/"+name, false), "\n"))
	}
	return "```sh\n" + strings.Join(blocks, "\n\n") + "\n```\n"
}
