// Package contract is the reviewable record of what a model may do with a bundle: contract.json.
// It reads that file, and classifies the changes between two of them by what they mean.
package contract

import (
	"encoding/json"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/digest"
)

// FormatVersion is the version of contract.json that this compiler writes.
const FormatVersion = 2

// File is the contract's name, in a build's output and beside the root config.
const File = "contract.json"

// Completeness says whether the capabilities are the whole surface.
type Completeness string

// The kinds of completeness.
const (
	Proven  Completeness = "proven"
	Partial Completeness = "partial"
)

// Contract lists every declared capability, whether or not anything ever runs it. It leaves out the
// plugin's version and all that follows a handler's code, so it changes only when there is something to review.
type Contract struct {
	FormatVersion int          `json:"formatVersion"`
	Plugin        string       `json:"plugin"`
	Description   string       `json:"description,omitempty"`
	Completeness  Completeness `json:"completeness"`
	// Opaque names the servers, the Apps, the custom CLI and the shipped files whose capabilities the compiler cannot see.
	Opaque  []string `json:"opaque,omitempty"`
	Targets []string `json:"targets"`
	Lineage bool     `json:"lineage,omitempty"`
	Store   string   `json:"store,omitempty"`
	// Zod holds the versions that wrote the schemas, which explains a change that no source shows.
	Zod []string `json:"zod,omitempty"`
	// Packages maps each third-party package to the ids of the capabilities that it declares.
	Packages map[string][]string `json:"packages,omitempty"`
	BundleFacts
	Servers      []Server     `json:"servers"`
	Capabilities []Capability `json:"capabilities"`
}

// BundleFacts is what format 2 records of the bundle as a whole and format 1 does not.
type BundleFacts struct {
	// Omit names the packages and modules that the build leaves out.
	Omit []string `json:"omit,omitempty"`
	// HostFiles is in order of path.
	HostFiles []HostFile `json:"hostFiles,omitempty"`
	// FilesHash covers the rest of the root config's `files`, if a HostFile or a server's command may run them.
	FilesHash string `json:"filesHash,omitempty"`
}

// Server is how an MCP server is started or reached, and what it is given.
type Server struct {
	ID      string            `json:"id"`
	Mode    convention.Mode   `json:"mode"`
	Targets []string          `json:"targets"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	// RequiredEnv and BearerTokenEnv are the names of secrets.
	RequiredEnv    []string `json:"requiredEnv,omitempty"`
	BearerTokenEnv string   `json:"bearerTokenEnv,omitempty"`
	// FilesHash covers the files that ship with a command. Format1Hash is what format 1 has in its place.
	FilesHash   string `json:"filesHash,omitempty"`
	Format1Hash string `json:"format1Hash,omitempty"`
	// Auth says that an auth.ts guards it over HTTP.
	Auth bool `json:"auth,omitempty"`
}

// ServerID is how changes and Opaque name a server.
func ServerID(name string) string {
	return "server:" + name
}

// Capability is what one route declares. The runtime reads these, without their Facts, from its route table.
type Capability struct {
	ID       string          `json:"id"`
	Kind     convention.Kind `json:"kind"`
	Source   string          `json:"source,omitempty"`
	ServerID string          `json:"serverId,omitempty"`
	// Config has the root config's defaults applied, and a resource's or an App's URI filled in.
	Config       map[string]any  `json:"config"`
	InputSchema  json.RawMessage `json:"inputSchema,omitempty"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
	// Targets are the hosts that get the route.
	Targets []string `json:"targets"`
	Facts
	// ContentHash is there only for a route with `pin: true`, and for the middleware, the providers and the state that run for one.
	ContentHash string `json:"contentHash,omitempty"`
	Hash        string `json:"hash,omitempty"`
}

// Facts is what format 2 records of a capability and format 1 does not. None of it is in the capability's
// hash, in a route table or in a digest of `contract.allow`, and none is compared with a contract of format 1.
type Facts struct {
	// Guards names the exports that may refuse a call.
	Guards []string `json:"guards,omitempty"`
	// Middleware has the ids of what runs around it, outermost first.
	Middleware []string `json:"middleware,omitempty"`
	// Exports names those that decide what a caller is told beside a result.
	Exports []string `json:"exports,omitempty"`
	// Lifetime is how long the state is kept, or "unknown" if that is decided at run time.
	Lifetime string `json:"lifetime,omitempty"`
	// Per is "actor" if each actor has its own state, or "unknown" if that is decided at run time.
	Per string `json:"per,omitempty"`
	// Checks is what its schemas do that JSON Schema cannot express.
	Checks Checks `json:"checks,omitempty"`
	// Reach is what its code, and that of the middleware and the providers that run for it, can do.
	Reach Reach `json:"reach,omitzero"`
	// Format1Hash is what format 1 has in place of ContentHash. It is there to be compared with such a file.
	Format1Hash string `json:"format1Hash,omitempty"`
}

// Digest is the capability's hash. It leaves out the source, as moving a file changes nothing that a
// model can see. The runtime computes the same digest when a route first loads.
func (c Capability) Digest() (string, error) {
	return digest.Canonical(c.hashed())
}

func (c Capability) hashed() Capability {
	c.Source, c.Facts, c.Hash = "", Facts{}, ""
	return c
}
