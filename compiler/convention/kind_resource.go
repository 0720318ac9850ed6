package convention

import "github.com/routec/routec/compiler/declare"

// Resource is a resource, or a template of resources, of an MCP server.
const Resource Kind = "resource"

func init() {
	declareKind(Spec{
		Kind: Resource, Order: 20, Prefix: "resource", Folder: "resources", InServer: true, Joins: true,
		Configured: true, Callable: true, Wrapped: true,
		Keys: declare.Keys{
			nameKey(declare.FilledText, declare.Neutral),
			{
				Name: "uri", NoDefault: true, Doc: "By default, `<plugin>://<server>/<name>`.",
				Shape: declare.TextLike("a URI with a scheme and no spaces or {variables}", uriScheme+`[^\s{}]+`),
			},
			{
				Name: "uriTemplate", NoDefault: true, Excludes: "uri",
				Doc: "An [RFC 6570 template](#uri-templates), in place of `uri`. Its variables arrive in `input`.",
				Shape: declare.TextThat("a URI template with a scheme and at least one {variable}", func(template string) bool {
					return TemplateVariables(template) != nil
				}),
			},
			{
				Name: "mimeType", Change: declare.Neutral, Doc: "The media type of its content.",
				Shape: declare.TextLike("a media type such as 'text/plain'", `[\w.+-]+/[\w.+-]+(\s*;.+)?`),
			},
			scopesKey,
		},
		Implied: func(plugin string, route Route, config map[string]any) {
			if config["uri"] == nil && config["uriTemplate"] == nil {
				config["uri"] = plugin + "://" + route.Server + "/" + route.Name
			}
		},
		entries: ownerEntry,
		Noun:    "resource", ConfigType: "ResourceConfig", Receives: "`{input: {uri, …variables}, signal}`",
		Workbench: Presentation{One: "Resource", Many: "Resources", Icon: "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5", Color: "blue", Trial: "Run"},
	})
}
