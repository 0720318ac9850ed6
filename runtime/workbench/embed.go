// Package workbench embeds the source of the page that `routec dev` serves. It lies apart from the
// runtime, so that routec-action does not link it and a change here keeps Bazel's caches warm.
package workbench

import (
	"embed"
	"io/fs"
)

//go:embed src
var files embed.FS

// Sources is the page's source tree.
func Sources() fs.FS {
	sources, _ := fs.Sub(files, "src") // The name is valid.
	return sources
}
