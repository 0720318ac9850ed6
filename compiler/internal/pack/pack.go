// Package pack turns one built target into a file to ship: a tar, an OCI image, an npm package or an
// MCP bundle. It also opens those files again, for `routec verify`.
//
// `routec pack` and the rule agent_package both call New. A package's bytes follow from the contents of
// its files and from the Options alone: no time, owner or mode is read from the disk.
package pack

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/attest"
	"github.com/routec/routec/compiler/internal/bundle"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/sbom"
	"github.com/routec/routec/provenance"
)

// The formats.
const (
	Tar  = "tar"
	OCI  = "oci"
	NPM  = "npm"
	MCPB = "mcpb"
)

// Formats lists them.
var Formats = []string{Tar, OCI, NPM, MCPB}

// A format says how a target becomes one kind of file.
type format struct {
	// oneServer says that it can hold no more.
	oneServer bool
	// under is the target's folder inside the package, for a format that has files of its own.
	under string
	// own gives those files.
	own   func(*Package) (output.Tree, error)
	write func(*Package, io.Writer) error
}

var formats = map[string]format{
	Tar:  {write: (*Package).writeTar},
	OCI:  {write: (*Package).writeImage, oneServer: true},
	NPM:  {write: (*Package).writeNPM, under: targetFolder, own: (*Package).npmFiles},
	MCPB: {write: (*Package).writeMCPB, under: targetFolder, own: (*Package).mcpbFiles, oneServer: true},
}

// targetFolder keeps a target's files apart from a format's own. It also hides the target's node_modules
// from npm, which would otherwise prune it or run its install scripts.
const targetFolder = "plugin"

// Build is what a package is made from.
type Build struct {
	Graph *graph.Graph
	// Target gives a host's directory.
	Target func(host string) (output.Tree, error)
	// Bundles has every bundled entry. They say which files a package of one server needs.
	Bundles []bundle.Result
}

// A Package is ready to be written.
type Package struct {
	// Target is the host that was chosen.
	Target string
	// Server is nil in a package of a whole target.
	Server *graph.Server
	// Graph has the stamped version.
	Graph *graph.Graph
	// Files is all that the package holds, from the directory of its provenance.
	Files output.Tree

	options Options
}

// New chooses and stamps what a package holds. The options must have passed Check.
func New(build Build, options Options) (*Package, error) {
	stamped := *build.Graph
	if options.Version != "" {
		options.Version = plainVersion(options.Version)
		stamped.Plugin.Version = options.Version
	}
	p := &Package{Graph: &stamped, options: options}
	if err := p.choose(); err != nil {
		return nil, err
	}
	target, err := p.contents(build)
	if err != nil {
		return nil, err
	}
	format := formats[options.Format]
	p.Files = output.Tree{}
	p.Files.Add(format.under, target)
	if format.own != nil {
		own, err := format.own(p)
		if err != nil {
			return nil, err
		}
		maps.Copy(p.Files, own)
	}
	packaging := attest.Packaging{Format: options.Format, Version: options.Version, Commit: options.Commit, Under: format.under}
	if err := attest.Package(p.Files, packaging); err != nil {
		return nil, err
	}
	setModes(p.Files, format.under, p.Graph.Servers)
	return p, nil
}

// contents gives the target's files, stamped, or the part of them that the server needs.
func (p *Package) contents(build Build) (output.Tree, error) {
	built, err := build.Target(p.Target)
	if err != nil {
		return nil, err
	}
	if err := attest.CheckTarget(built); err != nil {
		return nil, err
	}
	if p.Server == nil {
		return orError(assemble.Restamp(p.Graph, p.Target, built))
	}
	files, err := orError(assemble.OneServer(p.Graph, p.Target, built, build.Bundles, p.Server))
	if err != nil {
		return nil, err
	}
	for _, record := range []string{provenance.StatementFile, sbom.File} {
		if _, aside := built[provenance.Aside+record]; aside {
			record = provenance.Aside + record
		}
		files[record] = built[record]
	}
	return files, nil
}

// orError turns diagnostics into a plain error, for a step that has already passed once in the build.
func orError(files output.Tree, problems diag.List) (output.Tree, error) {
	if problems.HasErrors() {
		return nil, errors.New(problems[0].Message)
	}
	return files, nil
}

// summary is for the fields that may not be empty.
func (p *Package) summary() string {
	if p.Graph.Plugin.Description != "" {
		return p.Graph.Plugin.Description
	}
	return fmt.Sprintf("The %s plugin", p.Graph.Plugin.Name)
}

// name tells apart the packages of one plugin's servers.
func (p *Package) name() string {
	switch {
	case p.options.Name != "":
		return p.options.Name
	case p.Server != nil && len(ownServers(p.Graph)) > 1:
		return p.Graph.Plugin.Name + "-" + strings.ToLower(p.Server.ID)
	}
	return p.Graph.Plugin.Name
}

// ownServers are those that routec bundles. The others are a command or a URL.
func ownServers(g *graph.Graph) []graph.Server {
	return slices.DeleteFunc(slices.Clone(g.Servers), func(s graph.Server) bool { return s.Command != "" || s.URL != "" })
}
