package analyze

import (
	"encoding/json"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/reach"
)

// Analysis is what one route's source declares. It comes back from JSON exactly as it went in.
type Analysis struct {
	ID      string   `json:"id"`
	Source  string   `json:"source"`
	Exports []string `json:"exports"`
	// Unset lists the guards and the like among Exports that hold nothing, as in `export const when = undefined`.
	Unset []string `json:"unset,omitempty"`
	// Config is the route's own config, or a skill's front matter. It is never nil.
	Config map[string]any `json:"config"`
	// Spans has the place of each export, and of each config value as "config.<key>".
	Spans map[string]diag.Span `json:"spans"`
	// InputSchema and OutputSchema are byte for byte JSON.stringify of what their library gives.
	InputSchema  json.RawMessage `json:"-"`
	OutputSchema json.RawMessage `json:"-"`
	// Checks is what the schemas do that JSON Schema cannot express.
	Checks map[string][]string `json:"checks,omitempty"`
	// Zod is zod's version, when a zod 4 schema was evaluated.
	Zod string `json:"zod,omitempty"`
	// Converters maps the other modules that converted its schemas to their specifiers.
	Converters map[string]string `json:"converters,omitempty"`
	// JSX says that some module of its closure has JSX or imports React.
	JSX bool `json:"jsx,omitempty"`
	// OAuth says that some module of its closure imports convention.OAuthModule.
	OAuth bool `json:"oauth,omitempty"`
	// ContentHash covers the paths and text of its first-party closure, and its packages' versions.
	ContentHash string `json:"contentHash"`
	// Pin covers the same in SHA-256, and where each import leads. It is the same on every machine.
	Pin string `json:"pin"`
	// Digest covers the same files, the settings that they compile with, and the content of Packages.
	Digest string `json:"digest"`
	// Packages lists the npm packages that it imports, and all that those need.
	Packages []output.Package `json:"packages,omitempty"`
	// Sources lists its first-party closure, or a skill's whole folder, in order of path.
	Sources []output.Digest `json:"sources"`
	// FileHashes has the SHA-256 of each file of a route that is no module, whatever its line endings.
	FileHashes map[string]string `json:"fileHashes,omitempty"`
	// Reads lists what its first-party closure looks for beside itself.
	Reads []Read `json:"reads,omitempty"`
	// Reach explains what its own code can do outside its memory.
	Reach []reach.Use `json:"reach,omitempty"`
	// Lifetime and Per are a state definition's, or "unknown" where its source does not fix them.
	Lifetime string `json:"lifetime,omitempty"`
	Per      string `json:"per,omitempty"`
	// Views is what an App's module graph declares.
	Views *Views `json:"views,omitempty"`
	// ConfigPackages holds the npm packages that declare some or all of Config, as name@version.
	ConfigPackages []string  `json:"configPackages,omitempty"`
	Diagnostics    diag.List `json:"diagnostics,omitempty"`
}

// fields is an Analysis without its methods.
type fields Analysis

// wire carries the schemas as strings, which no encoder indents or escapes differently.
type wire struct {
	*fields
	InputSchema  string `json:"inputSchema,omitempty"`
	OutputSchema string `json:"outputSchema,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (a Analysis) MarshalJSON() ([]byte, error) {
	return json.Marshal(wire{(*fields)(&a), string(a.InputSchema), string(a.OutputSchema)})
}

// UnmarshalJSON implements json.Unmarshaler.
func (a *Analysis) UnmarshalJSON(data []byte) error {
	decoded := wire{fields: (*fields)(a)}
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	if decoded.InputSchema != "" {
		a.InputSchema = json.RawMessage(decoded.InputSchema)
	}
	if decoded.OutputSchema != "" {
		a.OutputSchema = json.RawMessage(decoded.OutputSchema)
	}
	return nil
}
