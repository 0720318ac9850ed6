// Package runtime embeds the TypeScript that ships inside artifacts, and its public types.
package runtime

import (
	"embed"
	"io/fs"
)

//go:embed src types
var files embed.FS

// Dir is the virtual directory in which the bundler sees Sources.
const Dir = "routec/runtime"

// Sources is the runtime's source tree.
func Sources() fs.FS {
	sources, _ := fs.Sub(files, "src") // The name is valid.
	return sources
}

// Types declares the modules that the compiler supplies, and their global types.
func Types() []byte {
	var all []byte
	entries, _ := files.ReadDir("types") // Embedded files always read.
	for _, entry := range entries {
		declarations, _ := files.ReadFile("types/" + entry.Name())
		all = append(append(all, '\n'), declarations...)
	}
	return all
}
