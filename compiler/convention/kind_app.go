package convention

import "github.com/routec/routec/compiler/declare"

// App is a page that a host shows beside a tool's result.
const App Kind = "app"

// MountPeers are the npm packages that mount an App's default component.
var MountPeers = []string{"react", "react-dom"}

func init() {
	origins := declare.SetOf(declare.TextLike("an origin such as 'https://example.com'", `(https?|wss?)://[^\s;,'"<>]+|(data|blob):`))
	declareKind(Spec{
		Kind: App, Order: 40, Prefix: "app", Folder: "apps", InServer: true,
		Configured: true, Browser: true,
		Keys: declare.Keys{
			{
				Name: "resourceUri", NoDefault: true, Doc: "By default, `ui://<server>/<name>.html`.",
				Shape: declare.TextLike("a URI that starts with ui://", `ui://[^\s{}]+`),
			},
			{Name: "template", Shape: declare.RelativePath, Change: declare.Neutral, InBuildFile: true, Doc: "An HTML file to use as the page."},
			{
				Name: "csp", Change: declare.By(declare.RuleSets), Doc: "The origins that the page may reach.",
				Shape: declare.Object(declare.Keys{
					{Name: "connectDomains", Shape: origins},
					{Name: "resourceDomains", Shape: origins},
					{Name: "frameDomains", Shape: origins},
					{Name: "baseUriDomains", Shape: origins},
				}),
			},
			scopesKey,
		},
		DerivedKeys: declare.Keys{{Name: "components", Change: declare.By(declare.RuleSet)}},
		Implied: func(_ string, route Route, config map[string]any) {
			if config["resourceUri"] == nil {
				config["resourceUri"] = "ui://" + route.Server + "/" + route.Name + ".html"
			}
		},
		entries: func(route Route, _ map[string]any) []string {
			return []string{PageEntries + route.Server + "/" + route.Name}
		},
		Peers: []string{"@modelcontextprotocol/ext-apps"}, PossiblePeers: MountPeers,
		Noun: "App", ConfigType: "AppConfig", Receives: "[runs in the browser](apps.md)",
		Workbench: Presentation{One: "App", Many: "Apps", Icon: "M2 3h12v10H2zM2 6h12", Color: "pink", Trial: "Preview"},
	})
}
