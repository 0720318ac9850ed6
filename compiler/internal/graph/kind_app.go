package graph

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/analyze"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/output"
)

const (
	codeUnknownApp diag.Code = "unknown-app"
	codeOpenApp    diag.Code = "app-without-scopes"
)

// Page is the part of a plan that only an App has.
type Page struct {
	Server string `json:"server"`
	Name   string `json:"name"`
	Title  string `json:"title"`
	// Template is the path of its HTML file from the project, if it has one.
	Template string `json:"template,omitempty"`
	// Mount says that its module exports a default component.
	Mount bool `json:"mount,omitempty"`
	// OwnConnection says that it connects to its host by itself.
	OwnConnection bool `json:"ownConnection,omitempty"`
	// Renamed holds the `config.name` of each of its server's tools that has one, by the tool's id.
	Renamed map[string]string `json:"renamed"`
	// Views is its slice of the contract, in order of id. The page's registry is built from it.
	Views []PlannedView `json:"views"`
}

// PlannedView is a view as its page knows it.
type PlannedView struct {
	ID     string         `json:"id"`
	Hash   string         `json:"hash"`
	Config map[string]any `json:"config"`
	// The schemas are JSON text, which a plan's own encoding cannot respell.
	InputSchema  string `json:"inputSchema,omitempty"`
	OutputSchema string `json:"outputSchema,omitempty"`
}

// templateOf is the path of an App's HTML file from the project, or empty.
func templateOf(app *Route) string {
	template, found := app.Config["template"].(string)
	if !found {
		return ""
	}
	return path.Join(path.Dir(app.Source), template)
}

func (b *builder) planPage(entry *Entry, plan *Plan) {
	app := entry.Routes[0] // "app:" sorts before "view:".
	identity, analysis := app.Identity(), b.analyses[app.ID]
	title, _ := app.Config["title"].(string)
	page := &Page{
		Server: identity.Server, Name: identity.Name, Title: cmp.Or(title, identity.Name), Views: []PlannedView{},
		Mount: slices.Contains(analysis.Exports, "default"), OwnConnection: analysis.Views.OwnConnection, Template: templateOf(app),
	}
	page.Renamed = b.graph.RenamedTools()
	maps.DeleteFunc(page.Renamed, func(id, _ string) bool {
		tool, _ := convention.ParseID(id)
		return tool.Server != identity.Server
	})
	for _, view := range entry.Routes[1:] {
		page.Views = append(page.Views, PlannedView{
			ID: view.ID, Hash: view.ContractHash, Config: view.Config, InputSchema: string(view.InputSchema), OutputSchema: string(view.OutputSchema),
		})
	}
	plan.Page, plan.JSX, plan.Peers = page, page.Mount || analysis.Views.React, convention.Peers(identity)
	if page.Mount {
		plan.Peers = slices.Concat(plan.Peers, convention.MountPeers)
	}
}

// addPageDigests completes each App's digest. A view has those of its Apps, as any of their code may bind it.
func (b *builder) addPageDigests() {
	apps := map[string]string{}
	for _, app := range b.graph.routesOf(convention.App) {
		app.Digest = b.withDefaultTemplate(app)
		apps[app.ID] = app.Digest
	}
	for _, view := range b.graph.routesOf(convention.View) {
		var facts []string
		for _, id := range view.Provenance.Apps {
			facts = append(facts, apps[id])
		}
		view.Digest = digest.Facts(facts...)
	}
}

// withDefaultTemplate adds to an App's digest the template that the root config gives it, which its analysis cannot know.
func (b *builder) withDefaultTemplate(app *Route) string {
	name := templateOf(app)
	if _, own := b.analyses[app.ID].Config["template"]; own || name == "" {
		return app.Digest
	}
	module, err := b.Project.Open(name)
	if err != nil {
		return app.Digest // The bundler reports it.
	}
	file, _ := b.readFile(name)
	if module.Package == nil {
		b.materials = append(b.materials, output.Materials{Sources: []output.Digest{{Path: module.Path, SHA256: digest.Bytes(file.Data)}}})
	}
	return digest.Facts(app.Digest, digest.Bytes(analyze.PlainText(file.Data)))
}

// checkAppScopes warns of an App that any caller can read, though all its tools have scopes. An App does not inherit
// its tools' scopes, because editing a tool could then expose the App with no change in the App's own contract.
func (b *builder) checkAppScopes(app *Route) {
	var shownBy *Route
	for _, tool := range b.graph.routesOf(convention.Tool) {
		if tool.ServerID == app.ServerID && tool.Config["app"] == app.Identity().Name {
			if shownBy = tool; len(convention.ScopesOf(tool.Kind, tool.Config)) == 0 {
				return
			}
		}
	}
	if shownBy != nil && app.Config["scopes"] == nil {
		b.report(diag.Warnf(codeOpenApp, diag.InFile(app.Source), "every tool that shows %s needs scopes, but any caller can read the App", app.ID).
			WithNote(b.at(shownBy, "scopes"), "the scopes of one of them").
			WithHint("give the App's config `scopes` too, or `scopes: []` if it is for all"))
	}
}

func (b *builder) checkApps() {
	apps := map[string][]string{}
	for _, app := range b.graph.routesOf(convention.App) {
		apps[app.ServerID] = append(apps[app.ServerID], app.Identity().Name)
		b.checkAppScopes(app)
	}
	for _, tool := range b.graph.routesOf(convention.Tool) {
		name, found := tool.Config["app"].(string)
		if found && !slices.Contains(apps[tool.ServerID], name) {
			add := fmt.Sprintf("add %s/mcp/%s/apps/%s.tsx", b.Config.Routes.RootDir(), tool.ServerID, name)
			b.report(diag.Errorf(codeUnknownApp, b.at(tool, "app"), "the server %q has no App named %q", tool.ServerID, name).
				WithHint("%s", suggest(name, apps[tool.ServerID], add)))
		}
	}
}
