package catalog

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/inspect"
)

func (c *Catalog) text() string {
	var text strings.Builder
	var servers, routes int
	for _, project := range c.Projects {
		project.write(&text)
		servers += len(project.Servers)
		routes += len(project.Routes)
	}
	fmt.Fprintf(&text, "%s, %s, %s. Tokens are estimated as one for every %d bytes of a listing.\n",
		count(len(c.Projects), "project"), count(servers, "server"), count(routes, "route"), bytesPerToken)
	return text.String()
}

func (p *Project) write(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row(table, fmt.Sprintf("%s (plugin %s)", p.Dir, p.Plugin))
	if len(p.Servers) > 0 {
		row(table, "  SERVER", "OWNERS", "MODE", "TOOLS", "TOKENS", "HOSTS", "REACH")
		for _, server := range p.Servers {
			tools, tokens := "?", "?"
			if server.Mode == convention.ModeRoutes {
				tools, tokens = strconv.Itoa(server.Tools), server.Listing.tokens()
			}
			row(table, "  "+server.ID, words(server.Owners), string(server.Mode), tools, tokens, words(server.Hosts), inspect.Brief(server.Reach))
		}
		fmt.Fprintln(table)
	}
	if len(p.Routes) > 0 {
		row(table, "  ROUTE", "OWNERS", "ANNOTATIONS", "GUARDS", "TOKENS", "HOSTS", "REACH")
		for _, route := range p.Routes {
			row(table, "  "+route.ID, words(route.Owners), words(route.hints()), words(route.guardNames()),
				route.Listing.tokens(), words(route.Hosts), inspect.Brief(route.Reach))
		}
		fmt.Fprintln(table)
	}
	if len(p.Opaque) > 0 {
		row(table, "  Not listed: what is offered by "+words(p.Opaque))
		fmt.Fprintln(table)
	}
	_ = table.Flush() // A Builder never fails.
}

// oneLine keeps a name from starting a row or a column of its own.
var oneLine = strings.NewReplacer("\n", `\n`, "\t", `\t`)

func row(w io.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = diag.Printable(oneLine.Replace(cmp.Or(cell, "-")))
	}
	fmt.Fprintln(w, strings.Join(cells, "\t"))
}

func words(names []string) string {
	return strings.Join(names, ", ")
}

func (c *Cost) tokens() string {
	if c == nil {
		return ""
	}
	return strconv.Itoa(c.Tokens)
}

// hints gives the annotations that a route sets, as in "readOnly" and "not destructive".
func (r *Route) hints() []string {
	var hints []string
	for _, hint := range []string{"readOnly", "destructive", "idempotent", "openWorld"} {
		switch r.Annotations[hint+"Hint"] {
		case true:
			hints = append(hints, hint)
		case false:
			hints = append(hints, "not "+hint)
		}
	}
	return hints
}

func (r *Route) guardNames() []string {
	var names []string
	for _, guard := range r.Guards {
		switch {
		case guard.Kind == GuardScopes:
			names = append(names, "scopes("+strings.Join(guard.Scopes, " ")+")")
		case guard.Kind != GuardHook:
			names = append(names, guard.Kind)
		case len(guard.Hosts) < len(r.Hosts):
			names = append(names, guard.Route+" on "+strings.Join(guard.Hosts, "+"))
		default:
			names = append(names, guard.Route)
		}
	}
	return names
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
