package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/internal/attest"
	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/pack"
)

func packCommand(app *app) *cobra.Command {
	options := pack.Options{Spell: func(option string) string { return "--" + option }}
	var out string
	command := &cobra.Command{
		Use:   "pack [DIR] --format FORMAT --out FILE",
		Short: "Package a project as a tar, an image, an npm package or a Claude Desktop bundle",
		Long: "Build a project in memory and write one target, or one server, as a file to ship.\n" +
			"The same sources and flags give the same bytes, and `routec verify FILE` checks the result.",
		Example: `  routec pack --format npm --out notes.tgz --name @acme/notes --version 1.4.0
  routec pack --format oci --out image.tar --base node.tar --server notes --commit "$(git rev-parse HEAD)"
  routec pack --format mcpb --out notes.mcpb
  routec pack --format tar --out notes.tar --target claude`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			// An unset variable in a script must not ship a package with no stamp.
			for _, name := range []string{"version", "commit"} {
				if flag := command.Flag(name); flag.Changed && flag.Value.String() == "" {
					return usagef("--%s is empty", name)
				}
			}
			if err := options.Check(); err != nil {
				return usageError{err}
			}
			if out == "" {
				return usagef("name the file to write with --out")
			}
			return app.pack(app.projectDir(args), out, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Format, "format", "", "the package's `format`: "+oneOf(pack.Formats))
	flags.StringVar(&out, "out", "", "write the package to this `file`")
	flags.StringVar(&options.Target, "target", "", "package the directory of this `host`")
	flags.StringVar(&options.Server, "server", "", "package only the server of this `name`")
	flags.StringVar(&options.Base, "base", "", "build the image on this OCI layout or `archive`, which must have Node")
	flags.StringSliceVar(&options.Platforms, "platform", nil, "build the image only for these `platforms` of the base, such as linux/arm64")
	flags.StringVar(&options.Name, "name", "", "give the package this `name`, such as @acme/notes, and not the plugin's")
	flags.StringVar(&options.Author, "author", "", "show this `name` as the package's author")
	flags.StringVar(&options.Version, "version", "", "stamp the package and its programs with this `version`")
	flags.StringVar(&options.Commit, "commit", "", "record this source `commit` in the package")
	completeFlag(command, "format", pack.Formats...)
	return command
}

func (a *app) pack(dir, out string, options pack.Options) error {
	result, err := a.compile(dir)
	if err != nil {
		return err
	}
	if err := sparesSources(result, dir, out); err != nil {
		return err
	}
	target := func(host string) (output.Tree, error) { return result.Files.Under(host), nil }
	p, err := pack.New(pack.Build{Graph: result.Graph, Target: target, Bundles: result.Bundles}, options)
	if err != nil {
		return err
	}
	if err := uninterrupted(func() error { return p.WriteFile(out) }); err != nil {
		return err
	}
	what := "the target " + p.Target
	if p.Server != nil {
		what = "the server " + p.Server.ID
	}
	a.say("Packed %s of %s %s: %s in %s", what, p.Graph.Plugin.Name, p.Graph.Plugin.Version, plural(len(p.Files), "file"), out)
	return nil
}

// sparesSources refuses to write the package over a source or a shipped file. That also keeps a package that is written
// into a shipped folder from containing the previous package.
func sparesSources(result *build.Result, dir, out string) error {
	statement, _, err := attest.StatementOf(result.Files)
	if err != nil {
		return err
	}
	var sources []string
	for _, source := range statement.Sources {
		sources = append(sources, filepath.Join(dir, source.Path))
	}
	if output.Replaces(out, sources...) {
		return fmt.Errorf("%s is one of the project's sources or shipped files: name a file outside them with --out. If it is an earlier package, delete it too", out)
	}
	return nil
}
