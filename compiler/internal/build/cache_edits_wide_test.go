//go:build wide

package build

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"
)

// withServer adds what is slow to build: zod, the SDK, React, an App and a skill.
func withServer() map[string][]string {
	tool := func(field string) string {
		return `import { z } from 'zod';
import { text } from '../../../lib/text';
import { limit } from '../../../lib/limit';
export const config = { description: text };
export const inputSchema = z.object({ ` + field + `, limit });
export default () => '§';`
	}
	all := maps.Clone(forms)
	maps.Copy(all, map[string][]string{
		"src/mcp/m/tools/a.ts": {tool("a: z.string()"), tool("a: z.string().max(§)")},
		"src/mcp/m/tools/b.ts": {tool("b: z.boolean()"), absent},
		"src/mcp/m/tools/c.tsx": {absent, `import { Agent } from '@agent-bundle/runtime';
export const config = { description: 'c' };
export default () => <Agent.Text>§</Agent.Text>;`},
		"src/lib/limit.ts": {
			"import { z } from 'zod';\nexport const limit = z.number().max(§);",
			"import { z } from 'zod';\nexport const limit = z.number().refine((n) => n < §);",
		},
		"src/mcp/m/apps/page.ts":   {"import './_page.css';\nimport { text } from '../../../lib/text';\ndocument.title = text;"},
		"src/mcp/m/apps/_page.css": {"body { width: §px }", "body { height: §px }"},
		"src/skills/k/SKILL.md":    {"---\nname: k\ndescription: Does §.\n---\nText.", absent},
	})
	return all
}

func TestCachedBuildEqualsColdAfterManyRandomEdits(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, paths := rand.New(rand.NewPCG(seed, 1)), forms
			if seed == 0 {
				paths = withServer()
			}
			p := newEditedProject(t, paths)
			p.watching = NewCache(nil)
			p.watching.Watching = true
			defer p.watching.Close()
			p.check("nothing", true)
			for range 2 {
				// A file's times vouch for it only after two seconds, so some edits are left to get that old.
				p.round(random, func() {
					if random.IntN(8) == 0 {
						time.Sleep(2100 * time.Millisecond)
					}
				})
			}
		})
	}
}
