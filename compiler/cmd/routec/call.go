package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/client"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/version"
)

// toolCall is one use of `routec call`.
type toolCall struct {
	server, tool string
	arguments    map[string]json.RawMessage
	out, target  string
	asJSON       bool
}

func callCommand(app *app) *cobra.Command {
	var call toolCall
	command := &cobra.Command{
		Use:   "call SERVER/TOOL [JSON]",
		Short: "Call a built tool through a real MCP client",
		Long:  "Start a built server, call one tool and print its result. JSON is the tool's input; - reads it from stdin.",
		Example: `  routec call curator/inventory '{"root": "books"}'
  routec call --json curator/inspect - < input.json`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: call.complete,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := call.parse(args, app.stdin); err != nil {
				return err
			}
			return app.call(call)
		},
	}
	command.Flags().StringVar(&call.out, "out", "dist", "the `directory` of the build")
	command.Flags().StringVar(&call.target, "target", "", "call the copy built for this `target` (default: the first that has the tool)")
	command.Flags().BoolVar(&call.asJSON, "json", false, "print the whole MCP result")
	completeFlag(command, "target", hosts.Names()...)
	return command
}

// complete offers the tools of the last build.
func (c *toolCall) complete(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	g, err := builtGraph(c.out)
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return toolNames(g), cobra.ShellCompDirectiveNoFileComp
}

// toolNames lists each tool as SERVER/TOOL.
func toolNames(g *graph.Graph) []string {
	var names []string
	for _, route := range g.Routes {
		if name, isTool := strings.CutPrefix(route.ID, "tool:"); isTool {
			names = append(names, name)
		}
	}
	return names
}

func (c *toolCall) parse(args []string, stdin io.Reader) (err error) {
	c.server, c.tool, _ = strings.Cut(strings.TrimPrefix(args[0], "tool:"), "/")
	if c.server == "" || c.tool == "" {
		return usagef("name the tool as SERVER/TOOL, not %q", args[0])
	}
	input := []byte("{}")
	if len(args) == 2 {
		input = []byte(args[1])
	}
	if string(input) == "-" {
		if input, err = io.ReadAll(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop))); err != nil {
			return err
		}
	}
	if err := json.Unmarshal(input, &c.arguments); err != nil {
		return usagef(`the input must be one JSON object, such as '{"name": "value"}': %v`, err)
	} else if c.arguments == nil {
		return usagef("the input must be one JSON object, not null")
	}
	return nil
}

// locate finds the server, and a target that has the tool.
func (c *toolCall) locate(g *graph.Graph) (*graph.Server, string, error) {
	server := g.Server(c.server)
	var targets []string
	if server != nil && server.Mode != convention.ModeRoutes {
		targets = server.Targets // Only the server itself knows its tools.
	}
	for i := range g.Routes {
		if g.Routes[i].ID == "tool:"+c.server+"/"+c.tool {
			targets = g.Capability(&g.Routes[i]).Targets
		}
	}
	switch {
	case len(targets) > 0 && c.target == "":
		return server, targets[0], nil
	case slices.Contains(targets, c.target):
		return server, c.target, nil
	case len(targets) > 0:
		return nil, "", fmt.Errorf("%s/%s was built for %s, not for %s", c.server, c.tool, strings.Join(targets, ", "), c.target)
	}
	hint := "`routec inspect` lists the routes"
	if meant, found := diag.Nearest(c.server+"/"+c.tool, toolNames(g)); found {
		hint = "did you mean " + meant + "?"
	}
	return nil, "", fmt.Errorf("the build in %s has no tool %s/%s; %s", c.out, c.server, c.tool, hint)
}

func (a *app) call(call toolCall) error {
	g, err := builtGraph(call.out)
	if err != nil {
		return err
	}
	server, target, err := call.locate(g)
	if err != nil {
		return err
	}
	transport, err := client.Transport(filepath.Join(call.out, target), assemble.Launch(*server), a.stderr)
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	options := &mcp.ClientOptions{ProgressNotificationHandler: a.printProgress}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "routec", Version: version.Number}, options).Connect(ctx, transport, nil)
	if err != nil {
		return fmt.Errorf("cannot start the server %q: %w", call.server, err)
	}
	defer session.Close()
	params := &mcp.CallToolParams{Name: call.tool, Arguments: call.arguments, Meta: mcp.Meta{"progressToken": "call"}}
	result, err := session.CallTool(ctx, params)
	if err != nil {
		return err
	}
	if call.asJSON {
		err = a.printJSON(result)
	} else {
		err = a.printResult(result)
	}
	if err == nil && result.IsError {
		return errReported
	}
	return err
}

func (a *app) printProgress(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
	progress := request.Params
	amount := fmt.Sprint(progress.Progress)
	if progress.Total > 0 {
		amount += fmt.Sprint("/", progress.Total)
	}
	fmt.Fprintf(a.stderr, "[%s] %s\n", amount, diag.Printable(progress.Message))
}

// printResult shows the content, and the structured content once, though a text block may repeat it.
func (a *app) printResult(result *mcp.CallToolResult) error {
	to := a.stdout
	if result.IsError {
		to = a.stderr
	}
	for _, block := range result.Content {
		var repeated any
		text := describeBlock(block)
		if json.Unmarshal([]byte(text), &repeated) != nil || repeated == nil || !reflect.DeepEqual(repeated, result.StructuredContent) {
			fmt.Fprintln(to, diag.Printable(text))
		}
	}
	if result.StructuredContent == nil {
		return nil
	}
	return a.printJSON(result.StructuredContent)
}

func describeBlock(block mcp.Content) string {
	switch block := block.(type) {
	case *mcp.TextContent:
		return block.Text
	case *mcp.ImageContent:
		return fmt.Sprintf("[%s, %d bytes]", block.MIMEType, len(block.Data))
	case *mcp.AudioContent:
		return fmt.Sprintf("[%s, %d bytes]", block.MIMEType, len(block.Data))
	case *mcp.ResourceLink:
		return fmt.Sprintf("[%s](%s)", block.Name, block.URI)
	case *mcp.EmbeddedResource:
		if block.Resource != nil {
			return strings.TrimSpace(fmt.Sprintf("[%s]\n%s", block.Resource.URI, block.Resource.Text))
		}
	}
	return "[content that only --json shows]"
}
