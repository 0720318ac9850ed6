// Package docs holds the page of the manual that the command prints from.
package docs

import _ "embed"

// Diagnostics is diagnostics.md, whose tables `routec explain` reads.
//
//go:embed diagnostics.md
var Diagnostics string
