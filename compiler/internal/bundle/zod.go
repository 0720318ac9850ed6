package bundle

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/routec/routec/compiler/imports"
)

const fromZod = `(\s*from\s*['"]zod(?:/v4|/mini)?['"])`

var (
	// importsZod finds the files that are worth a scan.
	importsZod = regexp.MustCompile(`import\s*(?:z|\{[^{}]*\})` + fromZod)
	zodAlone   = regexp.MustCompile(`^(\s*import)(?:\s+z\b|\s*\{\s*z\s*\})` + fromZod)
	zodAmong   = regexp.MustCompile(`^(\s*import)\s*\{((?:[\w$\s]*,)*)\s*z\s*(?:,([\w$\s,]*))?\}` + fromZod)
)

// shakeableZod turns `import { z } from 'zod'` into a namespace import. The two mean the same, but
// esbuild keeps all of the first, locales included: five times the code to load at start-up.
func shakeableZod(project *imports.Resolver, m imports.Module, src []byte) []byte {
	if !imports.IsCode(m.Path) || !bytes.Contains(src, []byte("zod")) || !importsZod.Match(src) {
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
			lines[i] = zodAlone.ReplaceAll(lines[i], []byte("$1*as z$2"))
			lines[i] = zodAmong.ReplaceAll(lines[i], []byte("$1*as z$4;import{$2$3}$4"))
		}
	}
	if lines == nil {
		return src
	}
	return bytes.Join(lines, nil)
}
