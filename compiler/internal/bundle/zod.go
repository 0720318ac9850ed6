package bundle

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/routec/routec/compiler/imports"
)

var namedZod = regexp.MustCompile(`^(\s*import\s*)\{\s*z\s*\}(\s*from\s*['"]zod(?:/v4|/mini)?['"])`)

// shakeableZod turns `import { z } from 'zod'` into a namespace import. The two mean the same, but
// esbuild keeps all of the first, locales included: five times the code to load at start-up.
func shakeableZod(project *imports.Resolver, m imports.Module, src []byte) []byte {
	if !imports.IsCode(m.Path) || !bytes.Contains(src, []byte("zod")) {
		return src
	}
	file, _ := project.Imports(m) // The linker reports what is wrong with the file.
	var lines [][]byte
	for _, found := range file.Imports {
		if name, _ := imports.SplitPackage(found.Specifier); name != "zod" || found.Kind != imports.Static {
			continue
		}
		if lines == nil {
			lines = slices.Collect(bytes.Lines(src))
		}
		if i := found.Span.Line - 1; i >= 0 && i < len(lines) {
			lines[i] = namedZod.ReplaceAll(lines[i], []byte("$1*as z$2"))
		}
	}
	if lines == nil {
		return src
	}
	return bytes.Join(lines, nil)
}
