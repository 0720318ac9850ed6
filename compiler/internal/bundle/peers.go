package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/graph"
)

const (
	codeMissingPeer diag.Code = "missing-peer"
	codeOldPeer     diag.Code = "old-peer"
)

const flightPeer = "react-server-dom-parcel"

// A version is a major, a minor and a patch number.
type version [3]int

func (v version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

// oldest holds the first version of each package that the generated code works with.
// testdata/oldest-peers installs them.
var oldest = map[string]version{
	"@modelcontextprotocol/server":   {2, 1, 0}, // what the next one requires
	"@modelcontextprotocol/node":     {2, 1, 0}, // the first to limit an HTTP body
	clientPeer:                       {2, 0, 0},
	"@modelcontextprotocol/ext-apps": {2, 0, 0}, // the first on version 2 of the SDK
	"pg":                             {8, 11, 0},
	"jose":                           {6, 1, 0},
	"react":                          {18, 0, 0},
	"react-dom":                      {18, 0, 0},
	flightPeer:                       {19, 1, 0},
	"zod":                            {4, 0, 0},
}

// oldestWithFlight overrides oldest where JSX is rendered on the server, and not only in an App.
var oldestWithFlight = map[string]version{"react": {19, 0, 0}, "react-dom": {19, 0, 0}}

// oldestForServices is the first server SDK that has the tasks extension, and makes spans.
var oldestForServices = version{2, 6, 0}

// oldestQueue is the pg-boss that tasks are tested on.
var oldestQueue = version{12, 40, 0}

// checkPeers names, all at once, the packages that the plans' generated code needs and the project lacks
// or has too old. An optional package may be missing.
func checkPeers(project *imports.Resolver, plans []graph.Plan, optional ...string) diag.List {
	var required, missing, old, wanted []string
	hasTasks := false
	for _, plan := range plans {
		hasTasks = hasTasks || plan.Addons[convention.Tasks.Key] != ""
		if required = append(required, plan.Peers...); plan.Zod {
			optional = append(optional, "zod")
		}
	}
	at := diag.InFile("package.json")
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(required, optional)))) {
		least, higher := oldestWithFlight[name]
		if !higher || !slices.Contains(required, flightPeer) {
			least = oldest[name]
		}
		if (hasTasks || slices.Contains(required, convention.TracingAPI)) && name == "@modelcontextprotocol/server" {
			least = oldestForServices
		}
		if hasTasks && name == "pg-boss" {
			least = oldestQueue
		}
		switch installed, err := project.Package(imports.Module{}, name); {
		case errors.Is(err, fs.ErrNotExist):
			if slices.Contains(required, name) {
				missing = append(missing, name)
			}
		case err != nil:
			return diag.List{imports.Diagnose(err, at)}
		case name == "zod" && strings.HasPrefix(installed.Version, "3.25."): // It holds zod 4, as zod/v4.
		case installed.Name == name && isOlder(installed.Version, least): // A stand-in, such as Preact, has its own numbers.
			old = append(old, fmt.Sprintf("%s is %s, and must be %s or later", name, installed.Version, least))
			wanted = append(wanted, fmt.Sprintf(`"%s@^%s"`, name, least))
		}
	}
	var problems diag.List
	if missing != nil {
		problems = append(problems, diag.Errorf(codeMissingPeer, at, "the code that routec generates needs packages that are not installed: %s", strings.Join(missing, ", ")).
			WithHint("run `%s`; under Bazel, run Gazelle after that", project.AddCommand(missing...)))
	}
	if old != nil {
		problems = append(problems, diag.Errorf(codeOldPeer, at, "the code that routec generates needs newer packages: %s", strings.Join(old, "; ")).
			WithHint("run `%s`", project.AddCommand(wanted...)))
	}
	return problems
}

// isOlder takes a prerelease, such as React's canary, for its release. Version 0.0.0 says nothing of age:
// it is that of experimental builds, and of a package that states none.
func isOlder(text string, least version) bool {
	var v version
	_, err := fmt.Sscanf(text, "%d.%d.%d", &v[0], &v[1], &v[2])
	return err == nil && v != version{} && slices.Compare(v[:], least[:]) < 0
}
