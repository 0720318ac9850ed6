package hosts

// Plugin is what a host's manifests describe: one target's share of a bundle.
type Plugin struct {
	Name, Version, Description string
	Servers                    []Server
}

// Server is an MCP server that the host starts, or reaches at URL.
type Server struct {
	Name    string
	Command Word
	Args    []Word
	Env     map[string]string
	// RequiredEnv names the secrets that the host must pass on.
	RequiredEnv []string

	URL, BearerTokenEnv string
}

// Word is one word of a command line.
type Word struct {
	Text string
	// InPlugin says that Text is a path from the plugin's directory, which each host spells its own way.
	InPlugin bool
}

// Under spells the word for a plugin in the directory root.
func (w Word) Under(root string) string {
	if w.InPlugin {
		return root + "/" + w.Text
	}
	return w.Text
}

// WordsUnder spells each word with Under.
func WordsUnder(root string, words []Word) []string {
	args := make([]string, len(words))
	for i, word := range words {
		args[i] = word.Under(root)
	}
	return args
}

// Manifests gives the host's own files, as JSON values by path.
func (h *Host) Manifests(plugin Plugin) map[string]any {
	return portableManifests(plugin)
}
