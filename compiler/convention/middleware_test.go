package convention

import (
	"reflect"
	"strings"
	"testing"
)

func TestMiddleware(t *testing.T) {
	const tool, root, inServer = "src/mcp/s/tools/t.ts ", "src/+middleware.ts ", "src/mcp/s/+middleware.ts "
	override := func(id, source string) Layout { return Layout{Overrides: map[string]Override{id: {Source: source}}} }
	type around = map[string][]string
	for name, test := range map[string]struct {
		files  string
		layout Layout
		around around
		codes  string
	}{
		"outermost first": {
			files: tool + root + inServer + `src/mcp/+middleware.mjs src/mcp/s/tools/(a)/+middleware.tsx src/mcp/s/tools/(a)/b/u.ts
				src/mcp/s/prompts/p.ts src/mcp/z/resources/r.ts src/cli/db/+middleware.ts src/cli/db/up.ts src/cli/db.ts`,
			around: around{
				"tool:s/t":     {"middleware", "middleware:mcp", "middleware:mcp/s"},
				"tool:s/b_u":   {"middleware", "middleware:mcp", "middleware:mcp/s", "middleware:mcp/s/tools/(a)"},
				"prompt:s/p":   {"middleware", "middleware:mcp", "middleware:mcp/s"},
				"resource:z/r": {"middleware", "middleware:mcp"},
				"cli:db/up":    {"middleware", "middleware:cli/db"},
				"cli:db":       {"middleware"},
			},
		},
		"only four kinds": {
			files:  tool + root + "src/events/stop.ts src/scripts/s.ts src/state.ts src/providers/p.ts src/mcp/s/auth.ts src/mcp/s/apps/a.tsx",
			around: around{"tool:s/t": {"middleware"}},
		},
		"project as root":      {files: "+middleware.ts cli/a.ts", layout: Layout{Root: "."}, around: around{"cli:a": {"middleware"}}},
		"without the plus":     {files: tool + "src/middleware.ts src/mcp/s/middleware.ts src/mcp/s/tools/middleware.ts"},
		"among other code":     {files: tool + "src/lib/+middleware.ts src/mcp/s/lib/+middleware.ts src/skills/k/+middleware.ts src/+middleware.test.ts"},
		"among hooks":          {files: "src/events/stop.ts src/events/+middleware.ts", codes: "error:misplaced-route"},
		"among Apps":           {files: tool + "src/mcp/s/apps/+middleware.ts", codes: "error:misplaced-route"},
		"misspelt":             {files: tool + "src/+middlewares.ts src/mcp/s/+Middleware.ts src/+page.ts", codes: "warning:misplaced-route warning:misplaced-route"},
		"two in a folder":      {files: tool + root + "src/+middleware.tsx", around: around{"tool:s/t": {"middleware"}}, codes: "error:duplicate-route"},
		"around nothing":       {files: tool + "src/mcp/z/+middleware.ts src/cli/+middleware.ts", codes: "warning:unused-middleware warning:unused-middleware"},
		"around a custom one":  {files: inServer + "src/mcp/s.ts", codes: "warning:unused-middleware"},
		"not included":         {files: tool + root, layout: Layout{Include: []string{"mcp/**"}}, codes: "warning:unused-middleware"},
		"excluded":             {files: tool + root, layout: Layout{Exclude: []string{"+middleware.ts"}}},
		"disabled":             {files: tool + root + inServer, layout: Layout{Disable: []string{"middleware"}}},
		"overridden":           {files: tool + root + inServer, layout: override("middleware", ""), around: around{"tool:s/t": {"middleware:mcp/s"}}},
		"a redirected route":   {files: tool + inServer, layout: override("tool:s/t", "lib/t.ts"), around: around{"tool:s/t": {"middleware:mcp/s"}}, codes: "warning:shadowed-route"},
		"redirected":           {files: tool + inServer, layout: override("middleware:mcp/s", "lib/m.ts"), around: around{"tool:s/t": {"middleware:mcp/s"}}, codes: "warning:shadowed-route"},
		"the source of a tool": {files: tool + root, layout: override("tool:s/t", "src/+middleware.ts"), codes: "warning:shadowed-route"},
	} {
		t.Run(name, func(t *testing.T) {
			tree, problems := Discover(strings.Fields(test.files), test.layout)
			if !reflect.DeepEqual(tree.Middleware, test.around) || codes(problems) != test.codes {
				t.Errorf("got %v and %q, want %v and %q", tree.Middleware, codes(problems), test.around, test.codes)
			}
			for _, route := range tree.Routes {
				if parsed, ok := ParseID(route.ID); !ok || parsed.Server != route.Server || parsed.Name != route.Name {
					t.Errorf("%s gives %+v", route.ID, parsed)
				}
				if route.Kind == Middleware && test.around == nil {
					t.Errorf("%s is kept, and wraps nothing", route.ID)
				}
			}
		})
	}
}
