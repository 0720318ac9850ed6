package main

import (
	"path/filepath"

	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
)

// sayHowToInstall prints each target's steps for the build in out.
func (a *app) sayHowToInstall(g *graph.Graph, out string) error {
	out, err := filepath.Abs(out)
	if err != nil {
		return err
	}
	for _, target := range g.Targets {
		host := hosts.Named(target)
		a.say("\nTo install it for %s:", host.Title)
		for _, step := range host.Install(g.Plugin.Name, filepath.Join(out, target), len(assemble.Hooks(g, host)) > 0) {
			a.say("  %s", step)
		}
	}
	return nil
}
