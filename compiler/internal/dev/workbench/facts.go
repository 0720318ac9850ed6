package workbench

import (
	"encoding/json"
	"net/http"

	"github.com/routec/routec/compiler/convention"
	listings "github.com/routec/routec/compiler/internal/catalog"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/inspect"
)

// facts are what is too large to send for every route after each build. runtime/workbench/src/api.ts has the same shape.
type facts struct {
	Reach   []access `json:"reach"`
	Listing *listing `json:"listing,omitempty"`
}

// access is one line of `routec inspect --why`, with its chain of imports.
type access struct {
	What    string   `json:"what"`
	Through string   `json:"through"`
	In      string   `json:"in,omitempty"`
	Chain   []string `json:"chain"`
}

// listing is a tool's entry in tools/list, and by host the name under which the model sees it.
type listing struct {
	Entry object            `json:"entry"`
	Cost  *listings.Cost    `json:"cost"`
	Names map[string]string `json:"names"`
}

func (s *server) serveFacts(w http.ResponseWriter, r *http.Request) {
	id, b := r.URL.Query().Get("route"), s.loop.State().Build
	if b == nil || b.Route(id) == nil {
		http.Error(w, "The last good build has no route "+id+".", http.StatusNotFound)
		return
	}
	route, found := b.Route(id), facts{Reach: []access{}}
	for _, use := range route.Uses {
		found.Reach = append(found.Reach, access{
			What: use.String(), Through: contract.Through([]string{use.Origin}), In: use.Provider, Chain: inspect.Chain(use),
		})
	}
	if route.Kind == convention.Tool {
		var err error
		if found.Listing, err = listingOf(b, route); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(found) // There is nobody to tell if the page has gone.
}

func listingOf(b *dev.Build, tool *graph.Route) (*listing, error) {
	built, err := contract.Parse(graph.ContractFile, b.Files[graph.ContractFile].Data)
	if err != nil {
		return nil, err
	}
	l := &listing{Names: map[string]string{}}
	for host, support := range tool.Capabilities {
		if support.Ships() {
			l.Names[host] = hosts.Named(host).ToolName(b.Graph.Plugin.Name, tool.ServerID, tool.Identity().WireName(tool.Config))
		}
	}
	l.Entry, l.Cost, err = listings.ToolListing(built, tool.ID)
	return l, err
}
