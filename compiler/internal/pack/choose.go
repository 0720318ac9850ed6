package pack

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
)

// choose settles the target and the server. It guesses neither where the choice matters.
func (p *Package) choose() error {
	wanted, built := p.options.Target, p.Graph.Targets
	if wanted != "" && !slices.Contains(built, wanted) {
		return fmt.Errorf("the project has no target %q: it is built for %s", wanted, strings.Join(built, ", "))
	}
	if p.options.Server != "" || formats[p.options.Format].oneServer {
		server, err := p.chooseServer()
		if err != nil {
			return err
		}
		p.Server, built = server, server.Targets
	}
	// The target matters only for a tar of a whole target, which a host installs. Any MCP client can start the other
	// packages.
	forAnyHost := p.Server != nil || p.options.Format != Tar
	switch {
	case len(built) == 0:
		return fmt.Errorf("the server %q is in none of the project's targets", p.Server.ID)
	case wanted != "" && !slices.Contains(built, wanted):
		return fmt.Errorf("the server %q is built for %s, not for %s", p.Server.ID, strings.Join(built, ", "), wanted)
	case wanted != "":
		p.Target = wanted
	case len(built) == 1:
		p.Target = built[0]
	case forAnyHost && slices.Contains(built, hosts.Default):
		p.Target = hosts.Default
	default:
		return fmt.Errorf("choose a target with %s: %s", p.options.Spell("target"), strings.Join(built, ", "))
	}
	return nil
}

func (p *Package) chooseServer() (*graph.Server, error) {
	var names []string
	for _, server := range ownServers(p.Graph) {
		names = append(names, server.ID)
	}
	switch wanted := p.options.Server; {
	case slices.Contains(names, wanted):
		return p.Graph.Server(wanted), nil
	case p.Graph.Server(wanted) != nil:
		return nil, fmt.Errorf("the server %q is a `command` or a `url`, so routec has no code of it to package", wanted)
	case len(names) == 0:
		return nil, errors.New("the project builds no MCP server: add a route such as src/mcp/main/tools/hello.ts")
	case wanted != "":
		return nil, fmt.Errorf("the project has no server %q: it has %s", wanted, strings.Join(names, ", "))
	case len(names) > 1:
		return nil, fmt.Errorf("the format %s holds one server; choose it with %s: %s", p.options.Format, p.options.Spell("server"), strings.Join(names, ", "))
	}
	return p.Graph.Server(names[0]), nil
}
