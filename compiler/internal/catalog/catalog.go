// Package catalog lists what the routes of a repository's projects can do, who owns them and what guards them.
//
// A catalog is made from contracts and a CODEOWNERS file alone, so `routec catalog` and Bazel give the same bytes.
package catalog

import (
	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/reach"
)

// FormatVersion is the version of the catalog's JSON.
const FormatVersion = 1

// Catalog is also its JSON. Every path in it starts at the repository's root, and no list in it is null.
type Catalog struct {
	FormatVersion int `json:"formatVersion"`
	// Projects are in order of Dir.
	Projects []Project `json:"projects"`
}

// Project is one root config and its routes.
type Project struct {
	// Dir is "." for a project at the root.
	Dir         string `json:"dir"`
	Plugin      string `json:"plugin"`
	Description string `json:"description,omitempty"`
	// Owners are those of the root config.
	Owners []string `json:"owners"`
	Hosts  []string `json:"hosts"`
	// Opaque names the servers and routes that offer more than the catalog can list.
	Opaque  []string `json:"opaque"`
	Servers []Server `json:"servers"`
	// Routes are in order of id.
	Routes []Route `json:"routes"`

	Contract *contract.Contract `json:"-"`
}

// Server is an MCP server, with the totals of its routes.
type Server struct {
	ID   string          `json:"id"`
	Mode convention.Mode `json:"mode"`
	// Command or URL is what a server with no code in the project starts or calls.
	Command string `json:"command,omitempty"`
	URL     string `json:"url,omitempty"`
	// Owners are all those of its routes, or the project's if it has no route.
	Owners []string `json:"owners"`
	Hosts  []string `json:"hosts"`
	Auth   bool     `json:"auth"`
	// Secrets names the variables that it needs.
	Secrets []string       `json:"secrets"`
	Reach   contract.Reach `json:"reach"`
	// Tools counts those that routes declare.
	Tools int `json:"tools"`
	// Listing is what its tools cost on the host where they cost most. It is nil if the server is opaque.
	Listing *Cost `json:"listing,omitempty"`

	Declared contract.Server `json:"-"`
}

// Route is one capability of a contract.
type Route struct {
	ID     string          `json:"id"`
	Kind   convention.Kind `json:"kind"`
	Server string          `json:"server,omitempty"`
	// Name is what clients call it.
	Name        string         `json:"name"`
	Source      string         `json:"source"`
	Description string         `json:"description,omitempty"`
	Owners      []string       `json:"owners"`
	Annotations map[string]any `json:"annotations,omitempty"`
	Guards      []Guard        `json:"guards"`
	Reach       contract.Reach `json:"reach"`
	Hosts       []string       `json:"hosts"`
	// Middleware has the ids of what runs around it, outermost first. That may only log, so it is no guard.
	Middleware []string `json:"middleware,omitempty"`
	// Listing is nil for a route that is not put into a model's context unasked.
	Listing *Cost `json:"listing,omitempty"`

	Capability contract.Capability `json:"-"`
	// Uses explain Reach, if the Input had them. Their paths start at the project.
	Uses []reach.Use `json:"-"`
}

// The kinds of guard, beside the exports `when` and `precondition`.
const (
	GuardAuth   = "auth"
	GuardScopes = "scopes"
	GuardHook   = "hook"
)

// Guard is something in the route's own project that can refuse a call of it.
type Guard struct {
	// Kind is "when", "precondition", GuardAuth, GuardScopes or GuardHook.
	Kind string `json:"kind"`
	// Route is the id of the auth module or the hook.
	Route string `json:"route,omitempty"`
	// Scopes are those that a caller needs.
	Scopes []string `json:"scopes,omitempty"`
	// Hosts are those on which a hook sees the call.
	Hosts []string `json:"hosts,omitempty"`
	// FailsOpen marks a hook whose failure lets the call through.
	FailsOpen bool `json:"failsOpen,omitempty"`
}

// Cost is the size of a listing.
type Cost struct {
	Bytes int `json:"bytes"`
	// Tokens is an estimate: see bytesPerToken.
	Tokens int `json:"tokens"`
}
