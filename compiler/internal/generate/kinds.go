package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
)

const routesPage = "docs/routes.md"

func init() {
	generators = append(generators, func() []Text {
		return []Text{
			{Path: "runtime/src/artifact/kinds.gen.ts", Body: runtimeKinds()},
			{Path: "runtime/workbench/src/kinds.gen.ts", Body: workbenchKinds()},
			{Path: "rules/private/kinds.gen.bzl", Body: starlarkKinds()},
			{Path: routesPage, Region: "kinds", Body: kindsTable()},
		}
	})
}

// kindsThat lists some kinds as TypeScript's strings.
func kindsThat(wanted func(*convention.Spec) bool) []string {
	var names []string
	for _, spec := range convention.Specs() {
		if wanted(spec) {
			names = append(names, "'"+string(spec.Kind)+"'")
		}
	}
	return names
}

func runtimeKinds() string {
	return fmt.Sprintf(`/** The kinds that are called, and whose schemas the compiler reads. In any other module, those names are ordinary exports. */
export const callableKinds: ReadonlySet<string> = new Set([%s]);

/** The kinds that run in a page. A server only lists them. */
export const browserKinds: ReadonlySet<string> = new Set([%s]);
`,
		strings.Join(kindsThat(func(spec *convention.Spec) bool { return spec.Callable }), ", "),
		strings.Join(kindsThat(func(spec *convention.Spec) bool { return spec.Browser }), ", "))
}

func workbenchKinds() string {
	var rows strings.Builder
	for _, spec := range convention.Specs() {
		shown, trial := spec.Workbench, ""
		if shown.Trial != "" {
			trial = ", trial: '" + shown.Trial + "'"
		}
		fmt.Fprintf(&rows, "  '%s': { one: '%s', many: '%s', color: '%s'%s, icon: '%s' },\n",
			spec.Kind, shown.One, shown.Many, cmp.Or(shown.Color, "muted"), trial, shown.Icon)
	}
	return fmt.Sprintf(`export type Kind = %s;

interface Presentation {
  one: string;
  many: string;
  color: string;
  trial?: 'Run' | 'Simulate' | 'Preview';
  icon: string;
}

/** In the order in which they are listed. */
export const kinds: Record<Kind, Presentation> = {
%s};
`, strings.Join(kindsThat(func(*convention.Spec) bool { return true }), " | "), &rows)
}

func starlarkKinds() string {
	var custom []string
	for _, spec := range convention.Specs() {
		if spec.Custom {
			custom = append(custom, fmt.Sprintf("%q,", spec.Prefix+":"))
		}
	}
	return fmt.Sprintf(`"""What the rules must know of the compiler's names."""

visibility("//rules/...")

EVERY_ENTRY = %q
PROGRAM_ENTRIES = %q
SHARED_ENTRY = %q
SERVER_ENTRIES = %q
HOOK_ENTRIES = %q
PAGE_ENTRIES = %q

# The id prefixes of the routes that replace a generated entry.
CUSTOM_IDS = (%s)
`, convention.EveryEntry, convention.ProgramEntries, convention.SharedEntry,
		convention.ServerEntries, convention.HookEntries, convention.PageEntries, strings.Join(custom, " "))
}

func kindsTable() string {
	rows := [][]string{{"Path under `src/`", "Id", "Receives"}}
	for _, spec := range slices.DeleteFunc(convention.Specs(), func(s *convention.Spec) bool { return s.Form == convention.Derived }) {
		file, server := cmp.Or(spec.File, spec.Folder+"/<name>"), ""
		if spec.InServer {
			file, server = "mcp/<server>/"+file, "<server>"
		}
		switch spec.Form {
		case convention.Folder:
			file += "/" + spec.MainFile
		case convention.Markdown:
			file += ".md"
		}
		rows = append(rows, []string{cmp.Or(spec.Paths, "`"+file+"`"), cmp.Or(spec.IDs, "`"+spec.Route(server, "<name>").ID+"`"), spec.Receives})
	}
	return Table(rows...)
}
