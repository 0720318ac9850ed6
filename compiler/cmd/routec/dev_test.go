package main

import (
	"testing"

	"github.com/routec/routec/compiler/internal/dev"
)

func TestRebuildNamesWhatWasRemoved(t *testing.T) {
	removed := func(id string) dev.Removed { return dev.Removed{Routes: []dev.RemovedRoute{{ID: id}}} }
	server := dev.Edit{Entries: []string{"mcp/s"}}
	for want, build := range map[string]*dev.Build{
		"Rebuilt the graph":                  {},
		"Rebuilt mcp/s":                      {Edit: server},
		"Removed script:old":                 {Removed: removed("script:old")},
		"Removed tool:s/t and rebuilt mcp/s": {Edit: server, Removed: removed("tool:s/t")},
	} {
		if got := changesOf(build); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
