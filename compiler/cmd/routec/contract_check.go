package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/contract"
)

const (
	codeStale      diag.Code = "contract-stale"
	codeUnreviewed diag.Code = "contract-unreviewed"
)

// contractCheck is one use of `routec contract check`.
type contractCheck struct {
	dir, base, failOn, accept string
	format                    diag.Format
}

// verdict is what a check found, as --format json prints it.
type verdict struct {
	OK bool `json:"ok"`
	// Changes are since the base if there is one, and otherwise the same as Unrecorded.
	Changes contract.Changes `json:"changes"`
	// Unrecorded are the changes from the committed contract to the source.
	Unrecorded  contract.Changes `json:"unrecorded"`
	Base        string           `json:"base,omitempty"`
	Digest      string           `json:"digest,omitempty"`
	Accepted    bool             `json:"accepted,omitempty"`
	Diagnostics diag.List        `json:"diagnostics"`
}

func contractCheckCommand(app *app) *cobra.Command {
	var check contractCheck
	command := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Fail if the source and DIR/contract.json differ",
		Long: "Fail if the source and DIR/contract.json differ. With --base, also classify the changes\n" +
			"since the merge base of HEAD and a git ref, and with --fail-on, gate on them.",
		Example: `  routec contract check
  routec contract check --base origin/main --fail-on widening --format github
  routec contract check --base origin/main --fail-on widening --accept sha256:…`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			check.dir = projectDir(args)
			switch {
			case check.failOn != "" && check.failOn != "widening" && check.failOn != "any":
				return usagef("--fail-on takes widening or any, not %q", check.failOn)
			case check.base == "" && (check.failOn != "" || check.accept != "" || command.Flags().Changed("base")):
				return usagef("--fail-on and --accept judge the changes since a git ref: name one with --base")
			case check.accept != "" && check.failOn == "":
				check.failOn = "widening"
			}
			return app.checkContract(check)
		},
	}
	command.Flags().StringVar(&check.base, "base", "", "classify the changes since the merge base with this git `ref`")
	command.Flags().StringVar(&check.failOn, "fail-on", "", "fail on this `class` of change since the base: widening or any")
	command.Flags().StringVar(&check.accept, "accept", "", "pass exactly the reviewed changes that have this `digest`")
	addFormatChoice(command, &check.format, "how to print the result", changeFormats)
	completeFlag(command, "fail-on", "widening", "any")
	return command
}

func (a *app) checkContract(check contractCheck) error {
	if check.format != markdown {
		a.format = check.format
	}
	file := filepath.Join(check.dir, contract.File)
	compiled, _, err := a.compiledContract(check.dir)
	if err != nil {
		return err
	}
	committed, content, err := readContract(file)
	if errors.Is(err, contract.ErrDamaged) {
		return fmt.Errorf("%w\nRun `%s` to write it again", err, check.snapshotCommand())
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	v := verdict{Unrecorded: contract.Diff(committed, compiled), Diagnostics: diag.List{}}
	v.Changes = v.Unrecorded
	if len(v.Unrecorded) > 0 {
		problem := "the source and the committed contract differ"
		if committed == nil {
			problem = "there is no committed contract"
		}
		v.Diagnostics = append(v.Diagnostics, diag.Errorf(codeStale, diag.InFile(filepath.ToSlash(file)), "%s", problem).
			WithHint("review the changes, run `%s`, and commit the file", check.snapshotCommand()))
	}
	if check.base != "" {
		if err := check.judge(&v, compiled, diag.InFile(filepath.ToSlash(file))); err != nil {
			return err
		}
	}
	v.OK = len(v.Diagnostics) == 0
	if err := a.printVerdict(v, check.format, file, content); err != nil || v.OK {
		return err
	}
	return errReported
}

func (c contractCheck) snapshotCommand() string {
	if c.dir == "." {
		return "routec contract snapshot"
	}
	return "routec contract snapshot " + diag.ShellWord(c.dir)
}

// judge compares the base with the source, not with the committed file, which may be out of date.
func (c contractCheck) judge(v *verdict, compiled *contract.Contract, at diag.Span) (err error) {
	if v.Base, err = mergeBase(c.dir, c.base); err != nil {
		return err
	}
	before, err := contractAt(c.dir, v.Base)
	if err != nil {
		return err
	}
	if v.Changes = contract.Diff(before, compiled); len(v.Changes) == 0 {
		return nil
	}
	v.Digest = v.Changes.Digest()
	v.Accepted = c.accept == v.Digest
	if v.Accepted || c.failOn == "" || c.failOn == "widening" && v.Changes.Count(contract.Widening) == 0 {
		return nil
	}
	problem := "the changes since the base need review"
	if c.accept != "" {
		problem = "the changes since the base are not the ones that --accept names"
	}
	v.Diagnostics = append(v.Diagnostics, diag.Errorf(codeUnreviewed, at, "%s: %s", problem, v.Changes.Summary()).
		WithHint("once they are reviewed, pass --accept %s", v.Digest))
	return nil
}

func (a *app) printVerdict(v verdict, format diag.Format, file string, content []byte) error {
	if format == diag.JSON {
		return a.printJSON(v)
	}
	// Where the base is the committed file, one list says it all.
	repeated := v.Base != "" && v.Unrecorded.Digest() == v.Changes.Digest()
	if len(v.Unrecorded) > 0 && !repeated {
		if err := a.printChanges(format, "Not yet in "+contract.File, v.Unrecorded, file, content); err != nil {
			return err
		}
	}
	if v.Base != "" {
		if err := a.printChanges(format, "Contract since "+v.Base[:12], v.Changes, file, content); err != nil {
			return err
		}
	}
	switch {
	case !v.OK && format == markdown:
		for _, d := range v.Diagnostics {
			fmt.Fprintf(a.stdout, "**Failed:** %s; %s\n\n", d.Message, d.Hint)
		}
	case !v.OK:
		return a.report("", v.Diagnostics)
	case v.Accepted:
		a.say("Accepted as reviewed: %s", v.Digest)
	case v.Digest != "":
		a.say("The contract is up to date. Digest of the changes: %s", v.Digest)
	default:
		a.say("The contract is up to date.")
	}
	return nil
}
