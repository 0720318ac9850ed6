// Package bazelrun is what `bazel run //pkg:bundle` gives the routec command: the build that Bazel made,
// and a view of the project in which generated files and npm packages lie where Bazel's actions see them.
//
// Sources are read from the checkout, so a command sees an edit or a new file without Bazel.
package bazelrun

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/routec/routec/compiler/internal/action"
	"github.com/routec/routec/compiler/internal/action/inputs"
	"github.com/routec/routec/compiler/internal/build"
)

// inputsVariable names the manifest among the runfiles. rules/private/run.sh.tpl sets it.
const inputsVariable = "ROUTEC_BAZEL_INPUTS"

// A Bundle is the agent_bundle that is being run. Outside Bazel it is nil, and its methods then show
// the disk as it is.
type Bundle struct {
	// Label is the target, as a BUILD file spells it.
	Label string
	// Dir is the project's directory and Dist that of the build, both from where the user stands.
	Dir, Dist string

	// These are absolute. runfiles is the directory that the manifest's paths start from.
	workspace, runfiles, manifest, realDist string

	targets  []string
	archives inputs.Archives
}

// FromEnvironment gives the bundle whose script started this process, or nil. The programs that the
// process starts are not told of it.
func FromEnvironment() (*Bundle, error) {
	manifest, workspace := os.Getenv(inputsVariable), os.Getenv("BUILD_WORKSPACE_DIRECTORY")
	if manifest == "" {
		return nil, nil
	}
	if err := os.Unsetenv(inputsVariable); err != nil {
		return nil, err
	}
	b, err := load(manifest, workspace)
	if err != nil {
		return nil, fmt.Errorf("cannot read the bundle that Bazel built: %w", err)
	}
	// The graph's action does this too, but not when its result comes from a cache.
	if workspace != "" {
		action.RemoveOtherHosts(b.realDist, b.targets)
	}
	return b, nil
}

// load reads the manifest at an absolute path in a bundle's runfiles. Without a workspace, as when another
// target runs the bundle, the runfiles stand in for the checkout.
func load(manifest, workspace string) (*Bundle, error) {
	m, err := readManifest(os.DirFS("/"), manifest)
	if err != nil {
		return nil, err
	}
	b := &Bundle{Label: m.Label, targets: m.Targets, manifest: manifest, runfiles: filepath.Join(filepath.Dir(manifest), m.Runfiles)}
	if workspace == "" {
		workspace = b.runfiles
	}
	graph, graphErr := filepath.EvalSymlinks(filepath.Join(b.runfiles, m.Graph))
	b.workspace, err = filepath.EvalSymlinks(workspace)
	if err := errors.Join(graphErr, err); err != nil {
		return nil, err
	}
	b.realDist = filepath.Dir(graph)
	b.Dir, b.Dist = fromHere(filepath.Join(b.workspace, m.Project)), b.realDist
	if familiar := filepath.Join(b.workspace, "bazel-bin", filepath.Dir(m.Graph)); sameFile(familiar, b.realDist) {
		b.Dist = fromHere(familiar)
	}
	return b, nil
}

// Builds reports whether dir is the bundle's project.
func (b *Bundle) Builds(dir string) bool {
	return b != nil && (dir == b.Dir || sameFile(dir, b.Dir))
}

// DevDir is where `dev` builds: beside Bazel's outputs, which it must not change, and out of the checkout.
func (b *Bundle) DevDir() string {
	return b.realDist + ".dev"
}

// Command is what the user types to run routec.
func (b *Bundle) Command() string {
	if b == nil {
		return "routec"
	}
	return runCommand(b.Label)
}

// Launcher is Command as a program and its arguments, for a host that starts it in any directory.
func (b *Bundle) Launcher() []string {
	if b == nil {
		return []string{"routec"}
	}
	return []string{"sh", "-c", `cd "$0" && exec bazel run "$@"`, b.workspace, b.Label, "--"}
}

func runCommand(label string) string {
	return "bazel run " + label + " --"
}

// Open looks at the project in dir.
func (b *Bundle) Open(dir string) (*build.Project, error) {
	return b.OpenIn(os.DirFS("/"), dir)
}

// OpenIn is Open through disk, which must show the real file system from its root. It asks disk about
// all that Bazel supplies, so that a disk which watches what was read also notices a `bazel build`.
func (b *Bundle) OpenIn(disk fs.FS, dir string) (*build.Project, error) {
	if b == nil {
		return build.OpenIn(disk, dir)
	}
	m, err := readManifest(disk, b.manifest)
	if err != nil {
		return nil, fmt.Errorf("%w: run `bazel build %s`", err, b.Label)
	}
	// Sources are read from the checkout, so drop Bazel's copies of them. Those in node_modules stay, as the checkout's
	// node_modules is hidden.
	m.facts = slices.DeleteFunc(m.facts, func(f fact) bool {
		return f.kind == "source" && !installed(f.name) || f.kind == "fallback" && exists(disk, filepath.Join(b.workspace, f.name))
	})
	return build.OpenIn(&view{disk: disk, supplied: b.layOut(disk, m.facts, b.workspace), workspace: inRoot(b.workspace)}, dir)
}

// fromHere spells a real, absolute path from the working directory.
func fromHere(name string) string {
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if relative, relErr := filepath.Rel(here, name); err == nil && relErr == nil {
		return relative
	}
	return name
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// inRoot gives an absolute path as a file system of the whole disk names it.
func inRoot(name ...string) string {
	return filepath.Join(".", filepath.Join(name...))
}
