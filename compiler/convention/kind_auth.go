package convention

import "github.com/routec/routec/compiler/declare"

// Auth guards an MCP server over HTTP.
const Auth Kind = "auth"

// OAuthModule is the supplied module that has `oauth`. An entry whose routes import it needs OAuthPeer.
const (
	OAuthModule = "agent-bundle/oauth"
	OAuthPeer   = "jose"
)

func init() {
	// `routes.defaults.pin` does not apply here. It would change the contracts of projects that already pin every
	// route.
	pin := pinKey
	pin.NoDefault = true
	declareKind(Spec{
		Kind: Auth, Order: 50, Prefix: "auth", File: "auth", InServer: true,
		Configured: true, entries: ownerEntry,
		Keys: declare.Keys{pin},
		Noun: "auth module", Receives: "[the HTTP request](auth.md#your-own-authts)",
		Workbench: Presentation{One: "Authentication", Many: "Authentication", Icon: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5"},
	})
}
