package bundle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/link"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/patch"
	"github.com/routec/routec/runtime"
)

const (
	// HarnessFile is `agent-bundle/test` for one project, as a plain ES module.
	HarnessFile = "harness/index.mjs"
	// ProjectVariable tells bundled tests where the project's directory is.
	ProjectVariable = "ROUTEC_TEST_PROJECT"

	harnessPath = "routec-test.js"
	clientPeer  = "@modelcontextprotocol/client"

	testBanner = banner + `import{pathToFileURL as __routecToUrl}from"node:url";` +
		`const __routecSource=p=>new URL(p,__routecToUrl(process.env.` + ProjectVariable + `+"/")).href;`
)

// Suite is a project's entries and its tests.
type Suite struct {
	Targets []string
	// Files are those that the root config ships.
	Files []string
	// Plans are those of every entry that runs on Node.
	Plans []graph.Plan
	// Tests holds each test module by the path of its output, which is one directory deep and has no extension.
	Tests map[string]imports.Module
	// TestOnly holds the virtual paths of the modules that only tests reach.
	TestOnly map[string]bool
	// Plain holds those that no generated entry reaches. They get packages as Node would load them.
	Plain map[string]bool
}

// Tests bundles the harness, all entries and the tests in one pass, so that a module which a test and a
// route both import has one instance.
func Tests(project *imports.Resolver, suite Suite) (output.Tree, diag.List) {
	if problems := checkPeers(project, suite.Plans, clientPeer); problems != nil {
		return nil, problems
	}
	files, starts := map[string]string{harnessPath: harnessSource(project, suite)}, map[string]imports.Module{}
	plain := maps.Clone(suite.Plain)
	for out, test := range suite.Tests {
		start := "routec-" + path.Base(out) + ".js"
		files[start], starts[out], plain[start] = startSource(project, test), imports.Module{Path: start}, true
	}
	var shared graph.Plan // for what every plan has alike
	if len(suite.Plans) > 0 {
		shared = suite.Plans[0]
	}
	locations, packages := &locations{project: project, forked: shared.Forked}, newUnbundler(project, shared)
	packages.testOnly = suite.TestOnly
	linked, problems := packages.link(link.Request{
		EntryPath:     harnessPath,
		Files:         files,
		Others:        starts,
		Resolve:       imports.Options{Conditions: conditions(graph.Plan{})},
		Unconditioned: plain,
		Runtime:       runtime.Sources(),
		Supplied:      suppliedToTests(project, suite.Plans),
		Rewrite: func(m imports.Module, src []byte) []byte {
			src = locations.rewrite(m, patch.ShakeableZod(project, m, src))
			if m.Package == nil && suite.TestOnly[m.Path] {
				// A test finds its fixtures beside its source.
				return bytes.ReplaceAll(src, []byte("__routecUrl("), []byte("__routecSource("))
			}
			return src
		},
		Tune: tuneForTests,
	}, func(request link.Request) (link.Result, diag.List) { return link.Build(project, request) })
	if problems.HasErrors() {
		return nil, problems
	}
	result := Result{Files: output.Tree{}, Materials: output.Materials{Outputs: map[string][]string{}}}
	for _, file := range linked.Outputs {
		if path.Ext(file.Path) == ".map" {
			file.Contents = withRealSources(file.Contents, linked.Modules)
		}
		result.Files[file.Path] = output.File{Data: file.Contents}
	}
	problems = append(problems, slices.DeleteFunc(packages.ship(&result), func(d diag.Diagnostic) bool { return d.Severity == diag.Notice })...)
	problems = append(problems, locations.ship(linked, result)...)
	layout, found := NewLayout([]Result{result}, suite.Files)
	return layout.Files(result), append(problems, found...)
}

func tuneForTests(options *api.BuildOptions) {
	tuneForNode(options)
	options.EntryPointsAdvanced[0].OutputPath = strings.TrimSuffix(HarnessFile, ".mjs")
	// A failed assertion quotes its own line.
	options.MinifyWhitespace, options.MinifySyntax = false, false
	options.Banner = map[string]string{"js": testBanner}
	// harness/capture.ts defines it, as Node's own cannot be diverted.
	options.Define["process.exitCode"] = "process.routecExitCode"
}

// suppliedToTests leaves the server SDK as it is published if any custom entry uses it.
func suppliedToTests(project *imports.Resolver, plans []graph.Plan) map[string]string {
	custom := slices.ContainsFunc(plans, func(plan graph.Plan) bool { return plan.Custom && plan.Surface == graph.MCP })
	modules := modulesFor(project, graph.Plan{Surface: graph.MCP, Custom: custom})
	modules["agent-bundle/test"] = harnessPath
	return modules
}

var importForEffect = regexp.MustCompile(`^\s*import\s*['"]`)

// startSource loads a test after its set-up imports, such as `import './env'`. esbuild would run them
// after every module that the test shares with a route, whatever order they were written in.
func startSource(project *imports.Resolver, test imports.Module) string {
	var out strings.Builder
	fmt.Fprintf(&out, "import %s;\n", output.JSString(link.RuntimePrefix+"harness/capture.ts"))
	file, _ := project.Imports(test) // The linker reports what is wrong with the file.
	for _, imported := range file.Imports {
		found, err := project.Resolve(test, imported.Specifier, imports.Options{})
		if err != nil || found.Kind != imports.Resolved || !importForEffect.MatchString(imported.Span.LineText) {
			continue
		}
		// This module lies in the project's directory, from where the test's specifier may mean something else.
		for _, specifier := range []string{imported.Specifier, "./" + found.Module.Path} {
			if same, err := project.Resolve(imports.Module{}, specifier, imports.Options{}); err == nil && same.Module.File == found.Module.File {
				fmt.Fprintf(&out, "await import(%s);\n", output.JSString(specifier))
				break
			}
		}
	}
	return out.String() + fmt.Sprintf("await import(%s);\n", output.JSString("./"+test.Path))
}

// harnessSource hands the runtime its Project: the very tables that the entries start with.
func harnessSource(project *imports.Resolver, suite Suite) string {
	var out strings.Builder
	fmt.Fprintf(&out, "import { register } from %s;\nexport * from %s;\n\n",
		output.JSString(link.RuntimePrefix+"harness/project.ts"), output.JSString(link.RuntimePrefix+"modules/test.ts"))
	targets, _ := json.Marshal(suite.Targets) // Strings always encode.
	fmt.Fprintf(&out, "register({\ntargets: %s,\nentries: [\n", targets)
	for _, plan := range suite.Plans {
		out.WriteString(entryObject(plan) + ",\n")
	}
	out.WriteString("],\n")
	if slices.ContainsFunc(suite.Plans, func(plan graph.Plan) bool { return plan.Surface == graph.MCP }) {
		fmt.Fprintf(&out, "server: %s,\n", loader(link.RuntimePrefix+"harness/server.ts"))
		if _, err := project.Package(imports.Module{}, clientPeer); err == nil {
			fmt.Fprintf(&out, "client: %s,\n", loader(clientPeer))
		}
	}
	return out.String() + "});\n"
}

// withRealSources points a source map at the files themselves, so that a terminal can open a stack frame.
func withRealSources(sourceMap []byte, modules []imports.Module) []byte {
	var parts map[string]json.RawMessage
	var sources []string
	if json.Unmarshal(sourceMap, &parts) != nil || json.Unmarshal(parts["sources"], &sources) != nil {
		return sourceMap
	}
	for i, source := range sources {
		at, found := slices.BinarySearchFunc(modules, source, func(m imports.Module, name string) int { return strings.Compare(m.Path, name) })
		if found && modules[at].File != "" {
			sources[i] = (&url.URL{Scheme: "file", Path: "/" + modules[at].File}).String()
		} else {
			sources[i] = "routec:" + strings.TrimPrefix(source, "routec/")
		}
	}
	parts["sources"], _ = json.Marshal(sources) // What was decoded encodes.
	sourceMap, _ = json.Marshal(parts)
	return sourceMap
}
