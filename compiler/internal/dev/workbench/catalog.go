package workbench

import (
	"io/fs"
	"net/http"
	"path"
	"slices"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
)

// catalog is all that the page shows. runtime/workbench/src/catalog.ts has the same shape.
type catalog struct {
	Dir        string        `json:"dir"`
	Target     string        `json:"target,omitempty"`
	Launcher   []string      `json:"launcher"`
	PreviewKey string        `json:"previewKey"`
	Problems   diag.List     `json:"problems"`
	Build      *buildCatalog `json:"build,omitempty"`
}

type buildCatalog struct {
	Number  int                 `json:"number"`
	Ms      int64               `json:"ms"`
	Graph   *graph.Graph        `json:"graph"`
	Sources map[string][]string `json:"sources"`
	Entries []entry             `json:"entries"`
	Edit    dev.Edit            `json:"edit"`
	Removed dev.Removed         `json:"removed"`
	// URLs has the endpoint of each server that speaks HTTP.
	URLs map[string]string `json:"urls"`
	// Hooks is by canonical event, and then by host.
	Hooks    map[string]map[string]hook `json:"hooks"`
	Contract review                     `json:"contract"`
}

type entry struct {
	Name   string   `json:"name"`
	File   string   `json:"file"`
	Routes []string `json:"routes"`
}

type hook struct {
	Native string `json:"native"`
	Sample any    `json:"sample"`
	// Answers are the forms in which the host takes a decision.
	Answers hosts.AnswerForms `json:"answers"`
}

// review compares the build's contract with the committed one.
type review struct {
	Committed bool             `json:"committed"`
	Changes   contract.Changes `json:"changes"`
	// Unreadable says what is wrong with the committed file.
	Unreadable string `json:"unreadable,omitempty"`
}

// serveCatalog sends the catalog now, and again after each attempt to build.
func (s *server) serveCatalog(w http.ResponseWriter, r *http.Request) {
	out := newFeed(w)
	for {
		state := s.loop.State()
		c := catalog{
			Dir: s.loop.Dir, Target: s.Host, Launcher: s.Launcher, PreviewKey: s.previewKey,
			Problems: append(diag.List{}, state.Problems...),
		}
		if state.Build != nil {
			c.Build = s.catalogOf(state.Build)
			c.Build.Contract = reviewOf(state)
		}
		out.send(c)
		select {
		case <-state.Next:
		case <-r.Context().Done():
			return
		}
	}
}

func (s *server) catalogOf(b *dev.Build) *buildCatalog {
	c := &buildCatalog{
		Number: b.Number, Ms: b.Took.Milliseconds(), Graph: b.Graph, Sources: b.Sources, Entries: []entry{}, Edit: b.Edit,
		Removed: b.Removed, URLs: map[string]string{}, Hooks: map[string]map[string]hook{},
	}
	for _, made := range b.Graph.Entries() {
		listed := entry{Name: made.Name, File: made.File, Routes: []string{}}
		for _, route := range made.Routes {
			listed.Routes = append(listed.Routes, route.ID)
		}
		c.Entries = append(c.Entries, listed)
	}
	for _, server := range b.Graph.Servers {
		if program, err := s.loop.Server(b, server.ID, s.Host); err == nil && program.ServesHTTP {
			c.URLs[server.ID] = s.ServerURL(server.ID)
		}
	}
	for _, target := range b.Graph.Targets {
		for event, made := range assemble.Hooks(b.Graph, hosts.Named(target)) {
			if c.Hooks[event] == nil {
				c.Hooks[event] = map[string]hook{}
			}
			c.Hooks[event][target] = hook{Native: made.Native, Sample: made.SampleIn(s.loop.Dir), Answers: made.Answers}
		}
	}
	return c
}

func reviewOf(state *dev.State) review {
	result := review{Committed: state.Committed != nil, Changes: contract.Changes{}}
	if !result.Committed {
		return result
	}
	committed, err := contract.Parse(contract.File, state.Committed)
	if err == nil {
		var built *contract.Contract
		if built, err = contract.Parse(graph.ContractFile, state.Build.Files[graph.ContractFile].Data); err == nil {
			result.Changes = append(result.Changes, contract.Diff(committed, built)...)
		}
	}
	if err != nil {
		result.Unreadable = err.Error()
	}
	return result
}

// serveSource gives a file that some route is made of, and no other.
func (s *server) serveSource(w http.ResponseWriter, r *http.Request) {
	name, route := r.URL.Query().Get("path"), r.URL.Query().Get("route")
	if b := s.loop.State().Build; b == nil || !slices.Contains(b.Sources[route], name) {
		http.Error(w, name+" is not one of the route's own files.", http.StatusNotFound)
		return
	}
	project, err := s.loop.Project()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fsys, dir := project.Resolver.FS()
	file := path.Join(dir, name)
	if info, err := fs.Stat(fsys, file); err == nil && info.Size() > imports.MaxSourceSize {
		http.Error(w, name+" is too large to show.", http.StatusRequestEntityTooLarge)
		return
	}
	text, err := fs.ReadFile(fsys, file)
	if err != nil {
		http.Error(w, "Cannot read "+name+": it has changed since the last good build.", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = w.Write(text) // There is nobody to tell if the page has gone.
}
