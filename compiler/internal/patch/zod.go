package patch

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/routec/routec/compiler/imports"
)

// In older releases, such as 4.0.0, a namespace import lets esbuild drop the English messages too.
var zod = releases{"zod", []string{"4.6.7"}}

var (
	zodSpecifiers = []string{"zod", "zod/v4", "zod/mini"}
	// mayImportZ finds the files of npm packages that are worth a scan. The project's own files have been scanned
	// already.
	mayImportZ = regexp.MustCompile(`import\s*(?:z|\{[^{}]*\})\s*from\s*['"]zod`)
	// lineEnd matches where no more code follows on the line.
	lineEnd = regexp.MustCompile(`^[; \t]*(?:\n|//|$)`)
)

// ShakeableZod turns `import { z } from 'zod'` into a namespace import. The two mean the same, but
// esbuild keeps all of the first, locales included. All other code keeps its line and its column.
func ShakeableZod(project *imports.Resolver, m imports.Module, src []byte) []byte {
	if !imports.IsCode(m.Path) || !bytes.Contains(src, []byte("zod")) || m.Package != nil && !mayImportZ.Match(src) {
		return src
	}
	file, _ := project.Imports(m) // The linker reports what is wrong with the file.
	for _, found := range slices.Backward(file.Imports) {
		if !slices.Contains(zodSpecifiers, found.Specifier) {
			continue
		}
		declaration, _ := found.Declaration(src)
		if z := slices.IndexFunc(declaration.Bindings, isZ); z >= 0 && isTestedZod(project, m, found.Specifier) {
			src = asNamespace(src, declaration, declaration.Bindings[z], found.Specifier)
		}
	}
	return src
}

func isZ(binding imports.Binding) bool {
	return binding.Local != "" && (binding.Name == "z" || binding.Name == "default")
}

func isTestedZod(project *imports.Resolver, from imports.Module, specifier string) bool {
	found, err := project.Resolve(from, specifier, imports.Options{})
	return err == nil && zod.include(found.Module.Package)
}

// asNamespace blanks a binding, and imports it anew where that moves nothing: after the declaration,
// or else at the end of the file.
func asNamespace(src []byte, declaration imports.Declaration, z imports.Binding, specifier string) []byte {
	at, namespace := declaration.End, fmt.Sprintf(";import*as %s from%q", z.Local, specifier)
	if !lineEnd.Match(src[at:]) {
		at, namespace = len(src), "\n"+namespace
	}
	out := slices.Concat(src[:at], []byte(namespace), src[at:])
	blank := out[z.Start:z.End]
	if len(declaration.Bindings) == 1 {
		blank = out[declaration.Start:declaration.End]
	}
	for i, c := range blank {
		if c != '\n' {
			blank[i] = ' '
		}
	}
	return out
}
