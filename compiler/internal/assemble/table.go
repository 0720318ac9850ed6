package assemble

import (
	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/listing"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/version"
	"github.com/routec/routec/compiler/static"
)

// tableFormat is the version of the route table. An entry and its table always come from one build.
const tableFormat = 1

// table is what an entry reads at start-up: its routes on this host, and the build's identity.
// It is a file apart from the entry, so that the bundled code is the same for every host.
type table struct {
	FormatVersion int    `json:"formatVersion"`
	Host          string `json:"host"`
	// Build differs whenever the graph or the compiler does.
	Build        string       `json:"build"`
	Plugin       tablePlugin  `json:"plugin"`
	Server       *tableServer `json:"server,omitempty"`
	SharedServer string       `json:"sharedServer,omitempty"`
	static.Settings
	Routes []tableRoute `json:"routes"`
	// Events is the event table: how the host speaks, and each route's policy.
	Events map[string]hosts.Hook `json:"events,omitempty"`
	// Addons gives the platforms of each native addon in the target.
	Addons map[string][]string `json:"addons,omitempty"`
}

type tableRoute struct {
	contract.Capability
	Listed listing.Schemas `json:"listed,omitzero"`
}

type tablePlugin struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description,omitempty"`
}

type tableServer struct {
	Name        string   `json:"name"`
	RequiredEnv []string `json:"requiredEnv,omitempty"`
	// Args are the root config's, so that the server can tell them from a mistyped option of its own.
	Args []string `json:"args,omitempty"`
}

func (t *target) addTables() {
	plugin := t.graph.Plugin
	common := table{
		FormatVersion: tableFormat,
		Host:          t.host.Name,
		Build:         digest.Content([]byte(t.graph.Hash), []byte(version.Number)),
		Plugin:        tablePlugin{Name: plugin.Name, Version: plugin.Version, Description: plugin.Description},
		SharedServer:  t.shared,
		Settings:      plugin.Settings,
		Addons:        t.addons,
	}
	for _, entry := range t.entries {
		if entry.Surface != graph.App {
			data, err := t.tableOf(entry, common)
			t.addEncoded("tables/"+entry.Name+".json", data, err)
		}
	}
}

func (t *target) tableOf(entry *graph.Entry, own table) ([]byte, error) {
	if entry.Surface == graph.MCP {
		server := t.graph.Server(entry.Server)
		own.Server = &tableServer{Name: server.ID, RequiredEnv: server.RequiredEnv, Args: server.Args}
	}
	own.Events = t.hooksOf(entry)
	rows := make([]tableRoute, 0, len(entry.Routes))
	for _, route := range entry.Routes {
		if t.ships(route) {
			rows = append(rows, tableRoute{Capability: t.graph.Capability(route)})
		}
	}
	// An edit changes the build's identity in every table, but only one run of their routes.
	parts, err := cache.Runs(t.cache, "table of "+entry.Name, rows, func(row *tableRoute) string { return row.ID }, func(run []tableRoute) ([]byte, error) {
		for i, row := range run {
			if entry.Surface == graph.MCP && row.Kind == convention.Tool {
				run[i].Listed = listing.Of(row.InputSchema, row.OutputSchema)
			}
		}
		return output.Compact.Part(run)
	})
	if err != nil {
		return nil, err
	}
	own.Routes = output.StandIn(rows)
	return output.Compact.Join(own, own.Routes, parts)
}
