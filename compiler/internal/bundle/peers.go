package bundle

import (
	"errors"
	"io/fs"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"strings"
)

const codeMissingPeer diag.Code = "missing-peer"

// missingPeers names, all at once, the packages that the generated code needs and the project lacks.
func missingPeers(project *imports.Resolver, peers []string) diag.List {
	at := diag.InFile("package.json")
	var missing []string
	for _, name := range peers {
		if _, err := project.Package(imports.Module{}, name); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, name)
		} else if err != nil {
			return diag.List{imports.Diagnose(err, at)}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return diag.List{diag.Errorf(codeMissingPeer, at, "the code that routec generates needs packages that are not installed: %s", strings.Join(missing, ", ")).
		WithHint("run `npm install %s`; under Bazel, run Gazelle after that", strings.Join(missing, " "))}
}
