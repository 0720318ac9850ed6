package graph

import (
	"cmp"
	"slices"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/output"
)

// Hashing and encoding take most of this stage's time, so they go by runs of routes, and an edit redoes one run.

var canonical = output.Encoding{Document: digest.CanonicalJSON, List: digest.CanonicalJSON}

func capabilityID(c *contract.Capability) string { return c.ID }

func (b *builder) hashRoutes() {
	declared := make([]contract.Capability, len(b.graph.Routes))
	for i := range declared {
		declared[i] = b.graph.Capability(&b.graph.Routes[i])
	}
	runs, _ := cache.Runs(b.Cache, "contract hashes", declared, capabilityID, func(run []contract.Capability) ([]string, error) {
		hashes := make([]string, len(run))
		for i := range run {
			hashes[i], _ = run[i].Digest() // An empty one is reported below.
		}
		return hashes, nil
	})
	for i, hash := range slices.Concat(runs...) {
		route := &b.graph.Routes[i]
		if route.ContractHash = hash; hash == "" {
			_, err := declared[i].Digest()
			b.report(diag.Errorf(codeUnhashable, diag.InFile(route.Source), "what %s declares is not valid JSON: %v", route.ID, err).
				WithHint("look for half of a surrogate pair in a string of its config or schemas"))
		}
	}
}

// seal hashes the finished graph and writes its files.
func (b *builder) seal() (output.Tree, error) {
	graph, graphErr := b.encodeGraph()
	contract, contractErr := b.encodeContract()
	files := output.Tree{GraphFile: {Data: graph}, ContractFile: {Data: contract}, TypesFile: {Data: Types(b.Tree.Routes, "..")}}
	return files, cmp.Or(graphErr, contractErr)
}

// encodeGraph sets the graph's hash, and gives graph.json.
func (b *builder) encodeGraph() ([]byte, error) {
	parts := func(name string, encoding output.Encoding) ([][]byte, error) {
		return cache.Runs(b.Cache, name, b.graph.Routes, func(r *Route) string { return r.ID }, func(run []Route) ([]byte, error) {
			return encoding.Part(run)
		})
	}
	hashed, hashedErr := parts("canonical graph", canonical)
	written, writtenErr := parts(GraphFile, output.Indented)
	frame := *b.graph
	frame.Routes = output.StandIn(frame.Routes)
	whole, err := canonical.Join(frame, frame.Routes, hashed)
	if err := cmp.Or(hashedErr, writtenErr, err); err != nil {
		return nil, err
	}
	frame.Hash = "sha256:" + digest.Bytes(whole)
	b.graph.Hash = frame.Hash
	return output.Indented.Join(frame, frame.Routes, written)
}

func (b *builder) encodeContract() ([]byte, error) {
	frame := b.graph.Contract()
	parts, err := cache.Runs(b.Cache, ContractFile, frame.Capabilities, capabilityID, func(run []contract.Capability) ([]byte, error) {
		return output.Indented.Part(run)
	})
	if err != nil {
		return nil, err
	}
	frame.Capabilities = output.StandIn(frame.Capabilities)
	return output.Indented.Join(frame, frame.Capabilities, parts)
}
