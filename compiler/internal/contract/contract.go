// Package contract is the reviewable record of what a model may do with a bundle: contract.json.
package contract

import (
	"encoding/json"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/digest"
)

// FormatVersion is the version of contract.json that this compiler writes.
const FormatVersion = 1

// Contract lists every declared capability, whether or not anything ever runs it.
type Contract struct {
	FormatVersion int          `json:"formatVersion"`
	Plugin        string       `json:"plugin"`
	Capabilities  []Capability `json:"capabilities"`
}

// Capability is what one route declares. The runtime reads these from its route table.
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
	// ContentHash is there only for a route with `pin: true`.
	ContentHash string `json:"contentHash,omitempty"`
	Hash        string `json:"hash,omitempty"`
}

// Digest is the capability's hash. It leaves out the source, as moving a file changes nothing that a
// model can see. The runtime computes the same digest when a route first loads.
func (c Capability) Digest() (string, error) {
	c.Source, c.Hash = "", ""
	return digest.Canonical(c)
}
