package main

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/artifact"
	"github.com/routec/routec/compiler/internal/client"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/trial"
)

// toolCall is one use of `routec call`.
type toolCall struct {
	client.ToolCall
	asJSON bool
	actor  string
}

func callCommand(app *app) *cobra.Command {
	var call toolCall
	command := &cobra.Command{
		Use:   "call SERVER/TOOL [JSON]",
		Short: "Call a built tool through a real MCP client",
		Long:  "Start a built server, call one tool and print its result. JSON is the tool's input; - reads it from stdin.",
		Example: `  routec call curator/inventory '{"root": "books"}'
  routec call --actor '{"id": "ann", "scopes": ["orders:write"]}' shop/refund '{"order": 7}'
  routec call --json curator/inspect - < input.json`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: call.complete,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if err := call.parse(args, app.stdin); err != nil {
				return err
			}
			if command.Flags().Changed("actor") {
				if call.Actor, err = client.ParseActor(call.actor); err != nil {
					return usagef(`--actor takes an id, or an object such as '{"id": "ann", "scopes": ["read"]}': %v`, err)
				}
			}
			return app.call(call)
		},
	}
	command.Flags().StringVar(&call.Out, "out", app.outDir(nil), "the `directory` of the build")
	command.Flags().StringVar(&call.Target, "target", "", "call the copy built for this `target` (default: the first that has the tool)")
	command.Flags().StringVar(&call.actor, "actor", "", "act as this `caller`, whose scopes then apply: an id, or a JSON object with \"id\" and \"scopes\"")
	command.Flags().BoolVar(&call.asJSON, "json", false, "print the whole MCP result")
	completeFlag(command, "target", hosts.Names()...)
	return command
}

// complete offers the tools of the last build.
func (c *toolCall) complete(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	g, err := artifact.Graph(c.Out)
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return client.ToolNames(g), cobra.ShellCompDirectiveNoFileComp
}

func (c *toolCall) parse(args []string, stdin io.Reader) (err error) {
	name, byID := strings.CutPrefix(args[0], "tool:")
	c.Server, c.Tool, _ = strings.Cut(name, "/")
	c.ByID = byID
	if c.Server == "" || c.Tool == "" {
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
	if err := json.Unmarshal(input, &c.Arguments); err != nil {
		return usagef(`the input must be one JSON object, such as '{"name": "value"}': %v`, err)
	} else if c.Arguments == nil {
		return usagef("the input must be one JSON object, not null")
	}
	return nil
}

func (a *app) call(call toolCall) error {
	ctx, stop := interruptible()
	defer stop()
	options := client.Options{Log: a.stderr, Progress: a.printProgress}
	if call.Actor != nil {
		options.NodeFlags = []string{trial.NodeFlag()}
	}
	return client.Call(ctx, call.ToolCall, options, func(result *mcp.CallToolResult) error {
		if call.asJSON {
			return failUnless(!result.IsError, a.printJSON(result))
		}
		return failUnless(!result.IsError, a.printResult(result))
	})
}

func (a *app) printProgress(progress *mcp.ProgressNotificationParams) {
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
