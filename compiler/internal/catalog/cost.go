package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/gowebpki/jcs"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/jsonref"
	"github.com/routec/routec/compiler/internal/listing"
)

// bytesPerToken is a rule of thumb. Each model has its own tokenizer, and not all of them are published.
const bytesPerToken = 4

func costOf(bytes int) *Cost {
	return &Cost{Bytes: bytes, Tokens: (bytes + bytesPerToken - 1) / bytesPerToken}
}

// largestListing adds up the tools that each host gets, and gives the largest sum.
func largestListing(hosts []string, tools []Route) *Cost {
	var largest Cost
	for _, host := range hosts {
		var sum Cost
		for _, tool := range tools {
			if slices.Contains(tool.Hosts, host) {
				sum.Bytes += tool.Listing.Bytes
				sum.Tokens += tool.Listing.Tokens
			}
		}
		if sum.Bytes > largest.Bytes {
			largest = sum
		}
	}
	return &largest
}

type object = map[string]any

// lister measures the listings of one contract.
type lister struct {
	// appURIs has the resource URI of each App, by id.
	appURIs map[string]any
}

func newLister(c *contract.Contract) lister {
	l := lister{appURIs: map[string]any{}}
	for _, capability := range c.Capabilities {
		if capability.Kind == convention.App {
			l.appURIs[capability.ID] = capability.Config["resourceUri"]
		}
	}
	return l
}

func (l lister) cost(route Route) (*Cost, error) {
	switch form := route.Kind.Spec().Form; {
	case route.Kind == convention.Tool:
		entry, err := json.Marshal(l.toolEntry(route))
		if err == nil {
			// Canonical JSON spells strings and numbers as the server's JSON.stringify does.
			entry, err = jcs.Transform(entry)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot list %s: %w", route.ID, err)
		}
		return costOf(len(entry)), nil
	case (form == convention.Markdown || form == convention.Folder) && route.Capability.Config["disable-model-invocation"] != true:
		// Hosts tell the model the name and description of each skill, command and subagent, in words of their own.
		return costOf(len(route.Name) + len(route.Description)), nil
	}
	return nil, nil
}

// ToolListing gives the entry in tools/list of the contract's tool with that id, and what the entry costs.
func ToolListing(c *contract.Contract, id string) (map[string]any, *Cost, error) {
	i := slices.IndexFunc(c.Capabilities, func(capability contract.Capability) bool { return capability.ID == id })
	if i < 0 {
		return nil, nil, fmt.Errorf("the contract has no %s", id)
	}
	l, tool := newLister(c), routeOf(Input{}, c.Capabilities[i])
	cost, err := l.cost(tool)
	return l.toolEntry(tool), cost, err
}

// toolEntry is a tool's entry in tools/list, as listTool in runtime/src/mcp/catalog.ts makes it.
// runtime/test/catalog.test.ts holds the two to the same size.
func (l lister) toolEntry(route Route) object {
	declared := route.Capability
	entry := object{"name": route.Name}
	for _, key := range []string{"title", "description", "_meta", "annotations"} {
		if value, given := declared.Config[key]; given {
			entry[key] = value
		}
	}
	listed := listing.Of(declared.InputSchema, declared.OutputSchema)
	input := schemaOf(listed.InputSchema, declared.InputSchema)
	if input == nil {
		input = object{"properties": object{}}
	}
	entry["inputSchema"] = merged(object{"type": "object"}, input)
	if output := schemaOf(listed.OutputSchema, declared.OutputSchema); output != nil {
		if isObjectSchema(output, output) {
			output = merged(object{"type": "object"}, output)
		}
		entry["outputSchema"] = output
	}
	if app, shown := declared.Config["app"].(string); shown {
		uri := l.appURIs[convention.App.Spec().Route(route.Server, app).ID]
		meta, _ := entry["_meta"].(object)
		ui, _ := meta["ui"].(object)
		entry["_meta"] = merged(meta, object{"ui": merged(ui, object{"resourceUri": uri}), "ui/resourceUri": uri})
	}
	return entry
}

// schemaOf gives the listed form of a schema if it has one, and nil if there is no schema.
func schemaOf(listed, declared json.RawMessage) (schema object) {
	if listed == nil {
		listed = declared
	}
	_ = json.Unmarshal(listed, &schema) // The contract has been parsed, so only an absent schema fails.
	return schema
}

func isObjectSchema(schema, root object) bool {
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if branches, has := schema[keyword].([]any); has {
			return !slices.ContainsFunc(branches, func(branch any) bool {
				own, _ := branch.(object)
				return !isObjectSchema(own, root)
			})
		}
	}
	if reference, refers := schema["$ref"].(string); refers {
		target, _ := jsonref.Follow(any(root), reference, child).(object)
		schema = merged(target, schema)
	}
	return schema["type"] == "object"
}

func child(parent any, key string) any {
	if items, isList := parent.([]any); isList {
		item, _ := jsonref.Item(items, key)
		return item
	}
	members, _ := parent.(object)
	return members[key]
}

func merged(base, over object) object {
	both := object{}
	maps.Copy(both, base)
	maps.Copy(both, over)
	return both
}
